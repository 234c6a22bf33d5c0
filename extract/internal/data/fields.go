package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// allFields is the name of a text field that stands for every field.
const allFields = "*"

// These keep a message readable where records use their data as keys.
const (
	maxListedFields  = 60
	maxOmittedFields = 6
)

// Names are the fields that a user has named. In each role but Keep, the first that a record has counts.
type Names struct {
	Text, ID, Repo, Date, Keep []string
}

// Fields are the names that a user gave, and a tally of what the records
// turned out to have. They are safe for concurrent use.
type Fields struct {
	names Names
	// given has every name once.
	given      []string
	describers []*describer
	// caches has a fieldCache for each input that is being read, and passes it on to the next.
	caches sync.Pool

	mu sync.Mutex
	// missing are the given names that have yet to turn up. Until they have, present lists the fields that did.
	missing, present []string
	// metadata and repeats count the links that were left out.
	metadata, repeats omission
}

// NewFields returns Fields of which no record has been seen.
func NewFields(names Names) *Fields {
	given := slices.Concat(names.Text, names.ID, names.Repo, names.Date, names.Keep)
	slices.Sort(given)
	given = slices.DeleteFunc(slices.Compact(given), func(name string) bool { return name == allFields })
	f := &Fields{names: names, given: given, missing: slices.Clone(given), describers: describersFor(names)}
	f.caches.New = func() any { return fieldCache{} }
	return f
}

// AreNamed reports whether any field was named.
func (f *Fields) AreNamed() bool { return !f.choosesText() || len(f.given) > 0 }

// choosesText reports whether it is left to linkvet to tell text from metadata.
func (f *Fields) choosesText() bool { return len(f.names.Text) == 0 }

func (f *Fields) readsAll() bool { return f.choosesText() || slices.Contains(f.names.Text, allFields) }

// means returns a test of whether a name that the user gave means the field. An object does not do
// for a role, which needs one value.
func (f *Fields) means(field string) func(given string) bool {
	return func(given string) bool {
		isInTextField := slices.Contains(f.names.Text, given) && covers(given, field)
		return isInTextField || strings.EqualFold(given, field)
	}
}

func (f *Fields) notePresent(field string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.missing) > 0 && field != "" {
		f.missing = slices.DeleteFunc(f.missing, f.means(field))
		f.present = keepFirst(f.present, field, maxListedFields+1, strings.Compare)
	}
}

// Check returns an error if a named field was in no record of the inputs so far.
func (f *Fields) Check() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.missing) == 0 {
		return nil
	}
	hint := "the fields are " + listOf(quoted(f.present), maxListedFields, "more")
	if len(f.present) == 0 {
		hint = "the inputs are empty, or were not read as JSON, CSV, TSV or Parquet"
	}
	return fmt.Errorf("no record has the field %s: %s", strings.Join(quoted(f.missing), " or "), hint)
}

// LeftOut says what has been left out of the records so far, or returns "".
func (f *Fields) LeftOut() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var parts []string
	tell := func(cause string, o omission) {
		if o.links > 0 {
			parts = append(parts, fmt.Sprintf("%s: %d (in %s)", cause, o.links, listOf(o.fields, maxOmittedFields, "other fields")))
		}
	}
	tell("addresses that the exporter made", f.metadata)
	tell("links that repeat another field", f.repeats)
	return strings.Join(parts, "; ")
}

func (f *Fields) addLeftOut(metadata, repeats omission) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.metadata.add(metadata.links, metadata.fields...)
	f.repeats.add(repeats.links, repeats.fields...)
}

// An omission counts the links that were left out for one cause.
type omission struct {
	links int
	// fields has the shortest names of those that the links were in, which are the outermost.
	fields []string
}

func (o *omission) add(links int, fields ...string) {
	if links == 0 {
		return
	}
	o.links += links
	for _, field := range fields {
		o.fields = keepFirst(o.fields, field, maxOmittedFields+1, func(a, b string) int {
			return cmp.Or(len(a)-len(b), strings.Compare(a, b))
		})
	}
}

// keepFirst adds a name to a sorted set of limited size, whose content so does not depend on the order of reading.
func keepFirst(names []string, name string, limit int, compare func(a, b string) int) []string {
	if at, found := slices.BinarySearchFunc(names, name, compare); !found && at < limit {
		names = slices.Insert(names, at, name)
	}
	return names[:min(len(names), limit)]
}

func listOf(names []string, limit int, others string) string {
	if len(names) > limit {
		return strings.Join(names[:limit], ", ") + " and " + others
	}
	return strings.Join(names, ", ")
}

func quoted(names []string) (all []string) {
	for _, name := range names {
		all = append(all, strconv.Quote(name))
	}
	return all
}
