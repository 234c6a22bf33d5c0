package convention

import (
	"path"
	"slices"
)

// choiceFor returns the tally whose reading holds for a class of a file's links, or nil.
//
// The widest folder has the best evidence, but a checkout may hold several sites
// and plain documents side by side. So a folder's reading reaches down only into
// those of its folders that have voted for it, or to a file that is plainly a page.
func (s *survey) choiceFor(from source, c class) *tally {
	return s.choices.Get(choiceKey{tallyKey{path.Dir(from.name), c}, from.isPage}, func() (chosen *tally) {
		var inner *tally
		for depth, dir := range s.foldersOf(from) {
			t := s.tallies[tallyKey{dir, c}]
			switch {
			case t == nil || !t.isDecided:
			case chosen != nil:
				if t.reading.way != unexplained && chosen.support[t.reading] != nil || chosen.reading.way == unexplained {
					chosen = t
				}
			case depth == 0, from.isPage, inner != nil && inner.support[t.reading] != nil:
				chosen = t
			}
			inner = t
		}
		return chosen
	})
}

func (s *survey) isSite(from source) bool {
	return slices.ContainsFunc(classes, func(c class) bool { return s.choiceFor(from, c) != nil })
}

// readingsFor returns the readings by which a link counts as found.
func (s *survey) readingsFor(l link) (readings []reading) {
	tried := []class{relative}
	if l.class() != relative {
		tried = []class{l.class(), rootedPage, rootedFile}
	}
	for _, c := range tried {
		if chosen := s.choiceFor(l.from, c); chosen != nil && chosen.reading.way != unexplained {
			readings = append(readings, chosen.reading)
		}
	}
	// On a site, the plainest readings need no votes, unless another has won that rules them out.
	switch {
	case !s.isSite(l.from):
	case l.class() == relative && !s.isHTML && (len(readings) == 0 || readings[0].way != besidePage):
		readings = append(readings, reading{way: besideFile})
	case l.class() != relative && len(readings) == 0:
		for _, dir := range foldersAbove(l.from.name) {
			readings = append(readings, reading{underFolder, "/", dir})
		}
	}
	return readings
}
