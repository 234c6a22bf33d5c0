package convention

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// A survey is the votes of all the files in a scope.
type survey struct {
	scope
	index    index
	sources  map[string]source
	tallies  map[tallyKey]*tally
	announce sync.Once
}

type tallyKey struct {
	dir   string
	class class
}

func newSurvey(within scope, x index) *survey {
	s := &survey{scope: within, index: x, sources: map[string]source{}, tallies: map[tallyKey]*tally{}}
	skips := func(dir tree.Entry) bool { return s.top == "." || isOutOfSight(s.files, dir.Name) }
	for file := range s.files.Files(s.top, skips) {
		// The README at the top is shown by GitHub, whatever else is made of it.
		isFrontPage := s.top == "." && document.IsReadme(file.Name)
		if (s.isHTML || document.IsPageSource(file.Name)) && !isFrontPage && scopeOf(s.files, file.Name) == within {
			s.read(file.Name)
		}
	}
	for _, t := range s.tallies {
		t.decide(x)
	}
	return s
}

const maxSourceBytes = 16 << 20

// pageSetting matches what only a site's front matter says. GitHub's templates and agents' skills have a name.
var pageSetting = lazyregexp.New(`(?m)^["']?(?:title|layout|slug|permalink|date|id)["']? *[:=]`)

func (s *survey) read(name string) {
	text, err := s.files.ReadFile(name, maxSourceBytes)
	if err != nil {
		return // Whoever checks the file reports that.
	}
	text = textio.Decode(text)
	from := source{
		name:   name,
		isPage: s.isHTML && s.top != "." || pageSetting().Match(text[:document.FrontMatterOf(text).End]),
		inVault: slices.ContainsFunc(tree.FoldersAbove(name), func(dir string) bool {
			return s.files.IsDir(path.Join(dir, ".obsidian"))
		}),
	}
	s.sources[name] = from
	seen := map[string]bool{}
	for found, err := range extract.Read(bytes.NewReader(text), name, extract.Options{}) {
		if err != nil || found.Kind != extract.KindLocal || found.Place != extract.InBody || seen[found.URL] {
			continue
		}
		seen[found.URL] = true
		written, _ := address.CutPath(found.URL)
		if written != "" && found.Flaw == extract.NoFlaw && !address.IsGeneratorSyntax(written) {
			s.count(link{from, address.Unescape(written)})
		}
	}
}

func (s *survey) count(l link) {
	name := l.path
	if l.class() == relative {
		name = path.Join(path.Dir(l.from.name), name)
	}
	target, err := s.files.Find(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		votes := s.votesOf(l)
		for _, t := range s.talliesOf(l) {
			t.add(l, votes)
		}
	case err != nil:
	case l.class() == relative && l.namesSource(), l.class() != relative && target.Name != "." && !target.IsDir():
		// An image beside its page holds on a site too, so it shows nothing.
		for _, t := range s.talliesOf(l) {
			t.inPlace++
		}
	}
}

func (s *survey) votesOf(l link) map[reading]weight {
	votes := map[reading]weight{}
	if s.isHTML && l.class() == relative {
		return votes // A browser reads it, as it stands.
	}
	for _, r := range s.index.candidates(l) {
		file, found := s.index.follow(r, l)
		if !found {
			continue
		}
		if w := r.weigh(l, file); w != none {
			votes[r] = w
		}
	}
	// A relative link with no extension may as well be to a folder that has gone.
	if l.isAddress() && (l.class() != relative || l.from.isPage || path.Ext(l.path) == ".html") {
		votes[reading{way: unexplained}] = strong
	} else if l.isAddress() {
		votes[reading{way: unexplained}] = weak
	}
	return votes
}

// talliesOf returns those of the folders that hold a link's file.
func (s *survey) talliesOf(l link) (tallies []*tally) {
	for _, dir := range s.foldersOf(l.from) {
		key := tallyKey{dir, l.class()}
		if s.tallies[key] == nil {
			s.tallies[key] = &tally{dir: dir, support: map[reading]*support{}, sections: map[string][]link{}}
		}
		tallies = append(tallies, s.tallies[key])
	}
	return tallies
}

// foldersOf returns the folders that hold a file, from the nearest to the scope's top.
func (s *survey) foldersOf(from source) []string {
	dirs := tree.FoldersAbove(from.name)
	return dirs[:slices.Index(dirs, s.top)+1]
}

// describe names the reading that has the most votes in each class.
func (s *survey) describe() string {
	var rules []string
	tallies := slices.SortedFunc(maps.Keys(s.tallies), func(a, b tallyKey) int {
		return cmp.Or(cmp.Compare(a.class, b.class), s.tallies[b].failing-s.tallies[a].failing, cmp.Compare(a.dir, b.dir))
	})
	tallies = slices.DeleteFunc(tallies, func(key tallyKey) bool { return !s.tallies[key].isExplained() })
	for _, key := range slices.CompactFunc(tallies, func(a, b tallyKey) bool { return a.class == b.class }) {
		rules = append(rules, s.tallies[key].reading.String())
	}
	return fmt.Sprintf("links in %s/ are written for a site, and not for GitHub: %s",
		s.top, cmp.Or(strings.Join(slices.Compact(rules), "; "), "only a build can tell where they lead"))
}
