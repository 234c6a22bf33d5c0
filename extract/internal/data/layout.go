package data

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a field says about the object that holds it.
type role uint8

const (
	roleID role = iota
	// roleRepo is a repository in a field that the user named, and roleOwnRepo one in a field that was recognised.
	roleRepo
	roleOwnRepo
	// roleThread is an address that gives the repository if it is that of a thread.
	roleThread
	roleDate
	roleKept
)

// A describer is the name of a field that has a role.
type describer struct {
	name string
	role role
	// isNamed means that the user gave the name, as a whole path from the top of a record. Any other
	// describer matches at any depth, and in any spelling such as created_at or createdAt.
	isNamed bool
}

// recognised has the usual names for each role, the best first.
var recognised = []struct {
	role  role
	names string
}{
	{roleID, "id sha oid number"},
	{roleOwnRepo, `repo repository reponame repourl repositoryurl repo.url repo.fullname repo.name
		repository.url repository.fullname repository.namewithowner meta.repo metadata.repo`},
	{roleThread, strings.Join(ownAddressKeys, " ")},
	{roleDate, `createdat submittedat author.date authoreddate created createdutc creationdate creationtime
		publishedat published date timestamp`},
}

// describersFor returns the describers in the order in which they count. A role that the user has
// named a field for is not looked for elsewhere.
func describersFor(names Names) (all []describer) {
	named := [...][]string{roleID: names.ID, roleRepo: names.Repo, roleDate: names.Date, roleKept: names.Keep}
	for which, list := range named {
		for _, name := range list {
			all = append(all, describer{name: name, role: role(which), isNamed: true})
		}
	}
	named[roleOwnRepo] = names.Repo
	named[roleThread] = names.Repo
	for _, usual := range recognised {
		if len(named[usual.role]) > 0 {
			continue
		}
		for name := range strings.FieldsSeq(usual.names) {
			all = append(all, describer{name: name, role: usual.role})
		}
	}
	return all
}

// A field is what follows from a value's name.
type field struct {
	// name is the keys that lead to the value, joined by dots.
	name   string
	isText bool
	roles  []fieldRole
	traits
}

// A fieldRole is a describer that a field matches.
type fieldRole struct {
	describer int // index in Fields.describers
	// owner names the object that is described, as "commit" is by "commit.author.date". It is empty for the record.
	owner string
}

func (f *field) isWanted() bool { return f.isText || len(f.roles) > 0 }

// maxCachedFields bounds a layout where records use their data as keys.
const maxCachedFields = 1 << 12

// A layout caches the fields by their names.
type layout struct {
	fields *Fields
	known  map[string]*field
}

func (l *layout) field(name []byte) *field {
	if f := l.known[string(name)]; f != nil {
		return f
	}
	if len(l.known) == maxCachedFields {
		clear(l.known)
	}
	f := l.fields.classify(string(name))
	l.known[string(name)] = f
	return f
}

func (f *Fields) classify(name string) *field {
	result := &field{name: clip([]byte(name)), isText: f.isText(name), traits: traitsOf(name)}
	if !f.choosesText() { // Nothing in a field that was named is metadata.
		result.isAddress = false
		result.isPicture = false
		result.isMachineMade = false
	}
	keys := strings.Split(name, ".")
	for i, d := range f.describers {
		if d.isNamed {
			if strings.EqualFold(d.name, name) {
				result.roles = append(result.roles, fieldRole{describer: i})
			}
			continue
		}
		outer := len(keys) - 1 - strings.Count(d.name, ".")
		if outer >= 0 && isSpelling(strings.Join(keys[outer:], "."), d.name) {
			result.roles = append(result.roles, fieldRole{describer: i, owner: strings.Join(keys[:outer], ".")})
		}
	}
	return result
}

// isSpelling reports whether a name is the plain one, but for its letter case and word separators.
func isSpelling(name, plain string) bool {
	for _, r := range name {
		switch {
		case r == '_' || r == '-' || r == ' ':
		case plain == "" || unicode.ToLower(r) != rune(plain[0]):
			return false
		default:
			plain = plain[1:]
		}
	}
	return plain == ""
}

// choosesText reports whether it is left to linkvet to tell text from metadata.
func (f *Fields) choosesText() bool { return len(f.names.Text) == 0 }

func (f *Fields) readsAll() bool { return f.choosesText() || slices.Contains(f.names.Text, AllFields) }

func (f *Fields) isText(name string) bool {
	return f.readsAll() || slices.ContainsFunc(f.names.Text, func(given string) bool { return covers(given, name) })
}

// isMeantBy reports whether a name that the user gave means the field. An object does not do for a
// role, which needs one value.
func (f *Fields) isMeantBy(given, name string) bool {
	isInTextField := slices.Contains(f.names.Text, given) && covers(given, name)
	return isInTextField || strings.EqualFold(given, name)
}

// covers reports whether a field is the outer one, or within an object of that name.
func covers(outer, name string) bool {
	if len(name) > len(outer) && name[len(outer)] == '.' {
		name = name[:len(outer)]
	}
	return strings.EqualFold(outer, name)
}
