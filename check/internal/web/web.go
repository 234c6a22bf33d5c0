// Package web says what an ordinary site's reply means for a link: a soft 404,
// a bot wall, a sign-in page, a missing anchor or a permanent move.
package web

import (
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// headBytes is enough of a page for every verdict but that on an anchor.
const headBytes = 256 << 10

// A Checker fetches each page once, however many fragments of it are linked.
// All its exported fields must be set.
type Checker struct {
	Client *fetch.Client
	// NeedsAnchors reports whether some link may have a fragment of the page,
	// which then has to be read to its end.
	NeedsAnchors func(page string) bool
	// Accepts reports whether the user counts this status from this host as ok.
	Accepts func(hostname string, status int) bool
	// GitHub checks an address that a redirect has led to.
	GitHub func(context.Context, extract.GitHubAddress) verdict.Verdict

	results memo.Map[string, *result]
}

// A result is a fetch, with its body reduced to what the verdicts need.
type result struct {
	*fetch.Response
	err  error
	wall string
	page *page
}

// Check returns the verdict on a link.
func (c *Checker) Check(ctx context.Context, link *url.URL) verdict.Verdict {
	got := c.load(ctx, link)
	if got.err != nil {
		return fetch.Explain(got.err)
	}
	if got.Stopped {
		address, _ := extract.ParseGitHub(WithFragment(got.URL, link))
		v := c.GitHub(ctx, address)
		if to := got.MovedTo(); to != got.URL || v.Suggestion == "" {
			v.Suggestion = ""
			NoteMove(&v, link, to)
		}
		return v
	}

	v := c.judge(ctx, link, got)
	v.HTTPStatus, v.ResolvedURL = got.Status, WithFragment(got.URL, link)
	if v.Status == verdict.OK {
		if got.page != nil && got.OK() {
			v.Title = got.page.title
			noteAnchor(&v, link, got)
		}
		// A chain that ends where it began has only been to fetch a cookie.
		if fetch.WithoutFragment(got.URL) != fetch.WithoutFragment(link) {
			NoteMove(&v, link, got.MovedTo())
		}
	}
	return v
}

// judge returns the verdict on the page, leaving its anchors and moves aside.
func (c *Checker) judge(ctx context.Context, link *url.URL, got *result) verdict.Verdict {
	switch {
	case !got.OK() && c.Accepts(got.URL.Hostname(), got.Status):
		return verdict.Verdict{Status: verdict.OK}
	case got.wall != "":
		return verdict.For(verdict.BotWall, got.wall+" turned the request away")
	case asksPassword(link, got) || IsSignIn(link, got.Response):
		return verdict.For(verdict.LoginRequired, "it redirects to a sign-in page")
	case got.OK():
		if evidence := c.softNotFound(ctx, link, got); evidence != "" {
			return verdict.For(verdict.Soft404, evidence)
		}
	}
	return got.Verdict()
}

func (c *Checker) load(ctx context.Context, link *url.URL) *result {
	address := fetch.WithoutFragment(link)
	return c.results.Get(address, func() *result {
		var got result
		// The fragment that happened to come first must not colour what all of them share.
		start := *link
		start.Fragment, start.RawFragment = "", ""
		got.Response, got.err = c.Client.Do(ctx, fetch.Request{
			URL:  &start,
			Want: func(resp *fetch.Response) int64 { return c.want(address, resp) },
			Final: func(resp *fetch.Response) bool {
				got.page, got.wall = nil, wallOf(resp)
				return got.wall != "" || c.Accepts(resp.URL.Hostname(), resp.Status)
			},
			Refresh: func(resp *fetch.Response) string {
				if got.page = readPage(resp); got.page == nil || got.wall != "" {
					return ""
				}
				return got.page.refresh
			},
			StopAt: func(next *url.URL) bool {
				_, onGitHub := extract.ParseGitHub(next.String())
				return onGitHub
			},
		})
		if got.err == nil {
			if link.Path == madeUpPath && got.Verdict().Status == verdict.Broken {
				got.page = readPage(got.Response)
			}
			got.Body, got.Header = nil, nil
		}
		if got.page != nil && !c.NeedsAnchors(address) {
			got.page.anchors = nil
		}
		return &got
	})
}

func (c *Checker) want(address string, resp *fetch.Response) int64 {
	switch {
	case !IsHTML(resp.Header):
		return 0
	case c.NeedsAnchors(address):
		return fetch.MaxBodyBytes
	}
	return headBytes
}

// NoteMove adds a permanent move to v. Two are told but not suggested: one from
// https to http, and one from deep in a site to its home page, which is no substitute.
func NoteMove(v *verdict.Verdict, link, to *url.URL) {
	if to == nil || v.Status == verdict.Broken || fetch.WithoutFragment(to) == fetch.WithoutFragment(link) {
		return
	}
	v.Note(verdict.PermanentRedirect, "it redirects permanently to "+fetch.WithoutFragment(to))
	toHome := to.Host == link.Host && isHome(to) && depthOf(link) > 1 && !homePath.MatchString(link.Path)
	if (link.Scheme != "https" || to.Scheme == "https") && !toHome {
		v.Suggestion = WithFragment(to, link)
	}
}

// WithFragment returns the address of to, which inherits the link's fragment as in a browser.
func WithFragment(to, link *url.URL) string {
	if address := to.String(); strings.Contains(address, "#") || link.Fragment == "" {
		return address
	}
	return to.String() + "#" + link.EscapedFragment()
}
