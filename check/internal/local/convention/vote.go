package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
)

// votes has, for each reading, the distinct files that it has led a link to.
type votes map[ballot]map[reading]map[string]bool

// A ballot is a class of links, and the folder that they vote in.
// For a link that starts with "/", that is the folder which the reading makes its root.
type ballot struct {
	class class
	dir   string
}

// winner returns the reading that finds the most files in any of the folders, and of equals the plainest.
func (s *survey) winner(c class, dirs ...string) (best reading, exists bool) {
	most := 0
	for _, dir := range dirs {
		for r, files := range s.votes[ballot{c, dir}] {
			if len(files) == 1 && !s.isUsual(r) {
				continue // Some unusual reading would explain almost any one mistake.
			}
			winsTie := len(files) == most && compareReadings(r, best) < 0
			if len(files) > most || winsTie {
				best = r
				most = len(files)
			}
		}
	}
	return best, most > 0
}

// usualRoots are the folders that a site's "/" often means.
var usualRoots = strings.Fields("app content contents docs pages posts _posts public routes site source src www")

func (s *survey) isUsualRoot(dir string) bool {
	return dir == s.dir || slices.Contains(usualRoots, path.Base(dir))
}

func (s *survey) isUsual(r reading) bool {
	switch {
	case r.way == copiedInto, r.hasBase():
		return false
	case r.way == underFolder:
		return s.isUsualRoot(r.dir) || s.kind == htmlSign
	}
	return true
}

// compareReadings puts the plainer first.
func compareReadings(a, b reading) int {
	return cmp.Or(cmp.Compare(a.way, b.way), strings.Compare(a.prefix, b.prefix), strings.Compare(a.dir, b.dir))
}

// vote counts a link for a reading, if that leads it to a file.
func (s *survey) vote(b ballot, r reading, l link) bool {
	file := s.present.follow(r, l)
	if file == "" {
		return false
	}
	if s.votes[b] == nil {
		s.votes[b] = map[reading]map[string]bool{}
	}
	if s.votes[b][r] == nil {
		s.votes[b][r] = map[string]bool{}
	}
	s.votes[b][r][file] = true
	return true
}

func (s *survey) voteRelative(l link) {
	dir := topFolder(s.dir, l.from)
	isBesideFile := s.vote(ballot{l.class(), dir}, reading{way: besideFile}, l)
	s.vote(ballot{l.class(), dir}, reading{way: belowAddress}, l)
	s.vote(ballot{l.class(), dir}, reading{way: besideAddress}, l)
	isForGitHub := document.IsReadme(l.from) || path.Dir(l.from) == "."
	if !isBesideFile && !isForGitHub {
		for _, content := range s.neighbours {
			if s.vote(ballot{class{isCopied: true}, dir}, reading{way: copiedInto, dir: content}, l) {
				s.climbsInSite[climb().FindString(l.path)] = true
			}
		}
	}
}

// maxBaseDepth is how deep a base such as /docs/v2/ may be.
const maxBaseDepth = 2

func (s *survey) voteRooted(l link) {
	// A path to a document that only a broad sign covers may have been written for GitHub, before a move.
	if s.isBroad() && document.IsPageSource(l.path) && !s.isSurelyOnSite(l.from) {
		return
	}
	parts := strings.SplitAfter(strings.Trim(l.path, "/"), "/")
	for _, dir := range tree.FoldersAbove(l.from) {
		deepest := 0
		if s.isUsualRoot(dir) { // A base for just any folder would explain away that the folder was renamed.
			deepest = min(maxBaseDepth, len(parts)-1)
		}
		for depth := range deepest + 1 {
			s.vote(ballot{l.class(), dir}, reading{underFolder, "/" + strings.Join(parts[:depth], ""), dir}, l)
		}
	}
}

// adoptedFor returns the readings that the sign or the votes give a link, besides those that need neither.
func (s *survey) adoptedFor(l link) (adopted []reading) {
	switch {
	case s.isByName():
		return []reading{{way: byName}}
	case s.kind == docsifySign && l.isRooted():
		return []reading{{underFolder, "/", s.dir}}
	case s.kind == docsifySign:
		return []reading{{underFolder, "", s.dir}}
	case l.isRooted():
		if root, exists := s.winner(l.class(), tree.FoldersAbove(l.from)...); exists {
			return []reading{root}
		}
		return nil
	}
	dir := topFolder(s.dir, l.from)
	if start, exists := s.winner(l.class(), dir); exists && start.way != besideFile {
		adopted = append(adopted, start)
	}
	if site, exists := s.winner(class{isCopied: true}, dir); exists {
		adopted = append(adopted, site)
	}
	return adopted
}
