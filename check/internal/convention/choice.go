package convention

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/internal/document"
)

// choicesFor returns the tallies whose readings hold for a class of a file's links, the widest first.
//
// A checkout may hold several sites and plain documents side by side. So a
// folder's reading reaches down only into those of its folders that have voted
// for it, or to a file that is plainly a page.
func (s *survey) choicesFor(from source, c class) (chosen []*tally) {
	var inner *tally
	for depth, dir := range s.foldersOf(from) {
		t := s.tallies[tallyKey{dir, c}]
		hasVoted := t != nil && (depth == 0 || inner != nil && inner.support[t.reading] != nil)
		if t != nil && t.isDecided && (from.isPage || hasVoted && !s.isBesideSite(from, t, c)) {
			// What one stray link has voted for does not stand beside the rule of its site.
			chosen = slices.DeleteFunc(chosen, func(narrow *tally) bool {
				return t.isExplained() && c == relative && narrow.support[narrow.reading].links < leastLinks
			})
			chosen = slices.Insert(chosen, 0, t)
		}
		inner = t
	}
	return chosen
}

// isBesideSite reports whether a file is outside the folder that a reading serves, while all its votes come from inside.
func (s *survey) isBesideSite(from source, t *tally, c class) bool {
	site := s.tallies[tallyKey{t.reading.dir, c}]
	if site == nil || tree.Holds(site.dir, from.name) || site.support[t.reading] == nil {
		return false
	}
	return site.support[t.reading].links == t.support[t.reading].links
}

// ruleFor returns the widest choice that explains a file's links, or nil.
func (s *survey) ruleFor(from source, c class) *tally {
	chosen := s.choicesFor(from, c)
	if i := slices.IndexFunc(chosen, (*tally).isExplained); i >= 0 {
		return chosen[i]
	}
	return nil
}

func (s *survey) isSite(from source) bool {
	return slices.ContainsFunc(classes, func(c class) bool { return s.choicesFor(from, c) != nil })
}

// find follows a link in a file of a site by the readings that hold there.
func (s *survey) find(l link) (file string, found bool) {
	for _, r := range s.readingsFor(l) {
		if file, found = s.index.follow(r, l); found {
			return file, true
		}
	}
	// Where the page's own address is known, a relative link can reach the static files.
	if rule := s.ruleFor(l.from, rootedPage); rule != nil && l.class() == relative && document.IsAsset(l.path) {
		if below, ok := strings.CutPrefix(path.Dir(l.from.name)+"/", rule.reading.dir+"/"); ok {
			return s.find(link{l.from, path.Join(rule.reading.prefix, below, l.path)})
		}
	}
	return "", false
}

func (s *survey) readingsFor(l link) (readings []reading) {
	adopted := func(c class) {
		for _, t := range s.choicesFor(l.from, c) {
			if t.isExplained() {
				readings = append(readings, t.reading)
			}
		}
	}
	if l.class() == relative {
		adopted(relative)
		// The plainest reading needs no votes, unless one has won that rules it out.
		if len(readings) == 0 || readings[0].way != besidePage {
			readings = slices.Insert(readings, 0, reading{way: besideFile})
		}
		return readings
	}
	adopted(rootedPage)
	adopted(rootedFile)
	var own, others []reading // A translation's own pages come before those of another language.
	for _, r := range readings {
		if tree.Holds(r.dir, l.from.name) {
			own = append(own, r)
		} else {
			others = append(others, r)
		}
	}
	if own == nil || s.ruleFor(l.from, l.class()) == nil {
		own = append(own, rootsAbove(l.from)...)
	}
	return append(own, others...)
}
