package data

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxListedFields keeps an error readable where records use their data as keys.
const maxListedFields = 60

// AllFields is the name of a text field that stands for every field.
const AllFields = "*"

// Names are the fields that a user has named. In each role but Keep, the first that a record has counts.
type Names struct {
	Text, ID, Repo, Date, Keep []string
}

// all returns every name once.
func (n Names) all() []string {
	names := slices.DeleteFunc(slices.Concat(n.Text, n.ID, n.Repo, n.Date, n.Keep), func(name string) bool {
		return name == AllFields
	})
	slices.Sort(names)
	return slices.Compact(names)
}

// Fields are the names that a user gave, and a tally of those that the records
// turned out to have. They are safe for concurrent use.
type Fields struct {
	names Names

	mu   sync.Mutex
	seen tally
}

// NewFields returns Fields of which no record has been seen.
func NewFields(names Names) *Fields { return &Fields{names: names, seen: newTally(names)} }

// AreNamed reports whether any field was named.
func (f *Fields) AreNamed() bool { return len(f.names.Text) > 0 || len(f.names.all()) > 0 }

// Check returns an error if a named field was in no record of the inputs so far.
func (f *Fields) Check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	missing := quoted(f.seen.missing, " or ")
	switch {
	case len(f.seen.missing) == 0:
		return nil
	case len(f.seen.present) == 0:
		return fmt.Errorf("no record has the field %s: the inputs are empty, or were not read as JSON, CSV, TSV or Parquet",
			missing)
	}
	return fmt.Errorf("no record has the field %s: the fields are %s", missing, f.seen.list())
}

// Chosen returns, in order, the text fields that were read for being written by people in GitHub's records.
func (f *Fields) Chosen() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.seen.chosen))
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
	maps.Copy(f.seen.chosen, one.chosen)
}

// A tally follows which of the named fields have yet to turn up.
type tally struct {
	missing []string
	// present holds the first few fields in alphabetical order, so that the order of reading does not matter.
	present []string
	chosen  map[string]bool
}

func newTally(names Names) tally { return tally{missing: names.all(), chosen: map[string]bool{}} }

// note records that a record has a field.
func (t *tally) note(l *layout, field []byte) {
	if len(t.missing) == 0 || len(field) == 0 {
		return
	}
	t.missing = slices.DeleteFunc(t.missing, func(given string) bool { return l.isMeantBy(given, field) })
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
