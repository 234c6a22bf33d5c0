package local

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

var (
	sourceExtensions = document.PageSourceEndings()
	pageExtensions   = slices.Concat(document.Endings(document.HTML), sourceExtensions)

	// serverIndexes are the names that web servers show for a folder.
	serverIndexes = []string{"index.html", "index.htm", "index.xhtml", "index.shtml", "index.php"}
	// sourceIndexes and readmes are matched in any letter case.
	sourceIndexes = slices.Concat(tree.WithExtensions("index", sourceExtensions...),
		tree.WithExtensions("_index", pageExtensions...))
	readmes = tree.WithExtensions("readme",
		slices.Concat(sourceExtensions, []string{".html", ".htm", ".txt", ""})...)
)

func isIndexFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.Contains(sourceIndexes, base) || slices.Contains(readmes, base)
}

// findSource returns the file that a site would serve at the target's name.
func (t *target) findSource() (tree.Entry, bool) {
	for _, name := range []string{t.name, t.deeper} {
		if name == "" {
			break
		}
		if found, err := t.root.Files.Find(name); err == nil {
			return found, true
		}
		if found, exists := t.pageNamed(strings.TrimSuffix(name, ".html")); exists {
			return found, true
		}
		if path.Base(name) == "index" || path.Base(name) == "index.html" {
			if found, exists := t.firstFile(path.Dir(name), []string{"README.md", "_index.md"}); exists {
				return found, true
			}
		}
	}
	return tree.Entry{}, false
}

// pageNamed returns the page whose name is stem and an extension.
func (t *target) pageNamed(stem string) (tree.Entry, bool) {
	return t.firstFile(path.Dir(stem), tree.WithExtensions(path.Base(stem), pageExtensions...))
}

func (t *target) firstFile(dir string, bases []string) (tree.Entry, bool) {
	for _, base := range bases {
		if found, err := t.root.Files.Find(path.Join(dir, base)); err == nil && !found.IsDir() {
			return found, true
		}
	}
	return tree.Entry{}, false
}

func (t *target) firstFileAnyCase(dir string, bases []string) (tree.Entry, bool) {
	for _, base := range bases {
		if found, exists := t.root.Files.FindAnyCase(path.Join(dir, base)); exists && !found.IsDir() {
			return found, true
		}
	}
	return tree.Entry{}, false
}

// pageOfFolder returns the file that is shown for a folder.
func (t *target) pageOfFolder(dir string) (tree.Entry, bool) {
	if t.inBrowser || t.served {
		if found, exists := t.firstFile(dir, serverIndexes); exists {
			return found, true
		}
	}
	if t.served {
		if found, exists := t.firstFileAnyCase(dir, sourceIndexes); exists {
			return found, true
		}
	}
	found, exists := t.readmeOf(dir)
	// GitHub shows any README, but generators publish only one that they render.
	isShown := !t.needsPage() || document.IsPageSource(found.Name)
	if exists && isShown {
		return found, true
	}
	if t.served && dir != t.root.Name {
		return t.pageNamed(dir)
	}
	return tree.Entry{}, false
}

// readmeOf follows GitHub, which has two more places for the README of a repository's top folder.
func (t *target) readmeOf(dir string) (tree.Entry, bool) {
	if dir == "." && !t.served && !t.inBrowser {
		for _, place := range []string{".github", ".", "docs"} {
			if found, exists := t.firstFileAnyCase(place, readmes); exists {
				return found, true
			}
		}
	}
	return t.firstFileAnyCase(dir, readmes)
}

// needsPage reports whether a folder is dead without an index page.
func (t *target) needsPage() bool { return t.served && t.inBrowser }

func (c *Checker) checkFolder(t *target, dir tree.Entry) site.Result {
	result := site.Reached(dir.Name)
	if !t.needsPage() && t.fragment == "" {
		return result
	}
	shown, hasPage := t.pageOfFolder(dir.Name)
	_, err := t.root.Files.Find(path.Join(dir.Name, serverIndexes[0]))
	switch {
	case hasPage:
		result = c.checkFragment(t, shown)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		result = unreadable(dir.Name, err)
	case t.needsPage():
		return site.For(verdict.MissingPath, "the folder %s has no index page", dir.Name).With(site.Unexplained)
	case address.AnchorName(t.fragment) == "": // A fragment such as #top needs no page.
	case t.inBrowser:
		result = missingAnchor("the folder %s has no index page to hold #%s", dir.Name, t.fragment)
	default:
		result = missingAnchor("the folder %s has no README to hold #%s", dir.Name, t.fragment)
	}
	return site.Result{Verdict: result.Verdict, Target: dir.Name}
}
