package github

import (
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A waitPolicy says whether a request is worth waiting for.
type waitPolicy bool

const (
	mayWait waitPolicy = true
	noWait  waitPolicy = false
)

type pageKey struct {
	address string
	waitPolicy
}

// get fetches a page or a raw file, as anyone can. It never sends the token.
func (c *Checker) get(
	ctx context.Context, u *url.URL, p waitPolicy, want func(*network.Response) int64,
) (*network.Response, verdict.Verdict) {
	ctx, cancel := c.api.UntilStopped(ctx)
	defer cancel()
	resp, err := c.client.Do(ctx, network.Request{URL: u, Want: want, NoWait: p == noWait, NoRetry: p == noWait})
	var v verdict.Verdict
	switch {
	case err != nil && c.api.HasStopped():
		return nil, c.api.StoppedVerdict()
	case err != nil:
		v = network.Explain(err)
	case web.IsSignIn(u, resp):
		v = verdict.For(verdict.LoginRequired, "GitHub shows this page only after a sign-in")
	default:
		v = resp.Verdict()
	}
	if v.Reason == verdict.RateLimited {
		v.Detail = "GitHub is limiting requests from this address"
	}
	return resp, v
}

var (
	searchPage = lazyregexp.New(`^(?:/[^/]+/[^/]+)?/search/?$`)
	filePage   = lazyregexp.New(`^/[^/]+/[^/]+/(?:blob|tree|blame|raw)/`)
)

// scopeOf names the pages that GitHub limits apart from the rest, and more tightly.
func scopeOf(path string) string {
	switch {
	case searchPage().MatchString(path):
		return "search"
	case filePage().MatchString(path):
		return "files"
	}
	return ""
}

func (c *Checker) page(ctx context.Context, address string, p waitPolicy) *visitedPage {
	u, err := network.Parse(address)
	if err != nil {
		return &visitedPage{Verdict: network.Explain(err)}
	}
	// These spellings would only cost a redirect.
	u.Scheme = "https"
	u.User = nil
	u.Fragment, u.RawFragment = "", ""
	u.Host = strings.TrimPrefix(strings.TrimPrefix(u.Hostname(), "www."), "redirect.")
	key := pageKey{u.String(), p}
	if parsed, _ := ghlink.Parse(key.address); parsed.Kind == ghlink.Repo {
		key.address = parsed.WithRepo(strings.ToLower(parsed.Repo))
	}
	return c.pages.Get(key, func() *visitedPage {
		resp, v := c.get(ctx, u, p, web.WantHTML)
		if v.Status != verdict.OK {
			return &visitedPage{Verdict: v}
		}
		return readPage(resp)
	})
}

// waitPolicy is for a page or a raw file about something that the API also knows.
func (l *link) waitPolicy(ctx context.Context) waitPolicy { return waitPolicy(!l.tokenSees(ctx)) }

// viewPage fetches a page of the link's repository, if a visitor can see it at all.
func (l *link) viewPage(ctx context.Context, view ghlink.View, name string, p waitPolicy) *visitedPage {
	return l.visit(ctx, urlOn(siteHost, l.repository(ctx).name, string(view), name), p)
}

// ownPage fetches the link's own address. For a repository, that is the page by which a visitor has found it.
func (l *link) ownPage(ctx context.Context, p waitPolicy) *visitedPage {
	if l.Kind == ghlink.Repo {
		return l.visit(ctx, urlOn(siteHost, l.Repo), p)
	}
	return l.visit(ctx, l.WithRepo(l.repository(ctx).name), p)
}

// visit fetches an address within the link's repository.
func (l *link) visit(ctx context.Context, address string, p waitPolicy) *visitedPage {
	switch repo := l.repository(ctx); {
	case repo.problem != nil:
		return &visitedPage{Verdict: *repo.problem}
	case repo.private:
		return &visitedPage{Verdict: verdict.For(verdict.PrivateRepository, "")}
	}
	return l.page(ctx, address, p)
}
