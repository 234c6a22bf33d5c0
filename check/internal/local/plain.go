package local

import (
	"errors"
	"fmt"
	"io/fs"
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

// A target is the name on disk that a link leads to, with the rules for finding it.
type target struct {
	link        extract.Link
	root        location // what "/" means around the target
	name        string   // in root's tree
	fragment    string   // decoded
	endsInSlash bool
	// deeper is the name that the link leads to if its file is served as a folder.
	deeper string
	// inBrowser makes a folder mean its index page. served says that the target is part of a site.
	inBrowser, served bool
	// redirects counts the redirect stubs that led here.
	redirects int
}

var (
	okVerdict   = verdict.Verdict{Status: verdict.OK}
	placeholder = verdict.For(verdict.Placeholder, "it is a template, not an address")
	outsideRoot = verdict.For(verdict.OutsideRoot, "the path leaves the root folder; --root moves it")
	notOnDisk   = verdict.For(verdict.OutsideRoot, "the address is not under a prefix that --remap gives a folder")
)

// checkPlain follows GitHub's rules, or a browser's. redirects counts the redirect stubs that led to the link.
func (c *Checker) checkPlain(link extract.Link, redirects int) site.Result {
	isForGenerator := link.Kind == extract.KindLocal && address.IsGeneratorSyntax(link.URL)
	if isForGenerator || address.IsTemplate(link.URL) {
		return site.Result{Verdict: placeholder}
	}
	if mapped := c.remaps.Map(link); mapped.View != remap.Unmapped {
		return site.Result{Verdict: c.checkMapped(link, mapped, redirects)}
	}
	if link.Kind != extract.KindLocal {
		return site.Result{Verdict: notOnDisk}
	}
	from := c.originOf(link)
	t, isInside := c.targetOf(from, link)
	t.redirects = redirects
	switch {
	case t.name == "":
		return c.checkOwnFragment(from, &t)
	case !isInside:
		return explainClimb(&t)
	}
	return c.checkTarget(&t)
}

// targetOf returns false if the link's path leaves the root. A link with no path has a target with no name.
func (c *Checker) targetOf(from *origin, link extract.Link) (t target, isInside bool) {
	written, fragment := address.PathAndFragment(link.URL)
	t = target{
		link: link, root: from.root, fragment: fragment, endsInSlash: strings.HasSuffix(written, "/"),
		inBrowser: from.inBrowser, served: c.opts.Site,
	}
	limit := t.root.name // the folder that the path may not leave
	switch {
	case written == "":
		return t, true
	case strings.HasPrefix(written, "/") && t.inBrowser:
		t.name = path.Join(t.root.name, path.Clean(written))
	case strings.HasPrefix(written, "/"):
		t.name = path.Join(t.root.name, written)
	default:
		if t.root.files != from.file.files {
			t.root = location{from.file.files, "."}
		}
		limit = "."
		if inSite, ok := tree.Within(t.root.name, from.file.name); ok && t.needsPage() {
			// What lies above a built site is not published with it, and a browser stops at its top.
			t.name = path.Join(t.root.name, withoutClimb(path.Join(path.Dir(inSite), written)))
		} else {
			t.name = path.Join(path.Dir(from.file.name), written)
		}
		mayBeFromPage := from.servedAsFolder && strings.HasPrefix(written, "../") && !document.IsPageSource(path.Base(written))
		if t.served && mayBeFromPage {
			t.deeper = path.Join(from.file.name, written)
		}
	}
	isDeeperInside := t.deeper != "" && tree.Holds(limit, t.deeper)
	return t, tree.Holds(limit, t.name) || isDeeperInside
}

func (c *Checker) checkOwnFragment(from *origin, t *target) site.Result {
	if t.link.File == "-" || t.link.File == "" {
		return site.Result{Verdict: verdict.For(verdict.Unreadable, "standard input cannot be read again for its anchors")}
	}
	if from.err != nil {
		return site.Result{Verdict: unreadable(t.link.File, from.err)}
	}
	if t.root.files != from.ownTree {
		t.root = location{from.ownTree, "."}
	}
	v := c.checkFragment(t, from.own)
	if v.Reason == verdict.MissingAnchor && t.link.InHTML && from.contributorList().holds(t.link) {
		v = verdict.For(verdict.Placeholder, "all-contributors gives each emoji a link that is not meant to lead anywhere")
	}
	return site.Result{Verdict: v, Target: from.own.Name}
}

func (t *target) find() (tree.Entry, error) {
	found, err := t.root.files.Find(t.name)
	if err != nil && t.served {
		if source, exists := t.findSource(); exists {
			return source, nil
		}
	}
	return found, err
}

func (c *Checker) checkTarget(t *target) site.Result {
	found, err := t.find()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return c.explainMissing(t, err)
	case err != nil:
		return site.Result{Verdict: unreadable(t.name, err)}
	case found.IsDir():
		return c.checkFolder(t, found)
	case t.endsInSlash && t.inBrowser && found.Name == t.name:
		return site.Result{Verdict: verdict.For(verdict.MissingPath,
			fmt.Sprintf("%s is a file, which a server does not find with a slash after its name", t.name))}
	}
	return site.Result{Verdict: c.checkFragment(t, found), Target: found.Name}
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
