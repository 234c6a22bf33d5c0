// Package local checks links to files on disk, the same on every system.
//
// Each file has one set of rules: those of its site's generator if that is known, and else the
// plain ones, which are GitHub's for a document and a browser's for a page or a style sheet.
// A sign of some other site adds to the plain rules. Where a link leads to nothing, git's history may
// prove that it is broken. Nothing is opened outside the link's root and the checkout that holds its file.
package local

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/convention"
	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// Options configure a [Checker].
type Options struct {
	// Site also accepts the addresses that site generators serve a file at.
	Site bool
	// Tracked takes a file that git does not track for missing.
	Tracked bool
	// ExcludePaths are globs of the files whose links show nothing of how a site is read.
	ExcludePaths []string
	// Repo is the OWNER/NAME of the checkout on GitHub. The default is that of its remote.
	Repo string
	// Remaps and Branches say which remote addresses are on disk, and where pages are served.
	Remaps   []Remap
	Branches []Branch
	// Note, if it is not nil, is told once of each site that holds a link.
	Note func(message string)
}

// A Remap checks the addresses under Prefix at Target, which is a folder or another prefix.
type Remap struct{ Prefix, Target string }

// A Branch is one on GitHub that the working tree stands for. With no Name, it is the default branch.
type Branch struct{ Repo, Name string }

// A Checker reads each folder and each file once. It is safe for concurrent use.
type Checker struct {
	ctx    context.Context // that of the one run which the checker serves
	opts   Options
	trees  *tree.Set
	remaps remap.Table

	generators  site.Finder
	generic     site.Generic
	conventions convention.Learner
	hosts       siteconfig.HostRedirects
	mentions    siteconfig.RedirectMentions

	origins     memo.Map[originKey, *origin]
	gitRoots    memo.Map[string, string]
	sourceHomes memo.Map[string, string]
	anchors     memo.Map[location, *fileAnchors]
	lines       memo.Map[location, lineCount]
}

// New returns a Checker whose work ends with ctx. Call [Checker.Close] when done with it.
func New(ctx context.Context, opts Options) *Checker {
	c := &Checker{ctx: ctx, opts: opts, trees: tree.NewSet(ctx, tree.Options{Tracked: opts.Tracked})}
	c.generators.Note = opts.Note
	c.conventions.Note = opts.Note
	c.conventions.ExcludePaths = opts.ExcludePaths
	c.conventions.KnownContent = c.generators.ContentNear
	for _, r := range opts.Remaps {
		c.remaps.AddPrefix(r.Prefix, r.Target)
	}
	for _, branch := range opts.Branches {
		c.remaps.AddRepository(branch.Repo, branch.Name)
	}
	return c
}

// Close ends the checker's git processes. No check may be under way.
func (c *Checker) Close() { c.trees.Close() }

// Rewrite returns the link as it is to be checked, and whether that is on disk.
func (c *Checker) Rewrite(link extract.Link) (_ extract.Link, onDisk bool) {
	if page, ok := c.pageOnGitHub(link); ok {
		link = link.WithURL(page)
	}
	mapped := c.remaps.Map(link)
	if mapped.View == remap.Remote {
		return link.WithURL(mapped.Address), false
	}
	return link, mapped.View != remap.Unmapped || link.Kind == extract.KindLocal
}

var interrupted = verdict.For(verdict.Interrupted, verdict.Interrupted.Meaning())

// Check returns the verdict on a link that [Checker.Rewrite] has found to be on disk.
func (c *Checker) Check(link extract.Link) verdict.Verdict {
	if c.ctx.Err() != nil {
		return interrupted
	}
	v := c.check(link)
	if c.ctx.Err() != nil {
		return interrupted // The evidence may have been cut short.
	}
	return v
}

func (c *Checker) check(link extract.Link) verdict.Verdict {
	mapped := c.remaps.Map(link)
	if mapped.View == remap.Unmapped {
		return c.checkByRules(link)
	}
	// The folder may hold a site's source, and not its build.
	if fromHome, isSource := c.fromSourceHome(mapped); isSource && !address.IsTemplate(link.URL) {
		if _, isKnown := c.originOf(fromHome).rules.(knownSite); isKnown {
			v := c.checkByRules(fromHome)
			v.Suggestion = "" // It is relative to the home page.
			return v
		}
	}
	return c.checkPlain(link, 0).Verdict
}

func (c *Checker) checkByRules(link extract.Link) verdict.Verdict {
	from := c.originOf(link)
	result := from.rules.check(link)
	if result.Miss != site.NoMiss && result.Suggestion == "" && from.project.IsCheckout() {
		return c.withHistory(from, link, result)
	}
	return result.Verdict
}

// CheckFlawed returns false unless a site's generator makes sense of a link that has a flaw.
func (c *Checker) CheckFlawed(link extract.Link) (verdict.Verdict, bool) {
	if known, ok := c.originOf(link).rules.(knownSite); ok && link.URL == "" {
		result, ok := known.page.CheckLabel(link)
		return result.Verdict, ok
	}
	return verdict.Verdict{}, false
}

// IsSiteContent reports whether a link's file is among the pages of a site whose generator is known.
func (c *Checker) IsSiteContent(link extract.Link) bool {
	known, ok := c.originOf(link).rules.(knownSite)
	return ok && known.page.IsContent()
}

// startsAtChosenRoot reports whether a link starts with a "/" whose meaning the user
// has given, with a root within the checkout or by taking the root for a site's.
func (c *Checker) startsAtChosenRoot(link extract.Link) bool {
	if !strings.HasPrefix(link.URL, "/") {
		return false
	}
	return c.opts.Site || c.originOf(link).root.name != "."
}
