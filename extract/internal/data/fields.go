package data

import (
	"cmp"
	"fmt"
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

// Fields are the names that a user gave, and a tally of what the records
// turned out to have. They are safe for concurrent use.
type Fields struct {
	names      Names
	describers []describer
	// layouts has one for each input that is being read, and passes it on to the next.
	layouts sync.Pool

	mu   sync.Mutex
	seen tally
}

// NewFields returns Fields of which no record has been seen.
func NewFields(names Names) *Fields {
	f := &Fields{names: names, describers: describersFor(names), seen: newTally(names)}
	f.layouts.New = func() any { return &layout{fields: f, known: map[string]*field{}} }
	return f
}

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

// LeftOut says what has been left out of the records so far, or returns "".
func (f *Fields) LeftOut() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var parts []string
	if f.seen.metadata.links > 0 {
		parts = append(parts, "addresses that the exporter made: "+f.seen.metadata.String())
	}
	if f.seen.repeats.links > 0 {
		parts = append(parts, "links that repeat another field: "+f.seen.repeats.String())
	}
	return strings.Join(parts, "; ")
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
	f.seen.metadata.merge(one.metadata)
	f.seen.repeats.merge(one.repeats)
}

// A tally follows which of the named fields have yet to turn up.
type tally struct {
	missing []string
	// present holds the first few fields in alphabetical order, so that the order of reading does not matter.
	present []string
	// metadata and repeats count the links that were left out.
	metadata, repeats omission
}

func newTally(names Names) tally { return tally{missing: names.all()} }

// note records that a record has a field.
func (t *tally) note(fields *Fields, field []byte) {
	if len(t.missing) == 0 || len(field) == 0 {
		return
	}
	t.missing = slices.DeleteFunc(t.missing, func(given string) bool { return fields.isMeantBy(given, string(field)) })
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

// An omission counts the links that were left out for one cause.
type omission struct {
	links int
	// fields has the shortest names of those that the links were in, which are the outermost.
	fields []string
}

const maxOmittedFields = 6

func (o *omission) add(field string, links int) {
	if links == 0 {
		return
	}
	o.links += links
	o.addField(field)
}

func (o *omission) addField(field string) {
	at, found := slices.BinarySearchFunc(o.fields, field, func(a, b string) int {
		return cmp.Or(len(a)-len(b), strings.Compare(a, b))
	})
	if !found && at <= maxOmittedFields {
		o.fields = slices.Insert(o.fields, at, field)
		o.fields = o.fields[:min(len(o.fields), maxOmittedFields+1)]
	}
}

func (o *omission) merge(other omission) {
	o.links += other.links
	for _, field := range other.fields {
		o.addField(field)
	}
}

func (o *omission) String() string {
	if len(o.fields) > maxOmittedFields {
		return fmt.Sprintf("%d (in %s and other fields)", o.links, strings.Join(o.fields[:maxOmittedFields], ", "))
	}
	return fmt.Sprintf("%d (in %s)", o.links, strings.Join(o.fields, ", "))
}
