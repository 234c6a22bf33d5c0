package web

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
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

// A reply is where a request and its redirects ended, without the body and the header.
type reply struct {
	// After an error the Response has only a URL, which is the link.
	*network.Response
	err error
	// link is what was asked for, and confirming says that confirmingAgent was sent.
	link       *url.URL
	confirming bool

	mediaType string
	page      *page // nil unless it is HTML
	plain     *page // nil unless it is short, and empty, plain text or JSON
	wall      string
	// isAccepted means that it is an error or a wall, but has a status that the user counts as ok.
	isAccepted bool
	// passedScript means that a page on the way had a script, which a browser would have run.
	passedScript bool
}

// loadConfirmed asks a second time if the answer is 404.
func (c *Checker) loadConfirmed(ctx context.Context, link *url.URL) *reply {
	first := c.load(ctx, link, false)
	if first.Status != http.StatusNotFound || first.wall != "" || first.isAccepted {
		return first
	}
	if err := network.Sleep(ctx, confirmAfter); err != nil {
		return &reply{Response: &network.Response{URL: link}, err: err, link: link}
	}
	second := c.load(ctx, link, true)
	// Some walls stop only agents that begin with "Mozilla". The 404 was then the site's own answer.
	if second.Status == http.StatusForbidden || second.wall != "" {
		return first
	}
	return second
}

func (c *Checker) load(ctx context.Context, link *url.URL, confirming bool) *reply {
	got := &reply{link: link, confirming: confirming}
	request := c.requestFor(link, confirming)
	request.Inspect = func(resp *network.Response) network.Inspection {
		got.read(resp, c.opts.Accepts)
		needsNoRetry := got.wall != "" || got.isAccepted
		return network.Inspection{IsFinal: !resp.OK() && needsNoRetry, Refresh: got.followRefresh()}
	}
	resp, err := c.client.Do(ctx, request)
	if err != nil {
		return &reply{Response: &network.Response{URL: link}, err: err, link: link, passedScript: got.passedScript}
	}
	if resp != got.Response { // It is a redirect, which is not inspected.
		got.read(resp, c.opts.Accepts)
	}
	resp.Body = nil
	resp.Header = nil
	return got
}

// read replaces what is known of any earlier response on the way.
func (r *reply) read(resp *network.Response, accepts func(hostname string, status int) bool) {
	r.Response = resp
	r.mediaType = mediaTypeOf(resp.Header)
	r.page = readPage(resp, r.link)
	r.plain = readPlain(resp, r.link)
	r.wall = cmp.Or(wallOf(resp, r.page), matchAddress(wallAddresses, r.link, resp.URL))
	isErrorOrWall := !resp.OK() || r.wall != ""
	r.isAccepted = isErrorOrWall && accepts(resp.URL.Hostname(), resp.Status)
}

// followRefresh returns the address that a reply refreshes to, or nil. A wall's is never followed.
func (r *reply) followRefresh() *url.URL {
	if r.wall != "" {
		return nil
	}
	to := refreshTarget(r.URL, r.Header.Get("Refresh"))
	if r.page != nil {
		to = cmp.Or(to, r.page.refresh)
		if to != nil && r.page.hasScript {
			r.passedScript = true
		}
	}
	return to
}

// fetchAgain gets the body that a reply does not keep.
func (c *Checker) fetchAgain(ctx context.Context, got *reply) (*network.Response, error) {
	return c.client.Do(ctx, c.requestFor(got.URL, got.confirming))
}

func (c *Checker) requestFor(link *url.URL, confirming bool) network.Request {
	// The fragment that happened to come first must not colour what all of them share.
	start := *link
	start.Fragment, start.RawFragment = "", ""
	request := network.Request{URL: &start, Want: wantAnswer, Shared: c.opts.Store, StopAt: isCheckedElsewhere}
	if confirming {
		request.Header = http.Header{"User-Agent": {confirmingAgent}}
	}
	return request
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

func isCheckedElsewhere(u *url.URL) bool {
	_, onGitHub := ghlink.Parse(network.Address(u))
	return onGitHub || platform.Of(u) != nil
}

// byStatus returns the verdict that the status or the error alone gives.
func (r *reply) byStatus() verdict.Verdict {
	if r.err == nil {
		return r.Verdict()
	}
	v := network.Explain(r.err)
	if v.Reason == verdict.RedirectLoop && r.passedScript {
		return verdict.For(verdict.UnexpectedReply,
			"the redirects loop through a page with a script, which may end the loop in a browser")
	}
	return v
}

// hasFailed reports whether the reply says nothing of the address, because the host was down or busy.
func (r *reply) hasFailed() bool {
	if r.err != nil {
		return r.byStatus().Status == verdict.Unverified
	}
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable
}

// isDenial reports whether the site itself says that it has no such page.
func (r *reply) isDenial() bool {
	return r.wall == "" && (r.Status == http.StatusNotFound || r.Status == http.StatusGone)
}

// hasLanded reports whether a request has ended in a success, or at an address that is for another checker.
func (r *reply) hasLanded() bool { return r.OK() || r.Stopped }

// isPage reports whether the reply is the site's own HTML, whatever its status.
func (r *reply) isPage() bool { return r.page != nil && r.wall == "" }

// isServed reports whether the reply is the site's own HTML, with a status of success.
func (r *reply) isServed() bool { return r.isPage() && r.OK() }

var viewerType = lazyregexp.New(`^(?:image|video|audio|font)/|^application/pdf$`)

// isMedia is true of an image, a recording or a PDF, whose fragments name no anchors.
func (r *reply) isMedia() bool {
	return r.page == nil && (viewerType().MatchString(r.mediaType) || document.IsMedia(r.URL.Path))
}

// size is what the reply counts for in a memo.
func (r *reply) size(v verdict.Verdict) int {
	switch {
	case network.WasRejected(r.err):
		return memo.Discard
	case v.Reason.IsTransient():
		return memo.Briefly
	}
	const fixedBytes = 800
	addressBytes := len(r.link.Path) + len(r.link.RawQuery) + len(r.URL.Path) + len(r.URL.RawQuery)
	return fixedBytes + 2*addressBytes + len(v.Detail) + r.page.size() + r.plain.size()
}
