package local

import (
	"bytes"
	"cmp"
	"path/filepath"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/paths"
)

// A location is a name in a tree.
type location struct {
	files *tree.Tree
	name  string
}

// locateIn returns where a folder on disk is in a tree.
func locateIn(files *tree.Tree, folder string) (location, bool) {
	name, inside := files.NameOf(folder + string(filepath.Separator))
	return location{files, name}, inside
}

// path returns the location's path on disk.
func (l location) path() string { return filepath.Join(l.files.Root(), filepath.FromSlash(l.name)) }

type originKey struct{ file, root string }

// An origin is what all the links in one file have in common.
type origin struct {
	file location
	root location // what "/" means
	// project is where to look for a site: the file's checkout, or outside any the working folder if that holds it.
	project *tree.Tree
	rules   rules

	// own is the file itself, for links to its own anchors, or else err says why it cannot be had.
	own     tree.Entry
	ownTree *tree.Tree
	err     error

	// inBrowser is true of a page or a style sheet, which only a browser shows.
	inBrowser bool
	// servedAsFolder is true of a page.md, which generators also serve as page/.
	servedAsFolder  bool
	contributorList func() lineSpan
}

func (c *Checker) originOf(link extract.Link) *origin {
	return c.origins.Get(originKey{link.File, link.Root}, func() *origin {
		return c.newOrigin(cmp.Or(link.File, "-"), c.trees.At(cmp.Or(link.Root, ".")))
	})
}

func (c *Checker) newOrigin(file string, root *tree.Tree) *origin {
	files := c.treeAround(file, root)
	name, _ := files.NameOf(file)
	// Some file systems let the user name an input in the wrong letter case.
	if found, exists := files.FindAnyCase(name); exists {
		name = found.Name
	}
	o := &origin{file: location{files, name}, root: location{root, "."}, ownTree: files}
	if found, inside := locateIn(files, root.Root()); inside {
		o.root = found
	}
	o.project = files
	if c.gitRoot(files.Root()) == "" && paths.IsWithin(c.trees.At(".").Root(), files.Root()) {
		o.project = c.trees.At(".")
	}
	o.rules = c.rulesFor(o.project, file)
	o.inBrowser = remap.IsForBrowsers(file)
	o.servedAsFolder = !o.inBrowser && !isIndexFile(name)
	o.own, o.err = files.Find(name)
	if o.err != nil {
		// The file was read for its links, so it may be read again wherever it really is.
		dir, base := filepath.Split(paths.Real(file))
		o.ownTree = c.trees.At(dir)
		o.own, o.err = o.ownTree.Find(base)
	}
	o.contributorList = sync.OnceValue(func() lineSpan { return contributorListIn(o.ownTree, o.own.Name) })
	return o
}

// treeAround returns the tree that a file's relative links may reach. The root
// only says what "/" means, so it does not narrow the file's checkout.
func (c *Checker) treeAround(file string, root *tree.Tree) *tree.Tree {
	_, inRoot := root.NameOf(file)
	top := c.gitRoot(filepath.Dir(file))
	isRootWider := inRoot && !paths.IsWithin(top, root.Root())
	if top != "" && !isRootWider {
		return c.trees.At(top)
	}
	if inRoot {
		return root
	}
	working := c.trees.At(".")
	if _, inside := working.NameOf(file); inside {
		return working
	}
	return c.trees.At(filepath.Dir(file))
}

// gitRoot returns "" outside a checkout.
func (c *Checker) gitRoot(dir string) string {
	return c.gitRoots.Get(dir, func() string {
		top, _ := paths.GitRoot(paths.Real(dir))
		return top
	})
}

// A lineSpan is the lines between two, by their numbers.
type lineSpan struct{ after, before int }

func (s lineSpan) holds(link extract.Link) bool { return s.after < link.Line && link.Line < s.before }

// contributorListIn finds the table that the all-contributors bot keeps in a document.
func contributorListIn(files *tree.Tree, name string) lineSpan {
	const maxBytes = 16 << 20
	text := files.Head(name, maxBytes)
	lineOf := func(mark string) int {
		if before, _, ok := bytes.Cut(text, []byte(mark)); ok {
			return 1 + bytes.Count(before, []byte("\n"))
		}
		return 0
	}
	return lineSpan{lineOf("<!-- ALL-CONTRIBUTORS-LIST:START"), lineOf("<!-- ALL-CONTRIBUTORS-LIST:END")}
}
