package local

import (
	"errors"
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
	root        tree.Place // what "/" means around the target
	name        string     // in root's tree
	fragment    string     // decoded
	endsInSlash bool
	// deeper is the name that the link leads to if its file is served as a folder.
	deeper string
	// inBrowser makes a folder mean its index page. served says that the target is part of a site.
	inBrowser, served bool
	// redirects counts the redirect stubs that led here.
	redirects int
}

var (
	placeholder = site.For(verdict.Placeholder, "it is a template, not an address")
	outsideRoot = site.For(verdict.OutsideRoot, "the path leaves the root folder; --root moves it")
	notOnDisk   = site.For(verdict.OutsideRoot, "the address is not under a prefix that --remap gives a folder")
)

// checkPlain follows GitHub's rules, or a browser's. redirects counts the redirect stubs that led to the link.
func (c *Checker) checkPlain(link extract.Link, redirects int) site.Result {
	isForGenerator := link.Kind == extract.KindLocal && address.IsGeneratorSyntax(link.URL)
	if isForGenerator || address.IsTemplate(link.URL) {
		return placeholder
	}
	if mapped := c.opts.Remaps.Map(link); mapped.View != remap.Unmapped {
		return c.checkMapped(link, mapped, redirects)
	}
	if link.Kind != extract.KindLocal {
		return notOnDisk
	}
	from := c.originOf(link)
	t, isInside := from.targetOf(from.file.Name, link)
	t.redirects = redirects
	switch {
	case t.name == "":
		return from.checkOwnFragment(&t)
	case !isInside:
		return explainClimb(&t)
	}
	return c.checkTarget(&t)
}

// targetOf returns where a link leads if its file has the given name, and false if that is outside the root.
// A link with no path has a target with no name.
func (o *origin) targetOf(file string, link extract.Link) (t target, isInside bool) {
	written, fragment := address.PathAndFragment(link.URL)
	t = target{
		link: link, root: o.root, fragment: fragment, endsInSlash: strings.HasSuffix(written, "/"),
		inBrowser: o.inBrowser, served: o.opts.Site,
	}
	limit := t.root.Name // the folder that the path may not leave
	switch {
	case written == "":
		return t, true
	case strings.HasPrefix(written, "/") && t.inBrowser:
		t.name = path.Join(t.root.Name, path.Clean(written))
	case strings.HasPrefix(written, "/"):
		t.name = path.Join(t.root.Name, written)
	default:
		if t.root.Files != o.file.Files {
			t.root = o.file.Files.Place(".")
		}
		limit = "."
		if inSite, ok := tree.Within(t.root.Name, file); ok && t.needsPage() {
			// What lies above a built site is not published with it, and a browser stops at its top.
			t.name = path.Join(t.root.Name, withoutClimb(path.Join(path.Dir(inSite), written)))
		} else {
			t.name = path.Join(path.Dir(file), written)
		}
		isServedAsFolder := t.served && !t.inBrowser && !isIndexFile(file) // Generators also serve page.md as page/.
		if isServedAsFolder && strings.HasPrefix(written, "../") && !document.IsPageSource(path.Base(written)) {
			t.deeper = path.Join(file, written)
		}
	}
	isDeeperInside := t.deeper != "" && tree.Holds(limit, t.deeper)
	return t, tree.Holds(limit, t.name) || isDeeperInside
}

func (o *origin) checkOwnFragment(t *target) site.Result {
	if t.link.File == "-" || t.link.File == "" {
		return site.For(verdict.Unreadable, "standard input cannot be read again for its anchors")
	}
	own, err := o.own.Files.Find(o.own.Name)
	if err != nil {
		return unreadable(t.link.File, err)
	}
	if t.root.Files != o.own.Files {
		t.root = o.own.Files.Place(".")
	}
	result := o.checkFile(t, own)
	if result.Reason == verdict.MissingAnchor && t.link.InHTML && o.contributorList().holds(t.link) {
		result.Verdict = verdict.For(verdict.Placeholder, "all-contributors gives each emoji a link that is not meant to lead anywhere")
	}
	return result
}

func (t *target) find() (tree.Entry, error) {
	found, err := t.root.Files.Find(t.name)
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
		return unreadable(t.name, err)
	case found.IsDir():
		return c.checkFolder(t, found)
	case t.endsInSlash && t.inBrowser && found.Name == t.name:
		return site.For(verdict.MissingPath, "%s is a file, which a server does not find with a slash after its name", t.name)
	}
	return c.checkFile(t, found)
}

func (c *Checker) checkFile(t *target, file tree.Entry) site.Result {
	return site.Result{Verdict: c.checkFragment(t, file).Verdict, Target: file.Name}
}

// explainMissing judges a target that is not on disk.
func (c *Checker) explainMissing(t *target, err error) site.Result {
	files := t.root.Files
	if why := files.NotCheckedOut(t.name); why != "" {
		return site.For(verdict.NotCheckedOut, "%s", why)
	}
	result := site.For(verdict.MissingPath, "%v", err).With(site.Unexplained)
	if t.served {
		if redirected, ok := c.followHost(t); ok {
			return redirected
		}
		suggestCase(&result.Verdict, files, t.name, t.link, pageExtensions...)
		return result
	}
	from, _ := files.NameOf(t.link.File)
	isMiscased := suggestCase(&result.Verdict, files, t.name, t.link)
	if !isMiscased && t.link.Kind == extract.KindLocal && files.IsBuiltFor(from, t.name) {
		return site.NeedsBuild("git ignores %s, so a build may make it", t.name).With(site.Ignored)
	}
	return result
}

// followHost returns false unless the host's redirects lead from a missing page to another.
func (c *Checker) followHost(t *target) (site.Result, bool) {
	next := target{link: t.link, root: t.root, inBrowser: t.inBrowser, served: true, redirects: t.redirects}
	served := path.Join("/", strings.TrimPrefix(t.name, t.root.Name+"/"))
	hop, ok := c.hosts.Of(t.root.Files, t.root.Name).Follow(served, t.fragment, func(to string) bool {
		next.name = path.Join(t.root.Name, to)
		_, exists := next.findSource()
		return exists
	})
	if !ok || hop.LeavesSite {
		return site.For(verdict.OutsideRoot, "the host redirects it to %s", hop.To), ok
	}
	next.fragment = hop.Fragment
	return c.checkTarget(&next), true
}

// unreadable is the verdict on a name that may exist, but cannot or may not be looked at.
func unreadable(name string, err error) site.Result {
	if errors.Is(err, tree.ErrOutsideRoot) {
		return outsideRoot
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return site.For(verdict.Unreadable, "%s cannot be read: %v", name, err)
}
