// Package crawl reads the pages of a site that a start page leads to.
//
// It stays under the start page's origin and folder, adds what the sitemap
// lists there, and enters nothing that robots.txt disallows. It goes level by
// level and in the order of each page's links, so the same site gives the same
// pages whatever the timing, also when a limit cuts the crawl short.
package crawl

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sync/errgroup"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/extract"
)

// Options configure a crawl. All must be set.
type Options struct {
	// Client fetches robots.txt and sitemaps.
	Client *fetch.Client
	// Open fetches a page. A file that is not HTML may come without its body.
	Open func(context.Context, *url.URL) (extract.Page, error)
	// Follows reports whether the user lets a link be fetched.
	Follows     func(extract.Link) bool
	MaxPages    int
	Concurrency int
	Progress    func(done, total int)
}

// A Site is the pages that a crawl has read.
type Site struct {
	// Pages has the start pages as they were given, and the others as their redirects ended.
	Pages []string
	// Warnings say what was left unread.
	Warnings []string

	stored map[string]storedPage
}

// A storedPage is compressed, which takes far less memory than its links would.
type storedPage struct {
	extract.Page
	err error
}

// Open returns one of the site's pages. It is what [extract.Options.OpenPage] needs.
func (s *Site) Open(_ context.Context, address string) (page extract.Page, err error) {
	stored, ok := s.stored[address]
	switch {
	case !ok:
		return page, fmt.Errorf("the crawl has not read %s", address)
	case stored.err != nil:
		return page, stored.err
	}
	page = stored.Page
	page.Body, err = s2.Decode(nil, stored.Body)
	return page, err
}

func (s *Site) add(name string, page storedPage) {
	s.Pages, s.stored[name] = append(s.Pages, name), page
}

func (s *Site) warn(warning string) {
	if !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

type crawler struct {
	Options
	site *Site
	// found has every address that was put in a queue or turned down, and read those whose page is in the site.
	found, read map[string]bool
	fetched     int
}

// Run crawls from each start page in turn. A start page that cannot be read is
// among the site's pages, with its error. Run ends early if ctx does.
func Run(ctx context.Context, startPages []string, opts Options) *Site {
	c := &crawler{Options: opts, site: &Site{stored: map[string]storedPage{}}, found: map[string]bool{}, read: map[string]bool{}}
	// The start pages come first, so that the limit cannot crowd one out.
	var scopes []*scope
	for _, address := range startPages {
		if s := c.openStartPage(ctx, address); s != nil {
			scopes = append(scopes, s)
		}
	}
	for _, s := range scopes {
		c.crawl(ctx, s)
	}
	return c.site
}

// openStartPage reads the page whatever robots.txt says, since the user has named it.
func (c *crawler) openStartPage(ctx context.Context, address string) *scope {
	u, err := fetch.Parse(address)
	if err != nil {
		c.site.add(address, storedPage{err: err})
		return nil
	}
	c.found[fetch.WithoutFragment(u)] = true
	start := c.visit(ctx, u)
	if start.err != nil {
		c.site.add(address, start.storedPage)
		return nil
	}
	if name := fetch.WithoutFragment(start.final); !c.read[name] {
		c.found[name], c.read[name] = true, true
		c.site.add(address, start.storedPage)
	}
	return newScope(start.final, start.links)
}

func (c *crawler) crawl(ctx context.Context, s *scope) {
	s.readRobots(ctx, c.Client, c.site.warn)
	queue := c.admit(s, s.startLinks)
	listed := c.admit(s, s.sitemapPages(ctx, c.Client, c.site.warn))
	onlyListed := map[*url.URL]bool{}
	for _, u := range listed {
		queue, onlyListed[u] = append(queue, u), true
	}
	var unreadable []string
	for len(queue) > 0 && len(c.site.Pages) < c.MaxPages && ctx.Err() == nil {
		level := queue[:min(len(queue), c.MaxPages-len(c.site.Pages))]
		queue = queue[len(level):]
		for i, page := range c.visitAll(ctx, level) {
			if page.err != nil && onlyListed[level[i]] {
				unreadable = append(unreadable, fetch.WithoutFragment(level[i]))
			} else if page.err == nil && c.keep(s, page) {
				queue = append(queue, c.admit(s, page.links)...)
			}
		}
		c.fetched += len(level)
		c.Progress(c.fetched, c.fetched+len(queue))
	}
	if len(queue) > 0 {
		c.site.warn(fmt.Sprintf("the crawl stopped at --max-pages %d, so the links on further pages were not checked", c.MaxPages))
	}
	if s.disallowed > 0 {
		c.site.warn(fmt.Sprintf("robots.txt keeps the crawl out of addresses under %s (%d in all), so the links on those pages were not checked", s, s.disallowed))
	}
	if len(unreadable) > 0 {
		c.site.warn(fmt.Sprintf("the sitemap lists pages that cannot be read, such as %s (%d in all)", unreadable[0], len(unreadable)))
	}
}

// keep adds a page to the site, unless its redirects have led out of bounds or to a page that is there already.
func (c *crawler) keep(s *scope, page visitedPage) bool {
	name := fetch.WithoutFragment(page.final)
	if page.Format != extract.FormatHTML || c.read[name] || !s.contains(page.final) || !s.allows(page.final) {
		return false
	}
	c.found[name], c.read[name] = true, true
	c.site.add(name, page.storedPage)
	return true
}

// admit returns the addresses that are new and may be entered.
func (c *crawler) admit(s *scope, addresses []*url.URL) (admitted []*url.URL) {
	for _, u := range addresses {
		name := fetch.WithoutFragment(u)
		if c.found[name] || !s.contains(u) || !c.Follows(extract.NewLink(name)) {
			continue
		}
		if c.found[name] = true; s.allows(u) {
			admitted = append(admitted, u)
		} else {
			s.disallowed++
		}
	}
	return admitted
}

func (c *crawler) visitAll(ctx context.Context, addresses []*url.URL) []visitedPage {
	pages := make([]visitedPage, len(addresses))
	var group errgroup.Group
	group.SetLimit(c.Concurrency)
	for i, u := range addresses {
		group.Go(func() error {
			pages[i] = c.visit(ctx, u)
			return nil
		})
	}
	_ = group.Wait() // Each page holds its own error.
	return pages
}
