package github

import (
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// site is GitHub as a visitor sees it: pages and raw files. No token comes near it.
type site struct {
	client *network.Client
	// api only says when the run has given up on GitHub.
	api   *api.Client
	pages *memo.Recent[pageKey, *page]
}

// A patience says whether a request is worth waiting for.
type patience bool

const (
	mayWait patience = true
	noWait  patience = false
)

type pageKey struct {
	address string
	patience
}

func newSite(client *network.Client, apiClient *api.Client) *site {
	return &site{client: client, api: apiClient, pages: memo.NewRecent(16<<20, pageSize)}
}

func (s *site) get(
	ctx context.Context, u *url.URL, p patience, want func(*network.Response) int64,
) (*network.Response, verdict.Verdict) {
	ctx, cancel := s.api.UntilStopped(ctx)
	defer cancel()
	resp, err := s.client.Do(ctx, network.Request{URL: u, Want: want, NoWait: p == noWait, NoRetry: p == noWait})
	var v verdict.Verdict
	switch {
	case err != nil && s.api.HasStopped():
		return nil, s.api.StoppedVerdict()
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

func (s *site) page(ctx context.Context, address string, p patience) *page {
	u, err := network.Parse(address)
	if err != nil {
		return &page{Verdict: network.Explain(err)}
	}
	// These spellings would only cost a redirect.
	u.Scheme, u.User, u.Fragment, u.RawFragment = "https", nil, "", ""
	u.Host = strings.TrimPrefix(strings.TrimPrefix(u.Hostname(), "www."), "redirect.")
	key := pageKey{u.String(), p}
	if parsed, _ := ghlink.Parse(key.address); parsed.Kind == ghlink.Repo {
		key.address = parsed.WithRepo(strings.ToLower(parsed.Repo))
	}
	return s.pages.Get(key, func() *page {
		resp, v := s.get(ctx, u, p, web.WantHTML)
		if v.Status != verdict.OK {
			return &page{Verdict: v}
		}
		return readPage(resp)
	})
}

// patience is for a page or a raw file about something that the API also knows.
func (l *link) patience(ctx context.Context) patience { return patience(!l.tokenSees(ctx)) }

// viewPage fetches a page of the link's repository, if a visitor can see it at all.
func (l *link) viewPage(ctx context.Context, view ghlink.View, name string, p patience) *page {
	return l.visit(ctx, urlOn(siteHost, l.repository(ctx).name, string(view), name), p)
}

// ownPage fetches the link's own address.
func (l *link) ownPage(ctx context.Context, p patience) *page {
	return l.visit(ctx, l.WithRepo(l.repository(ctx).name), p)
}

// visit fetches an address within the link's repository.
func (l *link) visit(ctx context.Context, address string, p patience) *page {
	switch repo := l.repository(ctx); {
	case repo.problem != nil:
		return &page{Verdict: *repo.problem}
	case repo.private:
		return &page{Verdict: verdict.For(verdict.PrivateRepository, "")}
	}
	return l.site.page(ctx, address, p)
}
