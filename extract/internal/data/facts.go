package data

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/linkvet/linkvet/internal/ghlink"
)

// A fact is the value of a field that has a role.
type fact struct {
	describer int // index in layout.describers
	value     string
	scope     int // index in recorder.scopes
	// gatheredFrom names the array whose elements gave the value together, if they did.
	gatheredFrom string
}

// describe takes a value for what it says about the record, if its field has a role.
func (r *recorder) describe(field, value []byte) {
	if r.sample != nil {
		r.sample.add(field, value)
		return
	}
	for i, d := range r.describers {
		if d.matches(field) {
			r.addFact(fact{describer: i, value: clip(bytes.TrimSpace(value)), scope: len(r.scopes) - 1})
		}
	}
}

// addFact keeps the facts in the order in which they count. Of several values, a kept field has
// all and any other the first.
func (r *recorder) addFact(next fact) {
	at, isRepeat := slices.BinarySearchFunc(r.facts, next, func(a, b fact) int {
		return cmp.Or(a.scope-b.scope, a.describer-b.describer)
	})
	switch {
	case next.value == "":
	case !isRepeat:
		r.facts = slices.Insert(r.facts, at, next)
	case r.describers[next.describer].role == roleKept:
		r.facts[at].value = clip([]byte(r.facts[at].value + ", " + next.value))
	}
}

func (r *recorder) openScope() { r.scopes = append(r.scopes, r.yielded+len(r.pending)) }

// closeScope ends a part, or an element of an array, that is called field.
func (r *recorder) closeScope(field []byte) {
	last := len(r.scopes) - 1
	r.applyFacts(last)
	r.scopes = r.scopes[:last]
	for len(r.facts) > 0 && r.facts[len(r.facts)-1].scope == last {
		known := r.facts[len(r.facts)-1]
		r.facts = r.facts[:len(r.facts)-1]
		// The names of an issue's labels are wanted beside the links in its body.
		if r.describers[known.describer].role == roleKept {
			r.addFact(fact{known.describer, known.value, last - 1, string(field)})
		}
	}
}

// isSettled reports whether the rest of the record can say no more about the elements so far of an array.
func (r *recorder) isSettled(array []byte) bool {
	for i, d := range r.describers {
		isKnown := slices.ContainsFunc(r.facts, func(known fact) bool { return known.describer == i })
		if !isKnown && !(name{text: string(array)}).covers([]byte(d.text)) {
			return false
		}
	}
	return true
}

// applyFacts gives a scope's facts to its pending passages, where they have none of that role yet.
func (r *recorder) applyFacts(scope int) {
	passages := r.pending[max(0, r.scopes[scope]-r.yielded):]
	for _, known := range r.facts {
		if known.scope == scope && len(passages) > 0 {
			r.apply(known, passages)
		}
	}
}

func (r *recorder) apply(known fact, passages []passage) {
	d := r.describers[known.describer]
	said := r.interpret(d.role, known.value)
	for i := range passages {
		p := &passages[i]
		p.Record, p.Date = cmp.Or(p.Record, said.Record), cmp.Or(p.Date, said.Date)
		p.Repo, p.OwnRepo = cmp.Or(p.Repo, said.Repo), cmp.Or(p.OwnRepo, said.OwnRepo)
		if d.role == roleKept && p.Kept[d.text] == "" && !(name{text: known.gatheredFrom}).covers([]byte(p.field)) {
			if p.Kept == nil {
				p.Kept = map[string]string{}
			}
			p.Kept[d.text] = known.value
		}
	}
}

func (r *recorder) interpret(which role, value string) (said About) {
	switch which {
	case roleID:
		said.Record = value
	case roleRepo:
		said.Repo = ghlink.RepoIn(value)
	case roleOwnRepo:
		said.OwnRepo = ghlink.RepoIn(value)
	case roleThread:
		if address, _ := ghlink.Parse(value); address.IsThread() {
			said.OwnRepo = address.Repo
		}
	case roleDate:
		var ok bool
		if said.Date, ok = parseDate(value); !ok {
			r.badDates.add("the date %q of record %d is not used: write it as 2006-01-02 or 2006-01-02T15:04:05Z",
				value, r.number)
		}
	case roleKept:
	}
	return said
}
