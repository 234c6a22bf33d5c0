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
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/fixture"
)

// A Learner reads each folder once, when a link in it first fails. Its zero
// value is ready to use, and it is safe for concurrent use.
type Learner struct {
	// Note, if it is not nil, is told once of each convention that decides a link.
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
	// File is set if the link is Found, and Root is the folder that "/" means, if that is known.
	File, Root string
	// Rule says how the links like a Missing one are read.
	Rule string
}

// Resolve follows a link that fails by GitHub's rules. written is its decoded path.
func (l *Learner) Resolve(files *tree.Tree, file, written string) Answer {
	s := l.surveyAround(files, file)
	from, isVoter := s.sources[file]
	if !isVoter {
		return Answer{}
	}
	to := link{from: from, path: written}
	chosen := s.choiceFor(from, to.class())
	if chosen != nil {
		chosen.announce.Do(func() { l.announce(chosen) })
	}
	for _, r := range s.readingsFor(to) {
		if target, found := s.index.follow(r, to); found {
			return Answer{Outcome: Found, File: target, Root: r.dir}
		}
	}
	switch {
	case to.namesSource():
		return Answer{}
	case chosen != nil && chosen.reading.way != unexplained && !chosen.leavesOut(to, s.index):
		return Answer{Outcome: Missing, Root: chosen.reading.dir, Rule: "here " + chosen.reading.String()}
	case chosen != nil && (to.isAddress() || chosen.reading.way != unexplained), to.isAddress() && s.isSite(from):
		return Answer{Outcome: Unknown}
	}
	return Answer{}
}

// IsSite reports whether a file's folder is read by other rules than GitHub's.
func (l *Learner) IsSite(files *tree.Tree, file string) bool {
	s := l.surveyAround(files, file)
	from, isVoter := s.sources[file]
	return isVoter && s.isSite(from)
}

func (l *Learner) surveyAround(files *tree.Tree, file string) *survey {
	within := scopeOf(files, file)
	return l.surveys.Get(within, func() *survey {
		return newSurvey(within, l.indexes.Get(files, func() index { return newIndex(files) }))
	})
}

func (l *Learner) announce(t *tally) {
	if l.Note != nil {
		l.Note(fmt.Sprintf("%s/ is not read as on GitHub: %s", t.dir, t.describe()))
	}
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

// isWithin reports whether a name is that of a folder or of something below it.
func isWithin(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

// foldersAbove returns the folders that hold a file, from the nearest to the top of the tree.
func foldersAbove(file string) (dirs []string) {
	for file != "." {
		file = path.Dir(file)
		dirs = append(dirs, file)
	}
	return dirs
}
