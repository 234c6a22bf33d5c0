package convention

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// A scope is the files that share a sign, and so vote together.
type scope struct {
	files *tree.Tree
	sign
}

// A survey is what the links in a scope show of how they are read.
type survey struct {
	scope
	learner *Learner
	present *index
	// past also has the files that git has removed.
	past func() *index
	// neighbours are the content folders of the known sites nearby.
	neighbours []string
	// climbsInSite are the starts, such as "../", of the links that lead to a file in one of those.
	climbsInSite map[string]bool
	votes        votes
	// siteFolders hold a link that only a site's reading can follow, or are what its "/" means.
	siteFolders map[string]bool
	// used counts such links by their readings.
	used        map[reading]int
	frontMatter memo.Map[string, bool]
}

func (l *Learner) newSurvey(ctx context.Context, within scope) *survey {
	s := &survey{
		scope:        within,
		learner:      l,
		present:      newIndex(within.files, within.sign),
		past:         sync.OnceValue(func() *index { return newIndex(within.files.WithRemoved(), within.sign) }),
		neighbours:   l.Known.ContentNear(within.files, within.dir),
		votes:        votes{},
		climbsInSite: map[string]bool{"": true},
		siteFolders:  map[string]bool{},
		used:         map[reading]int{},
	}
	if within.isByName() {
		s.used[reading{way: byName}]++
		return s // The sign says it all.
	}
	s.learnFrom(ctx, s.links(ctx))
	return s
}

func (s *survey) learnFrom(ctx context.Context, links []link) {
	var notForGitHub []link
	for _, l := range links {
		if ctx.Err() != nil {
			return
		}
		worksOnGitHub := s.files.Has(l.inPlace())
		if !worksOnGitHub {
			notForGitHub = append(notForGitHub, l)
		}
		if !l.isRooted() {
			s.voteRelative(l)
		} else if !worksOnGitHub {
			s.voteRooted(l)
		}
	}
	for _, l := range notForGitHub {
		if ctx.Err() != nil {
			return
		}
		s.confirm(l)
	}
}

// links returns the local ones in the files of the scope.
func (s *survey) links(ctx context.Context) (links []link) {
	top := s.files.FromWorkingFolder()
	var inputs []string
	names := map[string]string{}
	for entry := range s.present.all() {
		file := entry.Name
		isKnown := slices.ContainsFunc(s.neighbours, func(dir string) bool { return tree.Holds(dir, file) })
		if !isKnown && s.learner.signOf(s.files, file) == s.sign {
			input := path.Join(top, file)
			inputs = append(inputs, input)
			names[input] = file
		}
	}
	if len(inputs) == 0 {
		return nil
	}
	opts := extract.Options{ExcludePaths: s.learner.ExcludePaths, ForceExclude: true}
	for found, err := range extract.Files(ctx, inputs, opts) {
		// Whoever checks a file reports that it cannot be read.
		if err != nil || found.Kind != extract.KindLocal || found.Place != extract.InBody || found.Flaw != extract.NoFlaw {
			continue
		}
		written, _ := address.PathAndFragment(found.URL)
		next := link{names[found.File], written}
		// A browser follows a relative link as it stands.
		isLeftToBrowser := s.kind == htmlSign && !next.isRooted()
		if written != "" && !isLeftToBrowser && !address.IsGeneratorSyntax(written) {
			links = append(links, next)
		}
	}
	return links
}

// confirm takes a link that GitHub cannot follow, and the site can, as evidence that its file is on the site.
func (s *survey) confirm(l link) {
	file, r := s.present.find(l, s.readingsFor(l))
	if file == "" {
		return
	}
	s.used[r]++
	// A link that names its file or folder in full may have worked on GitHub until that was moved.
	namesInFull := path.Base(file) == path.Base(l.path) || document.IsReadme(file)
	if namesInFull && s.isBroad() {
		return
	}
	s.siteFolders[path.Dir(l.from)] = true
	if l.isRooted() && tree.Holds(r.dir, l.from) {
		s.siteFolders[r.dir] = true
	}
}

// isSurelyOnSite reports whether a file is on the site, whatever its links are.
func (s *survey) isSurelyOnSite(file string) bool {
	if s.kind == generatorSign {
		return s.hasFrontMatter(file)
	}
	return s.isByName() || s.kind == docsifySign
}

// mayHaveAddresses reports whether a file's link that looks like an address is not proven dead by GitHub's rules.
func (s *survey) mayHaveAddresses(file string) bool {
	if s.kind == htmlSign {
		// With a home page at the top of the tree, that is what "/" means.
		return s.dir != "." && !s.files.IsFile("index.html")
	}
	return s.kind == frontMatterSign && s.hasFrontMatter(file)
}

func (s *survey) hasFrontMatter(file string) bool {
	return s.frontMatter.Get(file, func() bool {
		isDocument, _ := pageSigns(s.files, file)
		return isDocument
	})
}

// isShownToHold reports whether the links show a file to be on the site.
// The top of a tree holds much else, so what is known of it says nothing of its folders.
func (s *survey) isShownToHold(file string) bool {
	return slices.ContainsFunc(tree.FoldersAbove(file), func(dir string) bool {
		isAboveFolder := dir == "." && path.Dir(file) != "."
		return s.siteFolders[dir] && !isAboveFolder
	})
}

// readingsFor returns those that hold for a link, the likeliest first.
func (s *survey) readingsFor(l link) []reading {
	adopted := s.adoptedFor(l)
	if l.isRooted() && s.kind == neighbourSign {
		return nil
	}
	if l.isRooted() {
		readings := slices.Concat(adopted, servedAbove(l.from, "/"), []reading{{way: byFrontMatter}})
		for _, r := range s.adoptedFor(link{l.from, "/"}) {
			if r.hasBase() { // The site's assets are under its base too.
				readings = slices.Concat(readings, []reading{r}, servedAbove(l.from, r.prefix))
			}
		}
		return readings
	}
	readings := adopted
	if !slices.Contains(adopted, reading{way: belowAddress}) {
		readings = slices.Insert(readings, 0, reading{way: besideFile})
	}
	if document.IsAsset(l.path) {
		readings = append(readings, s.staticBeside(l.from)...)
	}
	return readings
}

// staticBeside returns the readings by which a relative link in a page reaches the static files that are served with it.
func (s *survey) staticBeside(page string) (readings []reading) {
	for _, root := range s.adoptedFor(link{page, "/"}) {
		if below, ok := tree.Within(root.dir, page); ok && root.way == underFolder {
			for _, served := range servedAbove(page, "") {
				readings = append(readings, reading{underFolder, "", path.Join(served.dir, path.Dir(below))})
			}
		}
	}
	return readings
}

// describe names the sign, and the reading that most links need.
func (s *survey) describe() string {
	message := fmt.Sprintf("links in %s/ are written for a site, as %s shows", s.dir, s.evidence)
	if len(s.used) == 0 {
		return message
	}
	return message + ": " + slices.MinFunc(slices.Collect(maps.Keys(s.used)), func(a, b reading) int {
		return cmp.Or(s.used[b]-s.used[a], strings.Compare(a.String(), b.String()))
	}).String()
}
