package local

import (
	"bytes"
	"cmp"
	"path/filepath"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/convention"
	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/paths"
)

type originKey struct{ file, root string }

// An origin is what all the links in one file have in common.
type origin struct {
	*Checker
	file tree.Place
	root tree.Place // what "/" means
	// own is where the file can be read again, for links to its own anchors.
	own tree.Place
	// inProject is the file in the tree where a site is looked for: its checkout, or outside any the working folder if that holds it.
	inProject tree.Place

	// page is set if the file is on a site whose generator is known, which note then names.
	page *site.Page
	note string
	// document is set if the file may be on some other site, and returns nil if there is no sign of one.
	// Finding out is costly, so that waits for a link whose verdict depends on it.
	document func() *convention.Document

	// inBrowser is true of a page or a style sheet, which only a browser shows.
	inBrowser       bool
	isTemplate      func() bool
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
	o := &origin{Checker: c, root: placeOf(files, root), inBrowser: remap.IsForBrowsers(file)}
	// Some file systems let the user name an input in the wrong letter case.
	if found, exists := files.FindAnyCase(name); exists {
		name = found.Name
		o.own = files.Place(name)
	} else {
		// The file was read for its links, so it may be read again wherever it really is.
		dir, base := filepath.Split(paths.Real(file))
		o.own = c.trees.At(dir).Place(base)
	}
	o.file = files.Place(name)
	o.isTemplate = sync.OnceValue(func() bool { return isTemplate(o.inProject) })
	o.contributorList = sync.OnceValue(func() lineSpan { return contributorListIn(o.own) })
	o.chooseRules(file)
	return o
}

// chooseRules leaves a file that is on no site with the plain rules.
func (o *origin) chooseRules(file string) {
	project := o.file.Files
	if working := o.trees.At("."); o.gitRoot(project.Root()) == "" && paths.IsWithin(working.Root(), project.Root()) {
		project = working
	}
	name, isInside := project.NameOf(file)
	o.inProject = project.Place(name)
	if !isInside {
		return
	}
	if o.page = o.generators.PageAt(project, name); o.page != nil {
		o.note = o.page.Note()
	} else if !o.opts.Site {
		o.document = sync.OnceValue(func() *convention.Document { return o.conventions.DocumentAt(o.ctx, project, name) })
	}
}

// placeOf returns where a folder is in a tree, or else the top of the folder's own tree.
func placeOf(files, folder *tree.Tree) tree.Place {
	if name, isInside := files.NameOf(folder.Root() + string(filepath.Separator)); isInside {
		return files.Place(name)
	}
	return folder.Place(".")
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
func contributorListIn(file tree.Place) lineSpan {
	text := file.Files.Head(file.Name, tree.MaxPageBytes)
	lineOf := func(mark string) int {
		if before, _, ok := bytes.Cut(text, []byte(mark)); ok {
			return 1 + bytes.Count(before, []byte("\n"))
		}
		return 0
	}
	return lineSpan{lineOf("<!-- ALL-CONTRIBUTORS-LIST:START"), lineOf("<!-- ALL-CONTRIBUTORS-LIST:END")}
}
