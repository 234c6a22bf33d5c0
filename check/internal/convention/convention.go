// Package convention learns from a tree's own links how they are meant to be read.
//
// Where links fail by GitHub's rules, each of them votes for the readings that
// would make it hold: "/" is another folder, "x.html" means x.md, and a few more.
// A folder adopts the reading that explains most of its failing links.
//
// The votes are those of a whole top-level folder, whichever of its files are
// being checked, so a file's verdicts do not depend on its company.
package convention

import (
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/fixture"
)

// A Learner reads each folder once, when a link in it first fails. Its zero
// value is ready to use, and it is safe for concurrent use.
type Learner struct {
	// Note, if it is not nil, is told once of each top-level folder that has a convention.
	Note func(message string)

	indexes memo.Map[*tree.Tree, index]
	surveys memo.Map[scope, *survey]
}

// An Outcome is what a folder's convention makes of a link.
type Outcome uint8

// The outcomes.
const (
	InPlace Outcome = iota // GitHub's rules hold for it
	Found                  // it leads to a file
	Missing                // it leads to nothing, by a convention that explains most links like it
	Unknown                // it is an address on a site whose source does not show what is there
)

// An Answer says where a link leads.
type Answer struct {
	Outcome Outcome
	// File is set if the link is Found. Otherwise Root is the folder that "/" means, if that is known.
	File, Root string
	// Rule says how the links like a Missing one are read.
	Rule string
}

// Resolve follows a link that fails by GitHub's rules. written is its decoded path.
func (l *Learner) Resolve(files *tree.Tree, file, written string) Answer {
	s, from := l.siteAround(files, file)
	if s == nil {
		return Answer{}
	}
	to := link{from: from, path: written}
	if target, found := s.find(to); found {
		return Answer{Outcome: Found, File: target}
	}
	rule := s.ruleFor(from, to.class())
	switch {
	case to.namesSource(), rule == nil && !to.isAddress():
		return Answer{}
	case rule == nil:
		return Answer{Outcome: Unknown}
	case rule.leavesOut(to, s.index):
		return Answer{Outcome: Unknown, Root: rule.reading.dir}
	}
	return Answer{Outcome: Missing, Root: rule.reading.dir, Rule: "here " + rule.reading.String()}
}

// IsSite reports whether a file's folder is read by other rules than GitHub's.
func (l *Learner) IsSite(files *tree.Tree, file string) bool {
	s, _ := l.siteAround(files, file)
	return s != nil
}

// siteAround returns no survey for a file that is read in place.
func (l *Learner) siteAround(files *tree.Tree, file string) (*survey, source) {
	within := scopeOf(files, file)
	s := l.surveys.Get(within, func() *survey {
		return newSurvey(within, l.indexes.Get(files, func() index { return newIndex(files) }))
	})
	from, isVoter := s.sources[file]
	if !isVoter || !s.isSite(from) {
		return nil, from
	}
	if l.Note != nil {
		s.announce.Do(func() { l.Note(s.describe()) })
	}
	return s, from
}

// A scope is the files that vote together.
type scope struct {
	files *tree.Tree
	// top is a folder at the top of the tree, or "." for the files beside those.
	top string
	// A built site has many pages, which a link in its source should not have to wait for.
	isHTML    bool
	isFixture bool
}

func scopeOf(files *tree.Tree, file string) scope {
	top, _, isBelow := strings.Cut(file, "/")
	if !isBelow {
		top = "."
	}
	return scope{files, top, document.FormatOf(file) == document.HTML, fixture.Is(file)}
}
