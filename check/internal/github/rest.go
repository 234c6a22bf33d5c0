package github

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/verdict"
)

// A restReply is an answer from REST, or why there is none.
type restReply struct {
	verdict.Verdict
	body     []byte
	complete bool
}

func replyOf(resp *fetch.Response) restReply {
	return restReply{resp.Verdict(), resp.Body, resp.Complete}
}

// decode returns nil unless the reply is a success that holds a T.
func decode[T any](r restReply) *T {
	var value T
	if r.Status != verdict.OK || json.Unmarshal(r.body, &value) != nil {
		return nil
	}
	return &value
}

// A restRequest is a GET on the REST API.
type restRequest struct {
	path   []string
	query  url.Values
	accept string // JSON by default
	// Unless a request is tokenOnly, it falls back on the anonymous quota of 60 an hour.
	tokenOnly bool
}

// get asks with the token if it is good for the owner, and else, or for no owner, without.
func (a *api) get(ctx context.Context, owner string, req restRequest) restReply {
	a.restTurns <- struct{}{}
	defer func() { <-a.restTurns }()
	u := &url.URL{Scheme: "https", Host: apiHost, Path: "/" + strings.Join(req.path, "/"), RawQuery: req.query.Encode()}
	if owner != "" && a.hasTokenFor(owner) && !a.tokenQuotaSpent.Load() {
		resp, err := a.do(ctx, fetch.Request{URL: u}, cmp.Or(req.accept, acceptJSON), true)
		switch {
		case err != nil:
			return restReply{Verdict: fetch.Explain(err)}
		case resp.Throttled:
			a.spend(&a.tokenQuotaSpent, "the GitHub token's REST quota is spent; going on without it")
		case resp.Status != http.StatusUnauthorized && resp.Status != http.StatusForbidden:
			return replyOf(resp)
		}
	}
	if req.tokenOnly {
		return restReply{Verdict: verdict.For(verdict.NeedsToken, "GitHub's API cannot be asked without a token")}
	}
	if !a.visitorQuotaSpent.Load() {
		resp, err := a.do(ctx, fetch.Request{URL: u}, cmp.Or(req.accept, acceptJSON), false)
		if err != nil {
			return restReply{Verdict: fetch.Explain(err)}
		}
		if !resp.Throttled {
			return replyOf(resp)
		}
		a.spend(&a.visitorQuotaSpent, "GitHub's API quota for visitors is spent, so some comments stay unverified; set GITHUB_TOKEN to lift it")
	}
	return restReply{Verdict: verdict.For(verdict.RateLimited, "GitHub's API quota for visitors is spent")}
}

func (a *api) spend(quota *atomic.Bool, warning string) {
	if !quota.Swap(true) {
		a.warn(warning)
	}
}

// rest asks about a path in the link's repository.
func (l link) rest(ctx context.Context, req restRequest) restReply {
	repo := l.repository(ctx, l.Repo)
	if repo.problem != nil {
		return restReply{Verdict: *repo.problem}
	}
	req.path = append([]string{"repos", repo.name}, req.path...)
	// To a visitor, everything in a private repository looks missing.
	req.tokenOnly = req.tokenOnly || repo.private
	if repo.visited {
		return l.api.get(ctx, "", req)
	}
	return l.api.get(ctx, ownerOf(l.Repo), req)
}
