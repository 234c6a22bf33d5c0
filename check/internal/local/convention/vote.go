package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// votes has, for each reading, the distinct files that it has led a link to.
type votes map[ballot]map[reading]map[string]bool

// A ballot is a class of links, and the folder that they vote in.
// For a link that starts with "/", that is the folder which the reading makes its root.
type ballot struct {
	class class
	dir   string
}

func (v votes) add(b ballot, r reading, file string) {
	if v[b] == nil {
		v[b] = map[reading]map[string]bool{}
	}
	if v[b][r] == nil {
		v[b][r] = map[string]bool{}
	}
	v[b][r][file] = true
}

// How many files a reading must find, where fewer might be chance, or a move whose links were not mended.
const (
	leastForUnusual = 2
	leastForByName  = 10
)

// vote counts a link for each reading that leads it to a file. It reports whether the link also works on GitHub.
func (s *survey) vote(l link) (worksInPlace bool) {
	_, err := s.files.Find(l.inPlace())
	if l.isRooted() {
		if mayBeForGitHub := s.isBroad() && document.IsPageSource(l.path); err != nil && !mayBeForGitHub {
			s.voteRooted(l)
		}
		return err == nil
	}
	count := func(c class, r reading) bool {
		file, found := s.present.follow(r, l)
		if found {
			s.votes.add(ballot{c, topFolder(s.dir, l.from)}, r, file)
		}
		return found
	}
	count(l.class(), reading{way: besidePage})
	if count(l.class(), reading{way: besideFile}) || document.IsPageSource(l.path) {
		return err == nil
	}
	if l.isAddress() && !strings.Contains(l.path, "/") {
		count(l.class(), reading{way: byName})
	}
	for _, dir := range s.neighbours {
		if !document.IsReadme(l.from) {
			count(copied, reading{underFolder, climb().FindString(l.path), dir})
		}
	}
	return err == nil
}

var climb = lazyregexp.New(`^(?:\.\./)*`)

// maxBaseDepth is how deep a base such as /docs/v2/ may be.
const maxBaseDepth = 2

func (s *survey) voteRooted(l link) {
	parts := strings.SplitAfterN(strings.TrimSuffix(l.path, "/"), "/", maxBaseDepth+2)
	for _, dir := range tree.FoldersAbove(l.from) {
		for depth := 1; depth < max(len(parts), 2); depth++ {
			r := reading{underFolder, cmp.Or(strings.Join(parts[:depth], ""), "/"), dir}
			// A base for just any folder would explain away that the folder was renamed.
			if r.prefix != "/" && !s.isUsualRoot(dir) {
				break
			}
			if file, found := s.present.follow(r, l); found {
				s.votes.add(ballot{l.class(), dir}, r, file)
			}
		}
	}
}

var usualRoots = strings.Fields("app content contents docs pages posts _posts public routes site source src www")

func (s *survey) isUsualRoot(dir string) bool {
	return dir == s.dir || slices.Contains(usualRoots, path.Base(dir))
}

// adoptedFor returns the readings that the sign or the votes give a link, besides those that need neither.
func (s *survey) adoptedFor(l link) []reading {
	switch {
	case s.isByName():
		return []reading{{way: byName}}
	case s.kind == docsifySign && l.isRooted():
		return []reading{{underFolder, "/", s.dir}}
	case s.kind == docsifySign:
		return []reading{{underFolder, "", s.dir}}
	case l.isRooted():
		return s.adoptedRoot(l)
	}
	return s.adoptedRelative(l)
}

// adoptedRelative returns the readings that find more files than the plainest does.
func (s *survey) adoptedRelative(l link) (adopted []reading) {
	dir := topFolder(s.dir, l.from)
	tally := s.votes[ballot{l.class(), dir}]
	wins := func(w way, least int) bool {
		found := len(tally[reading{way: w}])
		return found >= least && found > len(tally[reading{way: besideFile}])
	}
	if l.class() == relativePage && wins(besidePage, 1) || wins(besidePage, leastForUnusual) {
		adopted = append(adopted, reading{way: besidePage})
	}
	if wins(byName, leastForByName) {
		adopted = append(adopted, reading{way: byName})
	}
	prefix := climb().FindString(l.path)
	return append(adopted, s.votes.winner(copied, []string{dir}, func(r reading, found int) bool {
		return r.prefix == prefix && found >= leastForUnusual
	})...)
}

// adoptedRoot returns the best of the readings whose folder holds the link's file.
func (s *survey) adoptedRoot(l link) []reading {
	return s.votes.winner(l.class(), tree.FoldersAbove(l.from), func(r reading, found int) bool {
		isLikely := r.prefix == "/" && (s.isUsualRoot(r.dir) || s.kind == htmlSign)
		return isLikely || found >= leastForUnusual
	})
}

// winner returns the reading that finds the most files, of those that qualify in any of the folders. There may be none.
func (v votes) winner(c class, dirs []string, qualifies func(r reading, found int) bool) (best []reading) {
	most := 0
	for _, dir := range dirs {
		for r, files := range v[ballot{c, dir}] {
			isBetter := len(files) > most || len(files) == most && compareReadings(r, best[0]) < 0
			if isBetter && qualifies(r, len(files)) {
				best = []reading{r}
				most = len(files)
			}
		}
	}
	return best
}

// compareReadings puts the plainer first.
func compareReadings(a, b reading) int {
	return cmp.Or(cmp.Compare(a.way, b.way), strings.Compare(a.prefix, b.prefix), strings.Compare(a.dir, b.dir))
}
