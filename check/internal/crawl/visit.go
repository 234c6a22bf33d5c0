package crawl

import (
	"bytes"
	"context"
	"net/url"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/extract"
)

// A visitedPage is a page with the addresses on its own host that it newly leads to.
type visitedPage struct {
	storedPage
	final *url.URL
	links []*url.URL
}

// visit only reads the crawler's state, so several can run at once.
func (c *crawler) visit(ctx context.Context, u *url.URL) (v visitedPage) {
	if v.Page, v.err = c.Open(ctx, u); v.err != nil {
		return v
	}
	if v.final, v.err = fetch.Parse(v.URL); v.err != nil {
		return v
	}
	if v.Format == extract.FormatHTML {
		v.links = c.newLinks(ctx, v.Page, v.final.Host)
	}
	v.Body = bytes.Clone(s2.Encode(nil, v.Body)) // The copy has no spare capacity.
	return v
}

func (c *crawler) newLinks(ctx context.Context, page extract.Page, host string) (links []*url.URL) {
	opts := extract.Options{OpenPage: func(context.Context, string) (extract.Page, error) { return page, nil }}
	seen := map[string]bool{}
	// An error in the page is reported when it is read for its findings.
	for link, err := range extract.Files(ctx, []string{page.URL}, opts) {
		address, _, _ := strings.Cut(link.URL, "#")
		if err != nil || seen[address] || c.found[address] || !c.Follows(link) {
			continue
		}
		seen[address] = true
		if u, err := fetch.Parse(address); err == nil && u.Host == host {
			links = append(links, u)
		}
	}
	return links
}
