package local

import (
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// checkMapped checks a link in the folder that its address stands for.
func (c *Checker) checkMapped(link extract.Link, to remap.Destination, redirects int) verdict.Verdict {
	if to.Folder == "" {
		return notOnDisk
	}
	written, fragment := address.PathAndFragment(to.Address)
	t := target{link: link, root: c.locate(to.Folder), fragment: fragment, redirects: redirects}
	if tree.LeavesRoot(path.Clean(written)) {
		return outsideRoot
	}
	t.name = path.Join(t.root.name, written)
	if to.View == remap.Served {
		t.served = true
		t.inBrowser = true
		t.endsInSlash = strings.HasSuffix(written, "/")
		return c.checkTarget(&t).Verdict
	}

	var v verdict.Verdict
	switch {
	case to.View == remap.RawOnGitHub && t.root.files.IsDir(t.name):
		v = verdict.For(verdict.MissingPath, fmt.Sprintf("%s is a folder, which has no raw form", t.name))
	case to.View == remap.RawOnGitHub:
		t.fragment = ""
		fallthrough
	default:
		v = c.checkTarget(&t).Verdict
	}
	v.Repo = to.Repo
	if v.Status == verdict.Broken {
		v.Detail = "in the working tree, " + v.Detail
	}
	return v
}

// fromSourceHome returns a link from the home page of a served folder to a
// destination in it, if that page is a generator's source such as index.md.
func (c *Checker) fromSourceHome(to remap.Destination) (extract.Link, bool) {
	if to.View != remap.Served {
		return extract.Link{}, false
	}
	file := c.sourceHomes.Get(to.Folder, func() string {
		t := target{root: c.locate(to.Folder), served: true, inBrowser: true}
		if home, exists := t.pageOfFolder(t.root.name); exists && document.IsPageSource(home.Name) {
			return location{t.root.files, home.Name}.path()
		}
		return ""
	})
	link := extract.NewLink(to.Address)
	link.File = file
	link.Root = to.Folder
	return link, file != ""
}

// locate returns a folder within its checkout, so that symbolic links may lead anywhere in that.
func (c *Checker) locate(folder string) location {
	if top := c.gitRoot(folder); top != "" {
		if found, inside := locateIn(c.trees.At(top), folder); inside {
			return found
		}
	}
	return location{c.trees.At(folder), "."}
}
