// Package local checks links to files on disk, the same on every system.
//
// Each file has one set of rules: those of its site's generator if that is known, and else the
// plain ones, which are GitHub's for a document and a browser's for a page or a style sheet.
// A sign of some other site adds to the plain rules. Where a link leads to nothing, git's history may
// prove that it is broken. Nothing is opened outside the link's root and the checkout that holds its file.
package local

import (
	"cmp"
	"context"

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
	// Flaws has the verdict on a link with each flaw, unless a site's generator makes sense of it.
	Flaws map[extract.Flaw]verdict.Verdict
	// Remaps, if it is not nil, says which remote addresses are on disk, and where pages are served.
	Remaps *remap.Table
}

// A Checker reads each folder and each file once. It is safe for concurrent use.
type Checker struct {
	ctx   context.Context // that of the one run which the checker serves
	opts  Options
	trees *tree.Set

	generators  site.Finder
	conventions convention.Learner
	hosts       siteconfig.HostRedirects
	mentions    siteconfig.RedirectMentions

	origins     memo.Map[originKey, *origin]
	gitRoots    memo.Map[string, string]
	sourceHomes memo.Map[string, string]
	contents    memo.Map[tree.Place, *contents]
}

// New returns a Checker whose work, and whose git processes, end with ctx.
func New(ctx context.Context, opts Options) *Checker {
	opts.Remaps = cmp.Or(opts.Remaps, new(remap.Table))
	c := &Checker{ctx: ctx, opts: opts, trees: tree.NewSet(ctx, opts.Tracked)}
	c.conventions = convention.Learner{Known: &c.generators, ExcludePaths: opts.ExcludePaths}
	return c
}

// Rewrite returns the link as it is to be checked, and whether that is on disk.
func (c *Checker) Rewrite(link extract.Link) (_ extract.Link, onDisk bool) {
	if page, ok := c.pageOnGitHub(link); ok {
		link = link.WithURL(page)
	}
	mapped := c.opts.Remaps.Map(link)
	if mapped.View == remap.Remote {
		return link.WithURL(mapped.Address), false
	}
	return link, mapped.View != remap.Unmapped || link.Kind == extract.KindLocal
}

var interrupted = site.For(verdict.Interrupted, "%s", verdict.Interrupted.Meaning())

// Check judges a link that [Checker.Rewrite] has found to be on disk.
func (c *Checker) Check(link extract.Link) site.Result {
	if c.ctx.Err() != nil {
		return interrupted
	}
	result := c.check(link)
	if c.ctx.Err() != nil {
		return interrupted // The evidence may have been cut short.
	}
	return result
}

func (c *Checker) check(link extract.Link) site.Result {
	if link.Flaw != extract.NoFlaw {
		return c.originOf(link).checkFlawed(link)
	}
	mapped := c.opts.Remaps.Map(link)
	if mapped.View == remap.Unmapped {
		return c.originOf(link).checkWithHistory(link)
	}
	// The folder may hold a site's source, and not its build.
	if fromHome, isSource := c.fromSourceHome(mapped); isSource && !address.IsTemplate(link.URL) {
		if home := c.originOf(fromHome); home.page != nil {
			result := home.checkWithHistory(fromHome)
			result.Suggestion = "" // It is relative to the home page.
			return result
		}
	}
	return c.checkPlain(link, 0)
}

// IsSiteContent reports whether a link's file is among the pages of a site whose generator is known.
func (c *Checker) IsSiteContent(link extract.Link) bool {
	page := c.originOf(link).page
	return page != nil && page.IsContent()
}
