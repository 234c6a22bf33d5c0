// Package crawl reads the pages of a site that a start page leads to.
//
// It stays under the start page's origin and folder, adds what the sitemap
// lists there, and enters nothing that robots.txt disallows. It goes level by
// level and in the order of each page's links, so the same site gives the same
// links whatever the timing, also when a limit cuts the crawl short. What it
// cannot read, it yields as an error.
package crawl

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// defaultMaxPages ends the crawl of a site that has no end, such as a calendar.
const defaultMaxPages = 10_000

// A Source is how a crawl reaches the network.
type Source interface {
	Page(context.Context, *url.URL) web.Fetched
	// File reads up to limit bytes of whatever is at an address.
	File(ctx context.Context, u *url.URL, limit int64) (*network.Response, error)
	// KeepTo is told the hosts that are crawled, before the first link is yielded.
	KeepTo(hosts []string)
}

// Options configure a crawl. Follow, Warn and Ahead must be set.
type Options struct {
	// MaxPages is a limit that the user has chosen, so that reaching it is no error.
	MaxPages     int
	IgnoreRobots bool
	Extract      extract.Options
	// Follow returns the address at which a link's page may be read, or "".
	Follow func(extract.Link) string
	Warn   func(message string)
	// Ahead is how many pages are fetched at once.
	Ahead int
}

type crawler struct {
	Options
	source Source
	yield  func(extract.Link, error) bool
	// stopped means that no more is wanted.
	stopped bool
	// found has every address that was put in a queue or turned down, and read those whose links were yielded.
	found, read map[string]bool
}

// Links yields the links on each page in turn.
func Links(ctx context.Context, source Source, startPages []string, opts Options) iter.Seq2[extract.Link, error] {
	return func(yield func(extract.Link, error) bool) {
		c := &crawler{Options: opts, source: source, yield: yield, found: map[string]bool{}, read: map[string]bool{}}
		// The start pages come first, so that the limit cannot crowd one out.
		var sites []*crawledSite
		hosts := []string{}
		for _, address := range startPages {
			if s := c.openSite(ctx, address); s != nil {
				sites = append(sites, s)
				hosts = append(hosts, s.folder.Host)
			}
		}
		source.KeepTo(hosts)
		for _, s := range sites {
			c.take(s, s.start)
		}
		for _, s := range sites {
			c.crawl(ctx, s)
		}
	}
}

func (c *crawler) emit(link extract.Link, err error) {
	c.stopped = c.stopped || !c.yield(link, err)
}

// fail leaves out what an interrupt has caused, which is told once for the run.
func (c *crawler) fail(ctx context.Context, format string, args ...any) {
	if ctx.Err() == nil {
		c.emit(extract.Link{}, fmt.Errorf(format, args...))
	}
}

// openSite reads a start page whatever robots.txt says, since the user has named it. It returns nil if that fails.
func (c *crawler) openSite(ctx context.Context, address string) *crawledSite {
	start, err := c.visitStart(ctx, address)
	if err != nil {
		c.countPage(address)
		c.fail(ctx, "%s: %w", address, err)
		return nil
	}
	s := newSite(start)
	s.robots, err = c.readRobots(ctx, s.at("/robots.txt"))
	if c.IgnoreRobots {
		s.robots.rules = nil
	} else if err != nil {
		c.fail(ctx, "robots.txt cannot be read, so nothing more under %s may be crawled: "+
			"%w; if the site is yours, pass --ignore-robots", s, err)
		s.isClosed = true
	}
	return s
}

