package data

import (
	"slices"
	"strings"
)

// A role is what a field says about its record.
type role uint8

const (
	roleID role = iota
	roleRepo
	// roleOwnRepo is a repository in a field that was recognised, and roleThread the address of the record's thread.
	roleOwnRepo
	roleThread
	roleDate
	roleKept
)

// A name picks out a field, in whatever letter case unless that would be ambiguous.
type name struct {
	text    string
	isExact bool
}

func (n name) is(field []byte) bool {
	return len(field) == len(n.text) && (string(field) == n.text || !n.isExact && strings.EqualFold(string(field), n.text))
}

// covers is also true of the fields within an object of that name.
func (n name) covers(field []byte) bool {
	return n.is(field) || len(field) > len(n.text) && field[len(n.text)] == '.' && n.is(field[:len(n.text)])
}

// A describer is a field that has a role.
type describer struct {
	name
	role role
	// inEveryPart means that each part of a GitHub record, such as a comment, may have its own.
	inEveryPart bool
}

func describersOf(which role, names ...string) (all []describer) {
	for _, text := range names {
		all = append(all, describer{name: name{text: text}, role: which})
	}
	return all
}

func (d describer) matches(field []byte) bool {
	if d.inEveryPart {
		field = withinPart(field)
	}
	return d.is(field)
}

// commonDescribers give any record its repository.
var commonDescribers = slices.Concat(
	describersOf(roleOwnRepo, "repo", "repository", "repo_name", "repo_url", "repository_url"),
	describersOf(roleThread, "url", "html_url", "issue_url"),
)

// A layout says what the fields of one input's records are for.
type layout struct {
	// text has the fields that the user wants read. With none, that is all of them, or what people wrote on GitHub.
	text     []name
	isGitHub bool
	readsAll bool
	// describers are in the order in which they count.
	describers []describer
}

// layoutFor goes by the first record, except where the user has named fields.
func (f *Fields) layoutFor(first sample) layout {
	l := layout{isGitHub: first.isGitHubs()}
	l.readsAll = slices.Contains(f.names.Text, AllFields) || len(f.names.Text) == 0 && !l.isGitHub
	for _, given := range f.names.Text {
		l.text = append(l.text, first.nameFor(given))
	}
	named := [...][]string{roleID: f.names.ID, roleRepo: f.names.Repo, roleDate: f.names.Date, roleKept: f.names.Keep}
	for which, names := range named {
		for _, given := range names {
			l.describers = append(l.describers, describer{name: first.nameFor(given), role: role(which)})
		}
	}
	recognised := commonDescribers
	if l.isGitHub {
		recognised = gitHubDescribers
	}
	for _, d := range recognised {
		isNamed := len(named[d.role]) > 0 || (d.role == roleOwnRepo || d.role == roleThread) && len(f.names.Repo) > 0
		// One object may hold a whole dump, whose links must not wait for a field that never comes.
		if !isNamed && (!first.isCut || first.has(d)) {
			l.describers = append(l.describers, d)
		}
	}
	return l
}

// isText reports whether to scan a field.
func (l *layout) isText(field []byte) bool {
	return l.readsAll || l.isNamedText(field) || len(l.text) == 0 && (isWritten(field) || isScrapedComment(field))
}

func (l *layout) isNamedText(field []byte) bool {
	return slices.ContainsFunc(l.text, func(n name) bool { return n.covers(field) })
}

func (l *layout) hasRole(field []byte) bool {
	return slices.ContainsFunc(l.describers, func(d describer) bool { return d.matches(field) })
}

// isMeantBy reports whether a name that the user gave means the field. An object does not do for a
// role, which needs one value.
func (l *layout) isMeantBy(given string, field []byte) bool {
	return slices.ContainsFunc(l.text, func(n name) bool { return n.text == given && n.covers(field) }) ||
		slices.ContainsFunc(l.describers, func(d describer) bool { return d.text == given && d.is(field) })
}
