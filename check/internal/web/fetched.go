package web

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/textio"
)

// Fetched is what an address gives a crawl.
type Fetched struct {
	Verdict verdict.Verdict
	// Landed is where the redirects ended. After a failure it is the address itself, or nil.
	Landed *url.URL
	// Page has a URL only if the address gave the site's own HTML. Err says why such a page cannot be read.
	Page extract.Page
	Err  error
	// IsShell means that the page shows next to nothing until its script has run.
	IsShell bool
}

// Fetch returns a page with its verdict. The body comes from the store, if that still has it.
func (c *Checker) Fetch(ctx context.Context, u *url.URL) Fetched {
	o := c.outcomeOf(ctx, u)
	got := Fetched{Verdict: o.verdict, Landed: o.URL}
	if o.page == nil || !o.OK() || o.verdict.Reason == verdict.BotWall || o.verdict.Reason == verdict.LoginRequired {
		return got
	}
	got.IsShell = o.page.isShell && o.page.hasScript
	resp, err := c.fetchAgain(ctx, o.reply)
	if err != nil {
		got.Err = errors.New(network.Explain(err).Detail)
		return got
	}
	got.Page, got.Err = PageOf(resp)
	return got
}

// PageOf turns a reply into a page whose links can be listed, or into why there is none.
func PageOf(resp *network.Response) (extract.Page, error) {
	switch {
	case !resp.OK():
		return extract.Page{}, errors.New(resp.Verdict().Detail)
	case resp.BrokeOff:
		return extract.Page{}, errors.New("the page broke off")
	case !resp.Complete:
		return extract.Page{}, fmt.Errorf("the page is %w", textio.TooLargeError{Limit: network.MaxBodyBytes})
	}
	page := extract.Page{URL: network.Address(resp.URL), Format: document.FormatOf(resp.URL.Path), Body: resp.Body}
	if mediaTypeOf(resp.Header) == "text/markdown" {
		page.Format = document.Markdown
	} else if IsHTML(resp.Header) {
		page.Format = document.HTML
		page.Body = textOf(resp)
	}
	return page, nil
}
