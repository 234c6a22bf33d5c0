package data

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// maxNameBytes limits a field's name, a record's id and a kept value, which every row repeats.
const maxNameBytes = 1 << 10

// A recorder turns the values of one input's records into links.
type recorder struct {
	*Options
	*layout
	scanner scan.Scanner
	seen    tally
	stopped bool
	// isYielding is set while the consumer runs, so that its panic is not taken for a parser's.
	isYielding bool

	number   int // of the current record
	elements int // how many records and elements of arrays have been opened
	// scopes are the record and the objects in it that are open. A comment's date holds for
	// that comment alone, and its thread's repository for all comments.
	scopes []scope
	facts  []fact
	// ids are the identifiers of the open scopes, from the outermost on.
	ids        []string
	provenance provenance

	// pending passages wait for facts. yielded is how many came before them.
	pending []passage
	yielded int
	// bytesAdded is the size of all passages so far, and bytesYielded that of those which are gone.
	bytesAdded, bytesYielded int

	badDates warningCounter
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

// record runs read with a recorder, and then yields whatever links it still holds.
func record(opts *Options, read func(*recorder) error) error {
	r := &recorder{Options: opts, seen: newTally(opts.Fields.names)}
	r.layout, _ = opts.Fields.layouts.Get().(*layout)
	defer opts.Fields.layouts.Put(r.layout)
	r.scanner.Describe = opts.Describe
	err := read(r)
	r.endRecord()
	if r.stopped {
		return ErrStopped
	}
	r.warn(r.badDates)
	opts.Fields.merge(&r.seen)
	if err == nil && r.seen.lacksAll(opts.Fields.names.Text) {
		return ErrNoText
	}
	return err
}

func (r *recorder) startRecord() {
	r.number++
	r.openScope(true)
}

func (r *recorder) endRecord() {
	r.flush()
	r.scopes = r.scopes[:0]
	r.facts = r.facts[:0]
	r.ids = r.ids[:0]
	r.provenance = provenance{sites: r.provenance.sites[:0]}
}

// restartRecord forgets the pending links and the open objects, and keeps what is known of the record itself.
func (r *recorder) restartRecord() {
	r.pending = r.pending[:0]
	r.scopes = r.scopes[:1]
	r.facts = slices.DeleteFunc(r.facts, func(known fact) bool { return known.scope > 0 })
}

// visit notes that the record has a field of this name, and returns it.
func (r *recorder) visit(name []byte) *field {
	r.seen.note(r.Fields, name)
	return r.field(name)
}

func clip(name []byte) string {
	return strings.ToValidUTF8(string(name[:min(len(name), maxNameBytes)]), "\ufffd")
}

// take reads a value in whichever ways its field calls for.
func (r *recorder) take(f *field, v *value) {
	r.describe(f, v.text)
	mayBeMetadata := f.isAddress || f.isPicture || f.isMachineMade
	switch {
	case !f.isText:
	case r.Fields.choosesText() && isGitObject(v.text):
	case mayBeMetadata && isLoneAddress(v.text):
		r.takeAddress(f, v)
	case f.isBody && r.provenance.isGitHubs():
		r.add(passage{field: f, isThreadBody: true}, v, scanGitHubBody)
	default:
		markup := markupOf(v.text)
		r.add(passage{field: f, form: markup.form(f)}, v, markup.scan)
	}
}

// takeAddress puts off scanning an address, as most in a dump turn out to be metadata.
func (r *recorder) takeAddress(f *field, v *value) {
	url := string(v.text)
	r.provenance.addresses++
	if !r.Repeats && r.provenance.isMetadata(f, url, false) {
		r.seen.metadata.add(f.name, 1)
		return
	}
	r.hold(passage{field: f, form: formAddress, address: url}, v)
}

// add scans a value, and holds it if it has links.
func (r *recorder) add(p passage, v *value, find func(*scan.Scanner)) {
	if p.hits = r.hitsIn(v, find); len(p.hits) > 0 {
		r.hold(p, v)
	}
}

func (r *recorder) hold(p passage, v *value) {
	p.value = v.clone()
	p.start = v.locate(v.start)
	p.scope = len(r.scopes) - 1
	p.element = r.scopes[p.scope].element
	r.pending = append(r.pending, p)
	r.bytesAdded += len(v.text) + passageOverhead
}

func (r *recorder) hitsIn(v *value, find func(*scan.Scanner)) []scan.Hit {
	s := &r.scanner
	s.Reset(v.text)
	find(s)
	if len(s.Hits) == 0 {
		return nil
	}
	if v.isCut {
		MarkCut(s)
	}
	s.SortHits()
	hits := s.Hits
	s.Hits = nil
	return hits
}

// MarkCut marks as truncated the hits in the last word of a text that was cut off.
func MarkCut(s *scan.Scanner) {
	lastWord := bytes.LastIndexAny(s.Text, " \t\r\n\"<>") + 1
	for i := range s.Hits {
		s.Hits[i].Truncated = s.Hits[i].Truncated || s.Hits[i].End > lastWord
	}
}

const (
	// passageOverhead is roughly the memory that a passage takes besides its text.
	passageOverhead = 400
	// An object that holds this much is a whole dump, whose links cannot wait for its end.
	maxPendingBytes    = 1 << 20
	minFlushedPassages = 8
)

// flushLargeObject yields the pending links if the innermost open object has too many. array names
// what is being read in it.
func (r *recorder) flushLargeObject(array []byte) {
	held := r.bytesAdded - max(r.bytesYielded, r.scopes[len(r.scopes)-1].bytesBefore)
	if held > maxPendingBytes && len(r.pending) >= minFlushedPassages && r.hasNamedFacts(array) {
		r.flush()
	}
}

// flush yields the pending links, with the facts that are known by now.
func (r *recorder) flush() {
	if len(r.pending) == 0 {
		return
	}
	for scope := range slices.Backward(r.scopes) {
		r.applyScope(scope)
	}
	if r.Repeats {
		markRepeatedAddresses(r.pending)
	}
	for i := range r.pending {
		r.finishScan(&r.pending[i])
	}
	if r.Fields.choosesText() && !r.Repeats {
		r.dropRepeats(r.pending)
	}
	r.isYielding = true
	for i := range r.pending {
		next := &r.pending[i]
		next.Record = cmp.Or(next.Record, strconv.Itoa(r.number))
		r.stopped = r.stopped || !next.yieldLinks(r.Yield)
	}
	r.isYielding = false
	r.yielded += len(r.pending)
	r.bytesYielded = r.bytesAdded
	clear(r.pending)
	r.pending = r.pending[:0]
}

// finishScan leaves out a passage's metadata, and scans it as the rest of its record has shown to be right.
func (r *recorder) finishScan(p *passage) {
	switch {
	case p.address != "" && !p.isRepeat && r.provenance.isMetadata(p.field, p.address, p.holdsOwnID):
		r.seen.metadata.add(p.field.name, 1)
	case p.address != "":
		p.hits = r.hitsIn(&p.value, plainText.scan)
	case p.field.isBody && !p.isThreadBody && r.provenance.isGitHubs():
		p.form = formSource
		p.hits = r.hitsIn(&p.value, scanGitHubBody)
	case p.form != formSource && r.Fields.choosesText():
		before := len(p.hits)
		p.hits = slices.DeleteFunc(p.hits, func(hit scan.Hit) bool { return isDecoration(p.value.text, hit) })
		r.seen.metadata.add(p.field.name, before-len(p.hits))
	}
}

// A passage is a value that has links.
type passage struct {
	field *field
	form  form
	value value
	start input.Position
	hits  []scan.Hit
	About
	// scope is the index of the object that it is directly in, and element that object's number.
	scope, element int
	// isThreadBody means that it has been scanned as GitHub would show it.
	isThreadBody bool
	// address is set for a value that may be metadata, and is yet to be scanned.
	address    string
	holdsOwnID bool
	// isRepeat means that a text has the address too, so it is no metadata.
	isRepeat bool
}

func (p *passage) yieldLinks(yield func(*Link) bool) bool {
	link := Link{Position: p.start, Field: p.field.name, Value: p.value.text, About: p.About}
	starts := scan.Cursor{Source: p.value.source, Escapes: p.value.escapes}
	counted := 0
	for _, hit := range p.hits {
		start := starts.Seek(hit.Start)
		ends := starts // Hits can overlap.
		if passed := p.value.source[counted:start]; p.value.isOneLine {
			link.Column += utf8.RuneCount(passed)
		} else {
			link.Advance(passed)
		}
		counted = start
		link.Hit = hit
		link.Text = hit.Target
		if written := p.value.source[start:ends.Seek(hit.End)]; link.Text != string(written) {
			link.Text = string(written)
		}
		if !yield(&link) {
			return false
		}
	}
	return true
}
