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
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// maxNameBytes limits a field's name, a record's id and a kept value, which every row repeats.
const maxNameBytes = 1 << 10

// A recorder turns the values of one input's records into links.
type recorder struct {
	*Options
	layout
	// sample, if set, takes every value in place of all that.
	sample  *sample
	scanner scan.Scanner
	seen    tally
	stopped bool
	// isYielding is set while the consumer runs, so that its panic is not taken for a parser's.
	isYielding bool

	number int // of the current record
	// scopes are the record and the parts of it that are open, each as the number of passages that came
	// before it. A comment's date holds for that comment alone, and its thread's repository for all comments.
	scopes []int
	facts  []fact
	// pending passages wait for facts. yielded is how many came before them.
	pending []passage
	yielded int

	badDates trouble
}

// A trouble is a kind of fault that is told once for each input.
type trouble struct {
	count int
	first string
}

func (t *trouble) add(format string, args ...any) {
	t.count++
	if t.count == 1 {
		t.first = fmt.Sprintf(format, args...)
	}
}

func (r *recorder) tell(t trouble) {
	if t.count == 1 {
		r.Warn(t.first)
	} else if t.count > 1 {
		r.Warn(fmt.Sprintf("%s (and %d more like it)", t.first, t.count-1))
	}
}

// record runs read with a recorder, and then gives up whatever links it still holds.
func record(opts *Options, read func(*recorder) error) error {
	r := &recorder{Options: opts, layout: opts.Fields.layoutFor(sample{}), seen: newTally(opts.Fields.names)}
	r.scanner.Describe = opts.Describe
	err := read(r)
	r.endRecord()
	if r.stopped {
		return ErrStopped
	}
	r.tell(r.badDates)
	opts.Fields.merge(&r.seen)
	if err == nil && r.seen.lacksAll(opts.Fields.names.Text) {
		return ErrNoText
	}
	return err
}

func (r *recorder) startRecord() {
	r.number++
	r.openScope()
}

func (r *recorder) endRecord() {
	r.flush()
	r.scopes, r.facts = r.scopes[:0], r.facts[:0]
}

// restartRecord forgets the pending links and the open parts, and keeps what is known of the record itself.
func (r *recorder) restartRecord() {
	r.pending, r.scopes = r.pending[:0], r.scopes[:1]
	r.facts = slices.DeleteFunc(r.facts, func(known fact) bool { return known.scope > 0 })
}

// wants notes that the record has a field, and reports whether its value matters.
func (r *recorder) wants(field []byte) bool {
	r.seen.note(&r.layout, field)
	return r.sample != nil || r.isText(field) || r.hasRole(field)
}

func clip(name []byte) string {
	return strings.ToValidUTF8(string(name[:min(len(name), maxNameBytes)]), "\ufffd")
}

// take reads a value in whichever ways its field calls for.
func (r *recorder) take(field []byte, v *value) {
	r.describe(field, v.text)
	if !r.isText(field) || r.sample != nil {
		return
	}
	if !r.readsAll && len(r.text) == 0 && !r.seen.chosen[string(field)] {
		r.seen.chosen[string(field)] = true
	}
	switch {
	case r.isGitHub && isBody(field):
		r.scan(field, v, scanGitHubBody)
	case r.isGitHub && isWritten(field):
		r.scan(field, v, prose.ScanValue)
	default:
		r.scan(field, v, scanValue)
	}
}

func (r *recorder) scan(field []byte, v *value, find func(*scan.Scanner)) {
	s := &r.scanner
	s.Reset(v.text)
	find(s)
	if len(s.Hits) == 0 {
		return
	}
	if v.isCut {
		MarkCut(s)
	}
	s.SortHits()
	r.pending = append(r.pending, passage{field: clip(field), value: v.clone(), start: v.locate(v.start), hits: s.Hits})
	s.Hits = nil
}

// MarkCut marks as truncated the hits in the last word of a text that was cut off.
func MarkCut(s *scan.Scanner) {
	lastWord := bytes.LastIndexAny(s.Text, " \t\r\n\"<>") + 1
	for i := range s.Hits {
		s.Hits[i].Truncated = s.Hits[i].Truncated || s.Hits[i].End > lastWord
	}
}

// flush yields the pending links, with the facts that are known by now.
func (r *recorder) flush() {
	if len(r.pending) == 0 {
		return
	}
	for scope := range slices.Backward(r.scopes) {
		r.applyFacts(scope)
	}
	r.isYielding = true
	for i := range r.pending {
		next := &r.pending[i]
		next.Record = cmp.Or(next.Record, strconv.Itoa(r.number))
		r.stopped = r.stopped || !next.yieldLinks(r.Yield)
	}
	r.isYielding = false
	clear(r.pending)
	r.yielded, r.pending = r.yielded+len(r.pending), r.pending[:0]
}

// A passage is a value that has hits.
type passage struct {
	field string
	value value
	start input.Position
	hits  []scan.Hit
	About
}

func (p *passage) yieldLinks(yield func(*Link) bool) bool {
	link := Link{Position: p.start, Field: p.field, Value: p.value.text, About: p.About}
	starts, counted := p.value.cursor(), 0
	for _, hit := range p.hits {
		start := starts.seek(hit.Start)
		ends := starts // Hits can overlap.
		if passed := p.value.source[counted:start]; p.value.isOneLine {
			link.Column += utf8.RuneCount(passed)
		} else {
			link.Advance(passed)
		}
		link.Hit, link.Text, counted = hit, hit.Target, start
		if written := p.value.source[start:ends.seek(hit.End)]; link.Text != string(written) {
			link.Text = string(written)
		}
		if !yield(&link) {
			return false
		}
	}
	return true
}
