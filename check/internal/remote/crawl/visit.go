package crawl

import (
	"context"
	"errors"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A visit is what an address gave.
type visit struct {
	entry
	web.Fetched
	// name is that of the page in its links. It is empty if there is no page to take.
	name  string
	links []extract.Link
}

// visit changes nothing, so several can run at once.
func (c *crawler) visit(ctx context.Context, s *crawledSite, e entry) visit {
	v := visit{entry: e, Fetched: c.source.Page(ctx, e.url)}
	if v.Landed != nil && !s.mayRead(v.Landed) {
		// What another site answers is no failure of the crawl, unless it is this site's sign-in.
		if v.Verdict.Reason != verdict.LoginRequired {
			v.Verdict.Reason = ""
		}
		return visit{entry: e, Fetched: web.Fetched{Verdict: v.Verdict}}
	}
	// A relative link on a fallback would lead from one to the next without end.
	isFallbackAgain := e.isFromFallback && v.isFallback()
	if v.Page.URL != "" && !isFallbackAgain {
		c.readLinks(ctx, &v, network.WithoutFragment(v.Landed))
	}
	return v
}

// isFallback reports whether the page is what its site shows for any address.
func (v *visit) isFallback() bool {
	return v.Verdict.Reason == verdict.Soft404 || v.Verdict.Reason == verdict.CatchAll
}

// visitStart also reads a file that is not HTML, such as a sitemap.
func (c *crawler) visitStart(ctx context.Context, address string) (v visit, err error) {
	if v.url, err = network.Parse(address); err != nil {
		return v, err
	}
	v.Fetched = c.source.Page(ctx, v.url)
	switch {
	case v.Page.URL != "" || v.Err != nil:
	case v.Verdict.Status == "":
		v.Err = errors.New("it redirects to " + v.Landed.Host + ", whose pages are not crawled")
	case v.Verdict.Status != verdict.OK:
		v.Err = errors.New(v.Verdict.Detail)
	default:
		resp, failure := c.file(ctx, v.Landed, maxSitemapBytes)
		if resp == nil {
			return v, errors.New(failure.Detail)
		}
		v.Page, v.Err = web.PageOf(resp)
	}
	if v.Err == nil {
		c.readLinks(ctx, &v, address)
	}
	return v, v.Err
}

// readLinks is the one pass over a page that lists them, both to be checked and to be followed.
func (c *crawler) readLinks(ctx context.Context, v *visit, name string) {
	page := v.Page
	v.name = name
	v.Page.Body = nil
	opts := extract.Options{
		Repos: c.Extract.Repos, Describe: c.Extract.Describe,
		OpenPage: func(context.Context, string) (extract.Page, error) { return page, nil },
	}
	for link, err := range extract.Files(ctx, []string{name}, opts) {
		if err != nil {
			v.Err = err
		} else {
			v.links = append(v.links, link)
		}
	}
}

// failure returns why a page of the site was not read, or nil. A dead or private address has no page to read.
func (v *visit) failure() error {
	if v.Err == nil && v.name == "" && v.Verdict.Reason.IsTransient() {
		return errors.New(v.Verdict.Detail)
	}
	return v.Err
}

// wasRefused reports whether the site has withheld the page, as by a wall or a sign-in.
func (v *visit) wasRefused() bool {
	return v.name == "" && v.Verdict.Status == verdict.Unverified && v.Verdict.Reason != "" && !v.isFallback()
}