// crawl fetches the next few pages at once, and takes them in order.
func (c *crawler) crawl(ctx context.Context, s *crawledSite) {
	if s.isClosed || c.stopped {
		return
	}
	c.findSitemaps(s)
	limit := cmp.Or(max(c.MaxPages, 0), defaultMaxPages)
	var inFlight []<-chan visit
	for {
		c.readSitemaps(ctx, s, limit-len(c.read))
		for len(s.queue) > 0 && len(inFlight) < c.Ahead && len(c.read)+len(inFlight) < limit &&
			ctx.Err() == nil && !c.stopped {
			next := s.queue[0]
			s.queue = s.queue[1:]
			done := make(chan visit, 1)
			inFlight = append(inFlight, done)
			go func() { done <- c.visit(ctx, s, next) }()
		}
		if len(inFlight) == 0 {
			break
		}
		v := <-inFlight[0]
		inFlight = inFlight[1:]
		if v.listing != nil && v.Verdict.Status.NeedsAttention() {
			c.emit(*v.listing, nil)
		}
		if err := v.failure(); err != nil {
			c.fail(ctx, "%s cannot be read, so its links were not checked: %w", network.Address(v.url), err)
		} else if v.wasRefused() {
			s.refused++
		}
		c.take(s, v)
	}
	c.tellWhatWasLeft(ctx, s, limit)
}

// take yields a page's links, and queues the pages that they lead to.
func (c *crawler) take(s *crawledSite, v visit) {
	if v.name == "" {
		return
	}
	landed := network.WithoutFragment(v.Landed)
	if c.read[landed] {
		return
	}
	c.found[network.WithoutFragment(v.url)] = true
	c.found[landed] = true
	c.read[landed] = true
	c.countPage(v.name)
	s.pages++
	if !v.IsShell && len(v.links) > 0 {
		s.hasLinksOfItsOwn = true
	}
	for _, link := range v.links {
		c.emit(link, nil)
		if u := c.admit(s, link); u != nil {
			s.queue = append(s.queue, entry{url: u, isFromFallback: v.isFallback() && v.url != s.start.url})
		}
	}
}

// file returns what is at an address, or nil, and the verdict on that.
func (c *crawler) file(ctx context.Context, u *url.URL, limit int64) (*network.Response, verdict.Verdict) {
	resp, err := c.source.File(ctx, u, limit)
	if err != nil {
		return nil, network.Explain(err)
	}
	return resp, resp.Verdict()
}

func (c *crawler) countPage(name string) {
	if c.Extract.OnFile != nil {
		c.Extract.OnFile(name)
	}
}

// admit returns the address of a link's page, if that is new and may be entered.
func (c *crawler) admit(s *crawledSite, link extract.Link) *url.URL {
	written, _, _ := strings.Cut(c.Follow(link), "#")
	if c.found[written] || !s.mayBeOnHost(written) {
		return nil
	}
	u, err := network.Parse(written)
	if err != nil || !s.contains(u) || c.found[network.WithoutFragment(u)] {
		return nil
	}
	c.found[written] = true
	c.found[network.WithoutFragment(u)] = true
	if !s.allows(u) {
		s.disallowed++
		return nil
	}
	return u
}

func (c *crawler) tellWhatWasLeft(ctx context.Context, s *crawledSite, limit int) {
	const unchecked = "so the links on further pages were not checked"
	switch {
	case ctx.Err() != nil || c.stopped:
		return
	case len(s.queue) > 0 && c.MaxPages > 0:
		c.Warn(fmt.Sprintf("the crawl stopped at --max-pages %d, %s", limit, unchecked))
	case len(s.queue) > 0:
		c.fail(ctx, "the crawl stopped at %d pages, %s: choose a limit with --max-pages", limit, unchecked)
	case s.start.IsShell && !s.hasLinksOfItsOwn:
		c.fail(ctx, "the pages under %s are drawn by a script, which linkvet does not run, %s", s, unchecked)
	}
	refused := fmt.Sprintf("pages under %s were refused (%d of %d), %s", s, s.refused, s.refused+s.pages, unchecked)
	if s.refused > s.pages {
		c.fail(ctx, "%s; pass a --header that opens them, or --exclude them", refused)
	} else if s.refused > 0 {
		c.Warn(refused)
	}
	keptOut := fmt.Sprintf("robots.txt keeps the crawl out of addresses under %s (%d in all), %s",
		s, s.disallowed, unchecked)
	if s.disallowed > 0 && s.pages <= 1 {
		c.fail(ctx, "%s; if the site is yours, pass --ignore-robots", keptOut)
	} else if s.disallowed > 0 {
		c.Warn(keptOut)
	}
}
