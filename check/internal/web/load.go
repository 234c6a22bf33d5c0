package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web/platform"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const (
	// confirmingAgent has the form that crawlers use. Some sites answer 404 to any other.
	confirmingAgent = "Mozilla/5.0 (compatible; linkvet; +https://github.com/linkvet/linkvet)"
	confirmAfter    = 150 * time.Millisecond
)

// A request says how to load one address.
type request struct {
	url *url.URL
	// confirming sends confirmingAgent.
	confirming bool
}

// A reply is where a request and its redirects ended, or the error that ended them.
type reply struct {
	*network.Response
	err   error
	page  *pageFacts   // nil unless it is HTML
	plain *plainAnswer // nil unless it is short, and empty, plain text or JSON
	wall  string
	// isMedia is set for an image, a recording or a PDF.
	isMedia bool
	// confirming is that of the request, so that probes can be sent in the same way.
	confirming bool
	// passedScript means that a page on the way had a script, which a browser would have run.
	passedScript bool
}

// loadConfirmed asks a second time if the answer is 404.
func (c *Checker) loadConfirmed(ctx context.Context, req request) *reply {
	first := c.load(ctx, req)
	if first.err != nil || first.Status != http.StatusNotFound || first.wall != "" ||
		c.opts.Accepts(first.URL.Hostname(), first.Status) {
		return first
	}
	if err := network.Sleep(ctx, confirmAfter); err != nil {
		return &reply{err: err}
	}
	req.confirming = true
	second := c.load(ctx, req)
	// Some walls stop only agents that begin with "Mozilla". The 404 was then the site's own answer.
	isForbidden := second.err == nil && second.Status == http.StatusForbidden
	if isForbidden || second.wall != "" {
		return first
	}
	return second
}

func (c *Checker) load(ctx context.Context, req request) *reply {
	got := &reply{confirming: req.confirming}
	var inspected *network.Response
	ask := c.requestFor(req)
	ask.Inspect = func(resp *network.Response) network.Inspection {
		inspected = resp
		got.page = readPage(resp, req.url)
		got.wall = wallOf(resp, got.page)
		needsNoRetry := got.wall != "" || c.opts.Accepts(resp.URL.Hostname(), resp.Status)
		return network.Inspection{IsFinal: !resp.OK() && needsNoRetry, Refresh: got.refreshOf(resp)}
	}
	resp, err := c.client.Do(ctx, ask)
	if err != nil || resp != inspected {
		got.page = nil
		got.wall = ""
	}
	if err != nil {
		got.err = err
		return got
	}
	got.Response = resp
	got.wall = cmp.Or(got.wall, matchAddress(wallAddresses, req.url, resp.URL))
	isMediaByName := got.page == nil && document.IsMedia(resp.URL.Path)
	got.isMedia = viewerType().MatchString(mediaTypeOf(resp.Header)) || isMediaByName
	if got.page == nil {
		got.plain = readPlain(resp, req.url)
	}
	// A probe's reply is remembered, and these would take most of its memory.
	resp.Body = nil
	resp.Header = nil
	return got
}

// fetchAgain gets the body that an outcome does not keep, by the request that decided it.
func (c *Checker) fetchAgain(ctx context.Context, o *outcome) (*network.Response, error) {
	return c.client.Do(ctx, c.requestFor(request{url: o.landed, confirming: o.confirming}))
}

func (c *Checker) requestFor(req request) network.Request {
	// The fragment that happened to come first must not colour what all of them share.
	start := *req.url
	start.Fragment, start.RawFragment = "", ""
	ask := network.Request{URL: &start, Want: wantAnswer, Shared: c.opts.Store, StopAt: isCheckedElsewhere}
	if req.confirming {
		ask.Header = http.Header{"User-Agent": {confirmingAgent}}
	}
	return ask
}

// WantHTML reads every page whole, so that its verdict does not depend on which links to it are known so far.
func WantHTML(resp *network.Response) int64 {
	if IsHTML(resp.Header) {
		return network.MaxBodyBytes
	}
	return 0
}

func wantAnswer(resp *network.Response) int64 {
	if isPlain(resp.Header) {
		return maxPlainBytes
	}
	return WantHTML(resp)
}

var viewerType = lazyregexp.New(`^(?:image|video|audio|font)/|^application/pdf$`)

func isCheckedElsewhere(u *url.URL) bool {
	_, onGitHub := ghlink.Parse(network.Address(u))
	_, onPlatform := platform.APIFor(u)
	return onGitHub || onPlatform
}

// refreshOf returns the address that a reply refreshes to, or nil. A wall's is never followed.
func (r *reply) refreshOf(resp *network.Response) *url.URL {
	to := refreshTarget(resp.URL, resp.Header.Get("Refresh"))
	if to == nil && r.page != nil {
		to = r.page.refresh
	}
	if to == nil || r.wall != "" {
		return nil
	}
	if r.page != nil && r.page.hasScript {
		r.passedScript = true
	}
	return to
}

// unread says why some of the page's anchors may be unknown, or is empty if none is.
func (r *reply) unread() verdict.Reason {
	switch {
	case r.BrokeOff:
		return verdict.ConnectionFailed
	case r.page.hasMoreAnchors:
		return verdict.TooLarge
	}
	return ""
}

// isPage reports whether the reply is the site's own HTML, whatever its status.
func (r *reply) isPage() bool { return r.err == nil && r.page != nil && r.wall == "" }
