// Package local checks links to files on disk, the same on every system.
//
// A link in a document follows GitHub's rules, and one in an HTML page or a
// style sheet follows a browser's. Nothing is opened outside the link's root
// and the checkout that holds the link's file.
package local

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/redirect"
	"github.com/linkvet/linkvet/check/internal/remap"
	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// A Checker reads each folder and each file once. Its zero value is ready to
// use, and it is safe for concurrent use.
type Checker struct {
	// Site also accepts the addresses that site generators serve a file at.
	Site bool
	// Trees is the view of the disk, which other checkers may share.
	Trees tree.Set
	// Remaps say which other addresses are on disk, and where pages are served.
	Remaps remap.Table

	origins     memo.Map[originKey, *origin]
	gitRoots    memo.Map[string, string]
	sourceHomes memo.Map[string, string]
	pages       memo.Map[fileKey, *page]
	lines       memo.Map[fileKey, lineCount]
	hosts       redirect.Hosts
}

// A target is the name on disk that a link leads to, with the rules for finding it.
type target struct {
	link     extract.Link
	root     location // what "/" means around the target
	name     string   // in root's tree
	fragment string   // decoded
	// deeper is the name that the link leads to if its file is served as a folder.
	deeper string
	// inBrowser makes a folder mean its index page. served says that the target is part of a site.
	inBrowser, served bool
	// redirects counts the redirect stubs that led here.
	redirects int
}

var (
	ok          = verdict.Verdict{Status: verdict.OK}
	outsideRoot = verdict.For(verdict.OutsideRoot, "the path leaves the root folder; --root moves it")
	notOnDisk   = verdict.For(verdict.OutsideRoot, "the address is not under a prefix that --remap gives a folder")
)

// Check returns the verdict on a local link, or on one that Remaps lead to a folder.
func (c *Checker) Check(link extract.Link) verdict.Verdict { return c.check(link, 0) }

func (c *Checker) check(link extract.Link, redirects int) verdict.Verdict {
	if mapped := c.Remaps.Map(link); mapped.View != 0 {
		return c.checkMapped(link, mapped, redirects)
	}
	if link.Kind != extract.KindLocal {
		return notOnDisk
	}
	from := c.originOf(link)
	written, fragment := address.PathAndFragment(link.URL)
	t := target{
		link: link, root: from.root, fragment: fragment, inBrowser: from.inBrowser, served: c.Site, redirects: redirects,
	}
	switch {
	case written == "":
		return c.checkOwnFragment(from, &t)
	case strings.HasPrefix(written, "/"):
		below := path.Join(".", written)
		if tree.LeavesRoot(below) {
			return outsideRoot
		}
		t.name = path.Join(from.root.name, below)
	default:
		if t.root.files != from.file.files {
			t.root = location{from.file.files, "."}
		}
		t.name = path.Join(from.folder, written)
		if c.Site && from.servedAsFolder && strings.HasPrefix(written, "../") &&
			!document.IsPageSource(path.Base(written)) {
			t.deeper = path.Join(from.file.name, written)
		}
		// What lies above a built site is not published with it.
		if c.Site && from.inBrowser && tree.Holds(t.root.name, from.file.name) && !tree.Holds(t.root.name, t.name) {
			return outsideRoot
		}
	}
	return c.checkTarget(&t)
}

func (c *Checker) checkOwnFragment(from *origin, t *target) verdict.Verdict {
	if t.link.File == "-" || t.link.File == "" {
		return verdict.For(verdict.Unreadable, "standard input cannot be read again for its anchors")
	}
	if from.err != nil {
		return unreadable(t.link.File, from.err)
	}
	if t.root.files != from.ownTree {
		t.root = location{from.ownTree, "."}
	}
	return c.checkFragment(t, from.own)
}

func (c *Checker) checkTarget(t *target) verdict.Verdict {
	found, err := t.root.files.Find(t.name)
	if err != nil && t.served {
		if source, exists := t.findSource(); exists {
			found, err = source, nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.explainMissing(t, err)
	case err != nil:
		return unreadable(t.name, err)
	case found.IsDir():
		return c.checkFolder(t, found)
	}
	return c.checkFragment(t, found)
}

// unreadable is the verdict on a name that may exist, but cannot or may not be looked at.
func unreadable(name string, err error) verdict.Verdict {
	if errors.Is(err, tree.ErrOutsideRoot) {
		return outsideRoot
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return verdict.For(verdict.Unreadable, fmt.Sprintf("%s cannot be read: %v", name, err))
}
