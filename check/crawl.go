package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/crawl"
	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// DefaultMaxPages is how many pages [Checker.Crawl] reads, unless it is told otherwise.
const DefaultMaxPages = 10_000

// A PageReader yields the links to check once a crawl has read its pages. It
// is meant to pass pages to [extract.Files], with open as [extract.Options.OpenPage].
type PageReader func(ctx context.Context, pages []string, open func(context.Context, string) (extract.Page, error)) iter.Seq2[extract.Link, error]

// Crawl reads the start pages, and the pages that they lead to under their own
// origin and folder, up to maxPages in all. It takes further pages from the
// sitemap, and enters none that robots.txt disallows. Then it is like
// [Checker.Stream] for the links that read yields, and fetches no page again.
func (c *Checker) Crawl(ctx context.Context, startPages []string, maxPages int, read PageReader) iter.Seq2[Finding, error] {
	return c.stream(ctx, func(ctx context.Context, r *remoteChecks) iter.Seq2[extract.Link, error] {
		return func(yield func(extract.Link, error) bool) {
			r.crawls = true
			site, err := r.crawl(ctx, startPages, cmp.Or(max(maxPages, 0), DefaultMaxPages))
			if err != nil {
				yield(extract.Link{}, err)
				return
			}
			for _, warning := range site.Warnings {
				c.opts.Warn(warning)
			}
			read(ctx, site.Pages, site.Open)(yield)
		}
	})
}

func (r *remoteChecks) crawl(ctx context.Context, startPages []string, maxPages int) (site *crawl.Site, err error) {
	if r.opts.Offline {
		return nil, errors.New("a site cannot be crawled offline")
	}
	err = r.onSoundNetwork(ctx, func(bound context.Context) error {
		present, err := r.presentCheckers(ctx)
		if err != nil {
			return err
		}
		shared := fetch.NewSharedReplies()
		site = crawl.Run(bound, startPages, crawl.Options{
			Client: r.client,
			// The checker remembers what it fetches, so it does so in its own context.
			Open: func(_ context.Context, u *url.URL) (extract.Page, error) {
				return pageOf(present.web.pages.Fetch(present.ctx, u, shared)) //nolint:contextcheck // See above.
			},
			Follows:     r.opts.mayCrawl,
			MaxPages:    maxPages,
			Concurrency: r.opts.Concurrency,
			Progress:    r.opts.Progress,
		})
		return ctx.Err()
	})
	return site, err
}

// mayCrawl leaves out Kinds and Only: they choose what to check, and the pages that hold such links still have to be read.
func (o *Options) mayCrawl(link extract.Link) bool {
	return link.Place == extract.InBody && !matchesAny(o.Exclude, link) && !isTemplate(link.URL) && !isOwnNoFollow(link)
}

// isOwnNoFollow reports whether a page asks crawlers to leave a link into its own site alone.
func isOwnNoFollow(link extract.Link) bool {
	return link.NoFollow && address.IsHTTP(link.File) && address.Hostname(link.File) == address.Hostname(link.URL)
}
