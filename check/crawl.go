package check

import (
	"context"
	"errors"
	"iter"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// CrawlOptions configure [Checker.Crawl]. The zero value is ready to use.
type CrawlOptions struct {
	// MaxPages ends the crawl, with a warning. Without it, a crawl that goes past 10,000 pages ends with an error.
	MaxPages int
	// IgnoreRobots reads the pages that robots.txt disallows, for a crawl of one's own site.
	IgnoreRobots bool
	// Shard is the part of the links to check. Every shard reads all the pages.
	Shard Shard
	// Extract says how the pages are read, by its Repos, Describe and OnFile.
	Extract extract.Options
}

// Crawl is like [Checker.Stream] for the links on the start pages, and on the pages
// that those lead to under their own origin and folder, or that a sitemap lists there.
// The pages come level by level. Whatever could not be read is yielded as an error.
func (c *Checker) Crawl(ctx context.Context, startPages []string, opts CrawlOptions) iter.Seq2[Finding, error] {
	return c.stream(ctx, func(r *router) iter.Seq2[extract.Link, error] {
		r.crawls = true
		links := r.remote.Crawl(startPages, remote.CrawlOptions{
			MaxPages: opts.MaxPages, IgnoreRobots: opts.IgnoreRobots, Extract: opts.Extract, Follow: r.follow, Warn: c.opts.Warn,
		})
		return func(yield func(extract.Link, error) bool) {
			if c.opts.Offline {
				yield(extract.Link{}, errors.New("a site cannot be crawled offline"))
				return
			}
			found := 0
			for link, err := range links {
				if err == nil {
					found++
					link.CrawlOrder = found
				}
				if isWanted := err != nil || opts.Shard.Contains(link); isWanted && !yield(link, err) {
					return
				}
			}
		}
	})
}

// follow returns the address at which a crawl may read a link's page, or "". It leaves out Kinds
// and Only: they choose what to check, and the pages that hold such links still have to be read.
func (r *router) follow(link extract.Link) string {
	if link.Place != extract.InBody || link.Flaw != extract.NoFlaw || isOwnNoFollow(link) ||
		matchesAny(r.opts.Exclude, link) || address.IsTemplate(link.URL) {
		return ""
	}
	if link, onDisk := r.local.Rewrite(link); !onDisk {
		return link.URL
	}
	return ""
}

// isOwnNoFollow reports whether a page asks crawlers to leave a link into its own site alone.
func isOwnNoFollow(link extract.Link) bool {
	return link.NoFollow && address.Hostname(link.File) == address.Hostname(link.URL)
}
