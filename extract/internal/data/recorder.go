package data

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/textio"
)

// A recorder turns the values of one input's records into passages.
type recorder struct {
	*Options
	// locate returns the position of a value's offset. Offsets never decrease.
	locate func(offset int) textio.Position
	// streams lets links go before their record has ended, and so before it has
	// proved well formed. One object can hold a whole dump.
	streams bool
	// stop is the error with which Yield has ended the reading.
	stop error
	// isYielding is set while the consumer runs, so that its panic is not taken for a parser's.
	isYielding bool

	cache   fieldCache
	scanner scan.Scanner
	decoded []byte
	// spare objects have ended, and no pending value is in them.
	spare []*object

	number     int     // of the current record
	object     *object // the innermost that is open, or nil between records
	provenance provenance
	pending    []*pending

	hasFields, hasText bool
	metadata, repeats  omission
	badDates           warningCounter
}

// A value is a field's text as the input spells it.
type value struct {
	source  []byte
	escapes *scan.Escapes // nil if there are none
	offset  int
	isCut   bool
}

// A pending value has links, or is an address that is yet to be scanned. It waits for the rest of its record.
type pending struct {
	Passage
	field  *field
	object *object
	markup markup
	// holdsOwnID means that it is an address with the id of its object in it.
	holdsOwnID bool
	// isCopy means that its record has the text that it is named after, such as body for body_text.
	isCopy bool
}

// A warningCounter keeps the first of several warnings that are alike, and counts them.
type warningCounter struct {
	count int
	first string
}

func (w *warningCounter) add(format string, args ...any) {
	w.count++
	if w.count == 1 {
		w.first = fmt.Sprintf(format, args...)
	}
}

func (r *recorder) warn(w warningCounter) {
	if w.count == 1 {
		r.Warn(w.first)
	} else if w.count > 1 {
		r.Warn(fmt.Sprintf("%s (and %d more like it)", w.first, w.count-1))
	}
}

func newRecorder(opts *Options, locate func(offset int) textio.Position) *recorder {
	r := &recorder{Options: opts, locate: locate, scanner: scan.Scanner{Describe: opts.Describe}}
	r.cache, _ = opts.Fields.caches.Get().(fieldCache)
	return r
}

// finish yields whatever links are still held, and returns what has become of a reading that ended with err.
func (r *recorder) finish(err error) error {
	r.Fields.caches.Put(r.cache)
	if stop := r.endRecord(); stop != nil {
		return stop
	}
	r.warn(r.badDates)
	r.Fields.addLeftOut(r.metadata, r.repeats)
	if err == nil && r.hasFields && !r.hasText {
		return ErrNoText
	}
	return err
}

func (r *recorder) startRecord() {
	r.number++
	r.openObject(nil, true)
}

// endRecord returns the error of Yield, if that has had one.
func (r *recorder) endRecord() error {
	r.flush()
	if r.object != nil {
		r.spare = append(r.spare, r.object)
	}
	r.object = nil
	r.provenance = provenance{sites: r.provenance.sites[:0]}
	return r.stop
}

// restartRecord forgets the pending links and the open objects, and keeps what is known of the record itself.
func (r *recorder) restartRecord() {
	r.pending = nil
	for r.object.parent != nil {
		r.object = r.object.parent
	}
}

// decode returns a value's text, which is valid until the next call.
func (r *recorder) decode(v value) []byte {
	if v.escapes == nil || bytes.IndexByte(v.source, v.escapes.Mark) < 0 {
		return v.source
	}
	r.decoded = v.escapes.Append(r.decoded[:0], v.source)
	return r.decoded
}

// take reads a value in whichever ways its field calls for.
func (r *recorder) take(f *field, v value) {
	if !f.isText && len(f.roles) == 0 {
		return
	}
	text := r.decode(v)
	r.describe(f, text)
	// Nothing in a field that was named is metadata.
	isObjectID := f.isRelation && r.provenance.isLinkedData
	mayBeMetadata := r.Fields.choosesText() && (f.isAddress || f.isPicture || f.isMachineMade || isObjectID)
	switch {
	case !f.isText:
	case r.Fields.choosesText() && isGitObject(text):
	case mayBeMetadata && isLoneAddress(text):
		// Most addresses in a dump are metadata, so they are scanned only when they have proved not to be.
		r.provenance.addresses++
		if !r.Repeats && r.provenance.isMetadata(f, string(text), false) {
			r.metadata.add(1, f.name)
		} else {
			r.hold(f, v, text, loneAddress)
		}
	case f.isBody && r.provenance.isGitHubs():
		r.hold(f, v, text, gitHubBody)
	default:
		r.hold(f, v, text, markupOf(text))
	}
}

