package data

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/internal/ghlink"
)

// A role is what a field says about the object that holds it.
type role uint8

const (
	roleID role = iota
	roleRepo
	roleDate
	roleKept
	// roleThread is an address that gives the repository if it is that of a thread.
	roleThread
)

// A describer is the name of a field that has a role.
type describer struct {
	name string
	role role
	// isNamed means that the user gave the name, as a whole path from the top of a record. Any other
	// describer matches at any depth, and in any spelling such as created_at or createdAt.
	isNamed bool
	// rank is lowest for the one that counts first.
	rank int
}

// describersFor does not look elsewhere for a role that the user has named a field for.
func describersFor(names Names) (all []*describer) {
	add := func(role role, named []string, usual string) {
		isNamed := len(named) > 0
		if !isNamed {
			named = strings.Fields(usual)
		}
		for _, name := range named {
			all = append(all, &describer{name: name, role: role, isNamed: isNamed, rank: len(all)})
		}
	}
	add(roleID, names.ID, "id sha oid number")
	add(roleRepo, names.Repo, `repo repository reponame repourl repositoryurl repo.url repo.fullname repo.name
		repository.url repository.fullname repository.namewithowner meta.repo metadata.repo`)
	add(roleDate, names.Date, `createdat submittedat author.date authoreddate created createdutc creationdate creationtime
		publishedat published date timestamp`)
	add(roleKept, names.Keep, "")
	if len(names.Repo) == 0 {
		add(roleThread, nil, ownAddressKeys)
	}
	return all
}

// A fact is the value of a field that has a role.
type fact struct {
	*describer
	// owner names the object that is described, as "commit" is by "commit.author.date". It is empty for the record.
	owner string
	value string
	date  time.Time // the value of a date, once a link has needed it
	// gatheredFrom names the array whose elements gave the value together, if they did.
	gatheredFrom string
}

// holdsFor reports whether the fact is about the value of a field.
func (f *fact) holdsFor(field string) bool {
	isInOwner := f.owner == "" || covers(f.owner, field)
	return isInOwner && (f.gatheredFrom == "" || !covers(f.gatheredFrom, field))
}

// An object is a record, or an object within it. A comment's date holds for that comment alone, and
// its thread's repository for all comments.
type object struct {
	parent *object
	name   []byte
	// isElement is set for an element of an array, and for the record.
	isElement bool
	// hasPostText says that the object is a post, and isFromOtherForge that it is GitLab's or the like.
	hasPostText, isFromOtherForge bool
	// facts are in the order in which they count.
	facts []fact
	// ids are its identifiers, and addresses the pending values that have yet to be compared with them.
	ids       []string
	addresses []*pending
	// heldBytes is the size of the pending values in it, and in the objects within it that have ended.
	heldBytes int
}

// outward yields the object and those around it, the nearest first.
func (o *object) outward(yield func(*object) bool) {
	for o != nil && yield(o) {
		o = o.parent
	}
}

// add gives a fact to its owner, or to an element of an array on the way there. Of several
// values, a kept field has all and any other the first.
func (o *object) add(next fact) {
	for !o.isElement && len(o.name) > len(next.owner) {
		o = o.parent
	}
	at, isRepeat := slices.BinarySearchFunc(o.facts, next, func(a, b fact) int {
		return cmp.Or(len(b.owner)-len(a.owner), a.rank-b.rank, cmp.Compare(a.owner, b.owner))
	})
	if !isRepeat {
		o.facts = slices.Insert(o.facts, at, next)
	} else if next.role == roleKept {
		o.facts[at].value = clip(o.facts[at].value + ", " + next.value)
	}
	if next.role == roleKept && o.parent != nil {
		// The names of an issue's labels are wanted beside the links in its body.
		next.gatheredFrom = string(o.name)
		o.parent.add(next)
	}
}

// describe takes a value for what it says about its object.
func (r *recorder) describe(f *field, value []byte) {
	value = bytes.TrimSpace(value)
	for _, next := range f.roles {
		if len(value) > 0 {
			next.value = clip(value)
			r.object.add(next)
		}
		r.provenance.hasDate = r.provenance.hasDate || next.role == roleDate
	}
	r.provenance.note(r.object, f, value)
}

func (r *recorder) openObject(name []byte, isElement bool) {
	if len(r.spare) == 0 {
		r.spare = append(r.spare, new(object))
	}
	next := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	*next = object{
		parent: r.object, name: append(next.name[:0], name...), isElement: isElement, facts: next.facts[:0], ids: next.ids[:0],
	}
	r.object = next
}

func (r *recorder) closeObject() {
	closed := r.object
	r.object = closed.parent
	r.object.heldBytes += closed.heldBytes
	r.provenance.findOwnAddresses(closed)
	// A record may wrap a thread, and have the comments beside it.
	isWrapped := r.object.parent == nil && !closed.isElement && closed.hasPostText
	for _, known := range closed.facts {
		if isWrapped && known.role == roleThread {
			known.owner = ""
			r.object.add(known)
		}
	}
	if closed.heldBytes == 0 {
		r.spare = append(r.spare, closed)
	} else {
		r.flushIfLarge(string(closed.name))
	}
}

// hasNamedFacts reports whether the rest of the record can say no more, in the fields that the user
// named, about what has been read of an array.
func (r *recorder) hasNamedFacts(array string) bool {
	for _, d := range r.Fields.describers {
		isSettled := !d.isNamed || covers(array, d.name)
		for o := range r.object.outward {
			isSettled = isSettled || slices.ContainsFunc(o.facts, func(known fact) bool { return known.describer == d })
		}
		if !isSettled {
			return false
		}
	}
	return true
}

// applyFacts gives a value its id, repository and date from the nearest object around it that has them.
func (r *recorder) applyFacts(p *pending) {
	for o := range p.object.outward {
		if o.isFromOtherForge && p.OwnRepo == "" && !r.provenance.isGitHubs() {
			p.IsFromOtherForge = true
		}
		for i := range o.facts {
			if known := &o.facts[i]; known.value != "" && known.holdsFor(p.Field) {
				r.apply(known, &p.Passage)
			}
		}
	}
	if p.IsFromOtherForge {
		p.OwnRepo = ""
	}
}

func (r *recorder) apply(known *fact, p *Passage) {
	switch {
	case known.role == roleID:
		p.Record = cmp.Or(p.Record, known.value)
	case known.role == roleRepo && known.isNamed:
		p.Repo = cmp.Or(p.Repo, ghlink.RepoIn(known.value))
	case known.role == roleRepo && p.OwnRepo == "":
		p.OwnRepo = ghlink.RepoIn(known.value)
	case known.role == roleThread && p.OwnRepo == "":
		p.OwnRepo = threadRepo(known.value)
	case known.role == roleKept && p.Kept[known.name] == "":
		if p.Kept == nil {
			p.Kept = map[string]string{}
		}
		p.Kept[known.name] = known.value
	case known.role == roleDate && p.Date.IsZero():
		p.Date = r.dateOf(known)
	}
}

func (r *recorder) dateOf(known *fact) time.Time {
	isDate := !known.date.IsZero()
	if !isDate {
		known.date, isDate = parseDate(known.value)
	}
	if !isDate {
		if known.isNamed {
			r.badDates.add("the date %q of record %d is not used: write it as 2006-01-02 or 2006-01-02T15:04:05Z",
				known.value, r.number)
		}
		known.value = "" // It counts once, however many links it is about.
	}
	return known.date
}
