package data

import (
	"slices"
	"strings"
)

// A field is what follows from a value's name.
type field struct {
	// name is the keys that lead to the value, joined by dots.
	name   string
	isText bool
	// roles are the facts that a value gives, but for the value itself.
	roles []fact
	traits
}

// maxCachedFields bounds a fieldCache where records use their data as keys.
const maxCachedFields = 1 << 12

// A fieldCache has the fields by their names.
type fieldCache map[string]*field

// fieldNamed notes that the record has a field, and returns it.
func (r *recorder) fieldNamed(name []byte) *field {
	f := r.cache[string(name)]
	if f == nil {
		if len(r.cache) == maxCachedFields {
			clear(r.cache)
		}
		f = r.Fields.classify(string(name))
		r.cache[string(name)] = f
	}
	r.hasFields = r.hasFields || f.name != ""
	r.hasText = r.hasText || f.isText
	return f
}

func (f *Fields) classify(name string) *field {
	f.notePresent(name)
	isInTextField := slices.ContainsFunc(f.names.Text, func(given string) bool { return covers(given, name) })
	result := &field{name: clip(name), isText: f.readsAll() || isInTextField, traits: traitsOf(name)}
	keys := strings.Split(name, ".")
	plain := plainSpelling(name)
	for _, d := range f.describers {
		if d.isNamed && strings.EqualFold(d.name, name) {
			result.roles = append(result.roles, fact{describer: d})
		} else if !d.isNamed && strings.HasSuffix("."+plain, "."+d.name) {
			owner := keys[:len(keys)-1-strings.Count(d.name, ".")]
			result.roles = append(result.roles, fact{describer: d, owner: strings.Join(owner, ".")})
		}
	}
	return result
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// plainSpelling is the same for created_at, createdAt and "Created At".
func plainSpelling(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }

// covers reports whether a field is the outer one, or within an object of that name.
func covers(outer, name string) bool {
	if len(name) > len(outer) && name[len(outer)] == '.' {
		name = name[:len(outer)]
	}
	return strings.EqualFold(outer, name)
}

// maxNameBytes limits a field's name, a record's id and a kept value, which every row repeats.
const maxNameBytes = 1 << 10

func clip[Text string | []byte](name Text) string {
	return strings.ToValidUTF8(string(name[:min(len(name), maxNameBytes)]), "\ufffd")
}
