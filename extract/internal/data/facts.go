package data

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/linkvet/linkvet/internal/ghlink"
)

// A scope is a record, or an object within it, that is being read.
type scope struct {
	// first is how many passages came before it, and bytesBefore their size.
	first, bytesBefore int
	// element numbers the innermost element of an array, or else the record, that it is or is in.
	element   int
	isElement bool
	// hasPostText says that the object is a post.
	hasPostText bool
	// firstID is the index in recorder.ids of its own.
	firstID int
}

// A fact is the value of a field that has a role.
type fact struct {
	fieldRole
	value string
	scope int // index in recorder.scopes
	// gatheredFrom names the array whose elements gave the value together, if they did.
	gatheredFrom string
}

// describe takes a value for what it says about its object.
func (r *recorder) describe(f *field, value []byte) {
	value = bytes.TrimSpace(value)
	for _, match := range f.roles {
		r.addFact(fact{fieldRole: match, value: clip(value), scope: len(r.scopes) - 1})
		if r.Fields.describers[match.describer].role == roleDate {
			r.provenance.hasDate = true
		}
	}
	r.noteProvenance(f, value)
}

// maxIDs bounds an object that uses its data as keys.
const maxIDs = 64

func (r *recorder) noteProvenance(f *field, value []byte) {
	current := &r.scopes[len(r.scopes)-1]
	if f.isPostText {
		current.hasPostText = true
		r.provenance.hasPostText = true
	}
	if f.isBody || f.isMessage {
		r.provenance.hasThreadText = true
	}
	if f.isAccount && !current.isElement && len(r.scopes) > 1 {
		r.provenance.hasAuthor = true
	}
	// A word such as "jq" is the id of an entry in a list, and is in the address that it lists.
	isID := f.isIdentifier && bytes.ContainsAny(value, "0123456789/")
	isAccount := f.isAccount && len(value) > 0
	identifies := isID || isAccount
	if identifies && len(r.ids)-current.firstID < maxIDs {
		r.ids = append(r.ids, clip(value))
	}
	if f.isOwnAddress && !r.provenance.hasThreadAddress {
		r.provenance.hasThreadAddress = threadRepo(string(value)) != ""
	}
}

// addFact keeps the facts in the order in which they count: the nearest object's first. Of several
// values, a kept field has all and any other the first.
func (r *recorder) addFact(next fact) {
	at, isRepeat := slices.BinarySearchFunc(r.facts, next, func(a, b fact) int {
		return cmp.Or(a.scope-b.scope, len(b.owner)-len(a.owner), a.describer-b.describer, cmp.Compare(a.owner, b.owner))
	})
	switch {
	case next.value == "":
	case !isRepeat:
		r.facts = slices.Insert(r.facts, at, next)
	case r.Fields.describers[next.describer].role == roleKept:
		r.facts[at].value = clip([]byte(r.facts[at].value + ", " + next.value))
	}
}

func (r *recorder) openScope(isElement bool) {
	next := scope{first: r.yielded + len(r.pending), bytesBefore: r.bytesAdded, isElement: isElement, firstID: len(r.ids)}
	if isElement {
		r.elements++
		next.element = r.elements
	} else {
		next.element = r.scopes[len(r.scopes)-1].element
	}
	r.scopes = append(r.scopes, next)
}

// closeScope ends the object that is called name, and passes on the facts that hold beyond it.
func (r *recorder) closeScope(name []byte) {
	last := len(r.scopes) - 1
	r.applyScope(last)
	closed := r.scopes[last]
	r.scopes = r.scopes[:last]
	r.ids = r.ids[:closed.firstID]
	for len(r.facts) > 0 && r.facts[len(r.facts)-1].scope == last {
		known := r.facts[len(r.facts)-1]
		r.facts = r.facts[:len(r.facts)-1]
		known.scope--
		switch d := r.Fields.describers[known.describer]; {
		case closed.isElement && d.role == roleKept:
			// The names of an issue's labels are wanted beside the links in its body.
			known.gatheredFrom = string(name)
			r.addFact(known)
		case closed.isElement:
		case len(known.owner) < len(name):
			r.addFact(known)
		case last == 1 && closed.hasPostText && d.role == roleThread:
			// A record may wrap a thread, and have the comments beside it.
			known.owner = ""
			r.addFact(known)
		}
	}
}

// hasNamedFacts reports whether the rest of the record can say no more, in the fields that the user
// named, about what has been read of an array.
func (r *recorder) hasNamedFacts(array []byte) bool {
	for i, d := range r.Fields.describers {
		isKnown := slices.ContainsFunc(r.facts, func(known fact) bool { return known.describer == i })
		if d.isNamed && !isKnown && !covers(string(array), d.name) {
			return false
		}
	}
	return true
}

// applyScope tells a scope's pending passages what it knows of them.
func (r *recorder) applyScope(index int) {
	passages := r.pending[max(0, r.scopes[index].first-r.yielded):]
	if len(passages) == 0 {
		return
	}
	for _, known := range r.facts {
		if known.scope == index {
			r.apply(known, passages)
		}
	}
	ids := r.ids[r.scopes[index].firstID:]
	if index+1 < len(r.scopes) {
		ids = r.ids[r.scopes[index].firstID:r.scopes[index+1].firstID]
	}
	for i := range passages {
		p := &passages[i]
		if p.address == "" || p.scope != index || !p.field.isAddress {
			continue
		}
		if slices.ContainsFunc(ids, func(id string) bool { return holdsID(p.address, id) }) {
			p.holdsOwnID = true
			r.provenance.addSite(siteOf(p.address))
		}
	}
}

// apply gives a fact to the passages within its owner that have none of that role yet.
func (r *recorder) apply(known fact, passages []passage) {
	d := r.Fields.describers[known.describer]
	said := r.interpret(d, known.value)
	for i := range passages {
		p := &passages[i]
		if known.owner != "" && !covers(known.owner, p.field.name) {
			continue
		}
		p.Record = cmp.Or(p.Record, said.Record)
		p.Date = cmp.Or(p.Date, said.Date)
		p.Repo = cmp.Or(p.Repo, said.Repo)
		p.OwnRepo = cmp.Or(p.OwnRepo, said.OwnRepo)
		isGatheredHere := known.gatheredFrom != "" && covers(known.gatheredFrom, p.field.name)
		if d.role == roleKept && p.Kept[d.name] == "" && !isGatheredHere {
			if p.Kept == nil {
				p.Kept = map[string]string{}
			}
			p.Kept[d.name] = known.value
		}
	}
}

func (r *recorder) interpret(d describer, value string) (said About) {
	switch d.role {
	case roleID:
		said.Record = value
	case roleRepo:
		said.Repo = ghlink.RepoIn(value)
	case roleOwnRepo:
		said.OwnRepo = ghlink.RepoIn(value)
	case roleThread:
		said.OwnRepo = threadRepo(value)
	case roleDate:
		var ok bool
		if said.Date, ok = parseDate(value); !ok && d.isNamed {
			r.badDates.add("the date %q of record %d is not used: write it as 2006-01-02 or 2006-01-02T15:04:05Z",
				value, r.number)
		}
	case roleKept:
	}
	return said
}