// hold scans a value, and keeps a copy if it has links.
func (r *recorder) hold(f *field, v value, text []byte, m markup) {
	var hits []scan.Hit
	if m != loneAddress {
		if hits = r.hitsIn(text, m); len(hits) == 0 {
			return
		}
	}
	p := &pending{field: f, object: r.object, markup: m, Passage: Passage{
		Text: bytes.Clone(text), Hits: hits, Start: r.locate(v.offset), IsCut: v.isCut, Field: f.name,
	}}
	p.Source.Source = p.Text
	if !bytes.Equal(text, v.source) {
		p.Source = scan.Cursor{Source: bytes.Clone(v.source), Escapes: v.escapes}
	}
	if m == loneAddress && f.isAddress {
		r.object.addresses = append(r.object.addresses, p)
	}
	r.pending = append(r.pending, p)
	r.object.heldBytes += len(text) + pendingOverhead
	r.flushIfLarge(f.name)
}

func (r *recorder) hitsIn(text []byte, m markup) (hits []scan.Hit) {
	s := &r.scanner
	s.Reset(text)
	m.scan(s)
	if len(s.Hits) > 0 {
		s.SortHits()
		hits, s.Hits = s.Hits, nil
	}
	return hits
}

const (
	// pendingOverhead is roughly the memory that a pending value takes besides its text.
	pendingOverhead = 400
	// An object that holds this much is a whole dump, whose links cannot wait for its end. A long thread holds less.
	maxHeldBytes     = 8 << 20
	minFlushedValues = 8
)

// flushIfLarge yields the pending links if the innermost open object has too many. array names
// what is being read in it.
func (r *recorder) flushIfLarge(array string) {
	isLarge := r.object.heldBytes > maxHeldBytes && len(r.pending) >= minFlushedValues
	if r.streams && isLarge && r.hasNamedFacts(array) {
		r.flush()
	}
}

// flush yields the pending links, with the facts that are known by now.
func (r *recorder) flush() {
	for o := range r.object.outward {
		r.provenance.findOwnAddresses(o)
		o.heldBytes = 0
	}
	var written map[string]bool
	if r.Repeats {
		written = targetsIn(r.pending)
	}
	for _, p := range r.pending {
		r.finishScan(p, written)
	}
	r.pending = slices.DeleteFunc(r.pending, func(p *pending) bool { return len(p.Hits) == 0 })
	for _, p := range r.pending {
		r.applyFacts(p)
	}
	if r.Fields.choosesText() && !r.Repeats {
		r.dropRepeats()
	}
	r.isYielding = true
	for _, p := range r.pending {
		if r.stop == nil {
			p.Record = cmp.Or(p.Record, strconv.Itoa(r.number))
			r.stop = r.Yield(&p.Passage)
		}
	}
	r.isYielding = false
	clear(r.pending)
	r.pending = r.pending[:0]
}

// finishScan leaves out a value's metadata, and scans it as the rest of its record has shown to be right.
// An address that is among the written ones is a repeat, and no metadata.
func (r *recorder) finishScan(p *pending, written map[string]bool) {
	switch {
	case p.markup == loneAddress:
		if url := string(p.Text); !written[url] && r.provenance.isMetadata(p.field, url, p.holdsOwnID) {
			r.metadata.add(1, p.Field)
		} else {
			p.Hits = r.hitsIn(p.Text, loneAddress)
		}
	case p.field.isBody && p.markup != gitHubBody && r.provenance.isGitHubs():
		p.markup = gitHubBody
		p.Hits = r.hitsIn(p.Text, gitHubBody)
	case p.form() != formSource && r.Fields.choosesText():
		p.leaveOut(&r.metadata, func(hit scan.Hit) bool { return isDecoration(p.Text, hit) })
	}
}

func (p *pending) leaveOut(count *omission, isUnwanted func(scan.Hit) bool) {
	before := len(p.Hits)
	p.Hits = slices.DeleteFunc(p.Hits, isUnwanted)
	count.add(before-len(p.Hits), p.Field)
}
