package local

import (
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// checkMapped checks a link in the folder that its address stands for.
func (c *Checker) checkMapped(link extract.Link, to remap.Destination, redirects int) site.Result {
	if to.Folder == "" {
		return notOnDisk
	}
	written, fragment := address.PathAndFragment(to.Address)
	if tree.LeavesRoot(path.Clean(written)) {
		return outsideRoot
	}
	t := c.targetIn(to, written)
	t.link = link
	t.redirects = redirects
	if to.View != remap.RawOnGitHub {
		t.fragment = fragment
	}
	result := c.checkTarget(t)
	if to.View == remap.RawOnGitHub && t.root.Files.IsDir(t.name) {
		result = site.For(verdict.MissingPath, "%s is a folder, which has no raw form", t.name)
	}
	result.Repo = to.Repo
	if result.Status == verdict.Broken && !t.served {
		result.Detail = "in the working tree, " + result.Detail
	}
	return site.Result{Verdict: result.Verdict}
}

// targetIn finds a destination's folder within its checkout, so that symbolic links may lead anywhere in that.
func (c *Checker) targetIn(to remap.Destination, written string) *target {
	root := c.trees.At(to.Folder).Place(".")
	if top := c.gitRoot(to.Folder); top != "" {
		root = placeOf(c.trees.At(top), root.Files)
	}
	isServed := to.View == remap.Served
	return &target{
		root: root, name: path.Join(root.Name, written), endsInSlash: strings.HasSuffix(written, "/"),
		served: isServed, inBrowser: isServed,
	}
}

// fromSourceHome returns a link from the home page of a served folder to a
// destination in it, if that page is a generator's source such as index.md.
func (c *Checker) fromSourceHome(to remap.Destination) (extract.Link, bool) {
	if to.View != remap.Served {
		return extract.Link{}, false
	}
	file := c.sourceHomes.Get(to.Folder, func() string {
		t := c.targetIn(to, ".")
		if home, exists := t.pageOfFolder(t.root.Name); exists && document.IsPageSource(home.Name) {
			return t.root.Files.Place(home.Name).Path()
		}
		return ""
	})
	link := extract.NewLink(to.Address)
	link.File = file
	link.Root = to.Folder
	return link, file != ""
}
