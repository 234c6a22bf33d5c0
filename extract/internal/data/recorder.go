package data

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/extract/internal/excerpt"
	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// maxNameBytes limits a field's name and a record's id, which every row repeats.
const maxNameBytes = 1 << 10

// A recorder turns the values of one input's records into links.
type recorder struct {
	*Options
	scanner scan.Scanner
	seen    tally
	stopped bool
	// isYielding is set while the consumer runs, so that its panic is not taken for a parser's.
	isYielding bool

	number int // of the current record
	// scopes are the record and the elements of its arrays that are open, each
	// as the number of links that came before it. A comment's date holds for
	// that comment alone, and its thread's repository for all comments.
	scopes []int
	// facts has one for each of the describers.
	facts []fact
	// pending links wait for facts. yielded is how many came before them.
	pending []Link
	yielded int

	badDates trouble
}

// A fact is the value of a field that has a role.
type fact struct {
	value string
	scope int // index in recorder.scopes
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
	r := &recorder{
		Options: opts, seen: tally{missing: opts.Fields.named()}, facts: make([]fact, len(opts.Fields.describers)),
	}
	r.scanner.Describe = opts.Describe
	err := read(r)
	r.endRecord()
	if r.stopped {
		return ErrStopped
	}
	r.tell(r.badDates)
	opts.Fields.merge(&r.seen)
	if err == nil && r.seen.lacksAll(opts.Fields.text) {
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
	r.scopes = r.scopes[:0]
	clear(r.facts)
}

func (r *recorder) openScope() { r.scopes = append(r.scopes, r.yielded+len(r.pending)) }

// closeScope ends an element of the array that is called field, and reports
// whether the rest of the record has nothing more to say about the pending links.
func (r *recorder) closeScope(field []byte) bool {
	last, isSettled := len(r.scopes)-1, true
	for i, d := range r.Fields.describers {
		if known := r.facts[i]; known.value != "" && known.scope == last {
			r.apply(d.role, known)
			r.facts[i] = fact{}
		}
		isSettled = isSettled && (r.facts[i].value != "" || isAtOrBelow(d.name, field))
	}
	r.scopes = r.scopes[:last]
	return isSettled
}

// wants notes that the record has a field, and reports whether its value matters.
func (r *recorder) wants(field []byte) bool {
	r.seen.note(r.Fields, field)
	return r.Fields.isText(field) || r.Fields.hasRole(field)
}

// describe takes a value for what it says about the record, if its field has a role.
func (r *recorder) describe(field, value []byte) {
	for i, d := range r.Fields.describers {
		if d.name == string(field) && r.facts[i].value == "" {
			r.facts[i] = fact{clip(bytes.TrimSpace(value)), len(r.scopes) - 1}
		}
	}
}

func clip(name []byte) string {
	return strings.ToValidUTF8(string(name[:min(len(name), maxNameBytes)]), "\ufffd")
}

// take reads a value in whichever ways its field calls for.
func (r *recorder) take(field []byte, v *value) {
	r.describe(field, v.text)
	if r.Fields.isText(field) {
		r.scan(field, v, prose.ScanValue)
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
	slices.SortStableFunc(s.Hits, func(a, b scan.Hit) int { return cmp.Compare(a.Start, b.Start) })
	name, starts := clip(field), v.cursor()
	for _, hit := range s.Hits {
		start := starts.seek(hit.Start)
		ends := starts // Hits can overlap.
		at := scan.Between(start, ends.seek(hit.End))
		link := Link{Hit: hit, Position: v.locate(at.Start), Text: hit.Target, Field: name}
		if link.Text != string(v.source[at.Start:at.End]) {
			link.Text = string(v.source[at.Start:at.End])
		}
		if r.Describe {
			link.Context = excerpt.Around(s.Text, hit.Span)
		}
		r.pending = append(r.pending, link)
	}
}

// MarkCut marks as truncated the hits in the last word of a text that was cut off.
func MarkCut(s *scan.Scanner) {
	lastWord := bytes.LastIndexAny(s.Text, " \t\r\n\"<>") + 1
	for i := range s.Hits {
		s.Hits[i].Truncated = s.Hits[i].Truncated || s.Hits[i].End > lastWord
	}
}

// apply gives a fact to the pending links of its scope that have none of its role yet.
func (r *recorder) apply(which role, known fact) {
	if known.value == "" {
		return
	}
	links := r.pending[max(0, r.scopes[known.scope]-r.yielded):]
	var date time.Time
	if which == roleDate && len(links) > 0 {
		var ok bool
		if date, ok = parseDate(known.value); !ok {
			r.badDates.add("the date %q of record %d is not used: write it as 2006-01-02 or 2006-01-02T15:04:05Z",
				known.value, r.number)
		}
	}
	for i := range links {
		switch link := &links[i]; which {
		case roleID:
			link.Record = cmp.Or(link.Record, known.value)
		case roleRepo:
			link.Repo = cmp.Or(link.Repo, known.value)
		case roleDate:
			link.Date = cmp.Or(link.Date, date)
		}
	}
}

// flush yields the pending links, with the facts that are known by now.
func (r *recorder) flush() {
	if len(r.pending) == 0 {
		return
	}
	for i, d := range r.Fields.describers {
		r.apply(d.role, r.facts[i])
	}
	number := strconv.Itoa(r.number)
	for i := 0; i < len(r.pending) && !r.stopped; i++ {
		link := &r.pending[i]
		link.Record = cmp.Or(link.Record, number)
		r.isYielding = true
		r.stopped = !r.Yield(link)
		r.isYielding = false
	}
	r.yielded, r.pending = r.yielded+len(r.pending), r.pending[:0]
}

// restartRecord forgets the pending links and the open arrays, and keeps what is known of the record itself.
func (r *recorder) restartRecord() {
	r.pending, r.scopes = r.pending[:0], r.scopes[:1]
	for i, known := range r.facts {
		if known.scope > 0 {
			r.facts[i] = fact{}
		}
	}
}
