package remote

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"net/url"
	"slices"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/remote/crawl"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/extract"
)

// OpenPage fetches a page whose links are to be checked.
func (s *Service) OpenPage(ctx context.Context, address string) (extract.Page, error) {
	u, err := network.Parse(address)
	if err != nil {
		return extract.Page{}, err
	}
	resp, err := s.get(ctx, u, network.MaxBodyBytes)
	switch {
	case err != nil:
		return extract.Page{}, errors.New(network.Explain(err).Detail)
	case web.IsSignIn(u, resp):
		return extract.Page{}, errors.New("it redirects to a sign-in page")
	}
	return web.PageOf(resp)
}

// get fetches a file on a healthy network.
func (s *Service) get(ctx context.Context, u *url.URL, limit int64) (resp *network.Response, err error) {
	unconfirmed := s.client.Run(ctx, func(period *network.Period) bool {
		bound, cancel := period.Bind(ctx)
		defer cancel()
		resp, err = s.client.Do(bound, network.Request{URL: u, Want: func(*network.Response) int64 { return limit }})
		return err != nil || !resp.OK() || u.Scheme == "http" || resp.URL.Scheme == "http"
	})
	return resp, cmp.Or(unconfirmed, err)
}

// CrawlOptions configure [Run.Crawl].
type CrawlOptions = crawl.Options

// Crawl is [crawl.Links], with the pages fetched in such a way that checking the
// links to them fetches nothing more. It must come before the run's first check.
func (r *Run) Crawl(startPages []string, opts CrawlOptions) iter.Seq2[extract.Link, error] {
	r.crawls = true
	opts.Ahead = 2 * r.opts.HostConcurrency
	return crawl.Links(r.ctx, crawlSource{r}, startPages, opts)
}

// isCrawled is true of every host while the start pages are being found.
func (r *Run) isCrawled(host string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.crawled == nil || slices.Contains(r.crawled, host)
}

type crawlSource struct{ run *Run }

func (s crawlSource) KeepTo(hosts []string) {
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.crawled = hosts
}

func (s crawlSource) File(ctx context.Context, u *url.URL, limit int64) (*network.Response, error) {
	return s.run.get(ctx, u, limit)
}

func (s crawlSource) Page(ctx context.Context, u *url.URL) (page web.Fetched) {
	err := s.run.client.Run(ctx, func(period *network.Period) bool {
		c := s.run.checkersFor(period)
		page = c.web.Fetch(c.ctx, u) // It is ctx, ended early if the network fails.
		return isInDoubt(page.Verdict, network.Address(u)) || page.Err != nil
	})
	if err != nil {
		return web.Fetched{Verdict: network.Explain(err)}
	}
	return page
}
