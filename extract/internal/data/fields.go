package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxListedFields keeps an error readable where records use their data as keys.
const maxListedFields = 60

// A role is what a field says about its record.
type role int

const (
	roleID role = iota
	roleRepo
	roleDate
)

// A describer is a field that has a role.
type describer struct {
	name string
	role role
}

// Fields are the names that a user gave, and a tally of those that the records
// turned out to have. They are safe for concurrent use.
type Fields struct {
	text []string
	// describers are in the order in which they count.
	describers []describer

	mu   sync.Mutex
	seen tally
}

// NewFields takes the names of the fields to scan, or none for all, and those
// of the fields that describe a record, which may be empty.
func NewFields(text, id, repo, date []string) *Fields {
	f := &Fields{text: text}
	for which, names := range [...][]string{roleID: id, roleRepo: repo, roleDate: date} {
		for _, name := range names {
			f.describers = append(f.describers, describer{name, role(which)})
		}
	}
	f.seen.missing = f.named()
	return f
}

// named returns every name that was given.
func (f *Fields) named() []string {
	names := slices.Clone(f.text)
	for _, d := range f.describers {
		names = append(names, d.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// AreNamed reports whether any field was named.
func (f *Fields) AreNamed() bool { return len(f.named()) > 0 }

// isText reports whether to scan a field. Naming an object takes all that is in it.
func (f *Fields) isText(field []byte) bool {
	return len(f.text) == 0 || slices.ContainsFunc(f.text, func(name string) bool { return isAtOrBelow(field, name) })
}

func (f *Fields) haveRoles() bool { return len(f.describers) > 0 }

func (f *Fields) hasRole(field []byte) bool {
	return len(field) > 0 && slices.ContainsFunc(f.describers, func(d describer) bool { return d.name == string(field) })
}

func isAtOrBelow[Field, Name string | []byte](field Field, name Name) bool {
	return len(field) >= len(name) && string(field[:len(name)]) == string(name) &&
		(len(field) == len(name) || field[len(name)] == '.')
}

// Check returns an error if a named field was in no record of the inputs so far.
func (f *Fields) Check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case len(f.seen.missing) == 0:
		return nil
	case len(f.seen.present) == 0:
		return fmt.Errorf("no record has the field %s: the inputs are empty, or were not read as JSON, CSV, TSV or Parquet",
			quoted(f.seen.missing, " or "))
	}
	return fmt.Errorf("no record has the field %s: the fields are %s", quoted(f.seen.missing, " or "), f.seen.list())
}

func (f *Fields) merge(one *tally) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seen.missing = slices.DeleteFunc(f.seen.missing, func(name string) bool {
		return !slices.Contains(one.missing, name)
	})
	for _, field := range one.present {
		f.seen.add(field)
	}
}

// A tally follows which of the named fields have yet to turn up.
type tally struct {
	missing []string
	// present holds the first few fields in alphabetical order, so that the order of reading does not matter.
	present []string
}

// note records that a record has a field. An object does not do for a role, which needs one value.
func (t *tally) note(f *Fields, field []byte) {
	if len(t.missing) == 0 || len(field) == 0 {
		return
	}
	t.missing = slices.DeleteFunc(t.missing, func(name string) bool {
		return name == string(field) || isAtOrBelow(field, name) && slices.Contains(f.text, name)
	})
	t.add(string(field))
}

// lacksAll reports whether there were fields, and none of these among them.
func (t *tally) lacksAll(names []string) bool {
	return len(names) > 0 && len(t.present) > 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(t.missing, name) })
}

func (t *tally) add(field string) {
	if at, found := slices.BinarySearch(t.present, field); !found && at <= maxListedFields {
		t.present = slices.Insert(t.present, at, field)
		t.present = t.present[:min(len(t.present), maxListedFields+1)]
	}
}

func (t *tally) list() string {
	if len(t.present) > maxListedFields {
		return quoted(t.present[:maxListedFields], ", ") + " and more"
	}
	return quoted(t.present, ", ")
}

func quoted(names []string, separator string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = strconv.Quote(name)
	}
	return strings.Join(all, separator)
}
