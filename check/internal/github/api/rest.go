package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// A MediaType chooses the form of a REST reply.
type MediaType string

// The media types.
const (
	JSON MediaType = "application/vnd.github+json"
	Raw  MediaType = "application/vnd.github.raw" // a file's bytes
	SHA  MediaType = "application/vnd.github.sha" // a commit's full SHA, without its diff

	textMatches MediaType = "application/vnd.github.text-match+json"
)

// A Request is a GET on the REST API.
type Request struct {
	Path   string // without the first slash
	Query  url.Values
	Accept MediaType // JSON by default
	// Owner is whose data it asks for. Without one, the token is not sent.
	Owner string
	// Unless a request is TokenOnly, it falls back on a visitor's quota of 60 an hour.
	TokenOnly bool
}

// A Reply is an answer from REST, or why there is none. Its Verdict goes by the status.
type Reply struct {
	verdict.Verdict
	Body []byte
	// Complete reports whether Body is all of it.
	Complete bool
}

// Decode reports whether the reply is a success that holds a T.
func Decode[T any](r Reply) (value T, ok bool) {
	ok = r.Status == verdict.OK && json.Unmarshal(r.Body, &value) == nil
	return value, ok
}

// Get asks with the token where it can, and otherwise, if the request allows, without.
func (c *Client) Get(ctx context.Context, req Request) Reply {
	u := &url.URL{Scheme: "https", Host: Host, Path: "/" + req.Path, RawQuery: req.Query.Encode()}
	reply := Reply{Verdict: verdict.For(verdict.NeedsToken, "GitHub's API cannot be asked without a token that it takes")}
	if req.Owner != "" && c.HasTokenFor(req.Owner) {
		reply = c.getOnce(ctx, c.restQuota, u, cmp.Or(req.Accept, JSON))
		isDenied := reply.Reason == verdict.LoginRequired || reply.Reason == verdict.BotWall
		if !isDenied && reply.Reason != verdict.RateLimited {
			return reply
		}
	}
	if req.TokenOnly {
		return reply
	}
	return c.getOnce(ctx, c.visitorQuota, u, cmp.Or(req.Accept, JSON))
}

// Search asks for a few public "issues" or "commits", with the passages that matched.
func (c *Client) Search(ctx context.Context, what, query string) Reply {
	values := url.Values{"q": {query + " is:public"}, "per_page": {"20"}}
	u := &url.URL{Scheme: "https", Host: Host, Path: "/search/" + what, RawQuery: values.Encode()}
	if c.hasToken() {
		if reply := c.getOnce(ctx, c.searchQuota, u, textMatches); c.hasToken() {
			return reply
		}
	}
	return c.getOnce(ctx, c.visitorSearchQuota, u, textMatches)
}

type replyKey struct {
	quota   *quota
	address string
	accept  MediaType
}

func replySize(key replyKey, r Reply) int {
	if r.Status == verdict.Unverified || len(r.Body) > largestKept {
		return memo.Discard
	}
	return entryBytes + len(key.address) + cap(r.Body)
}

func (c *Client) getOnce(ctx context.Context, q *quota, u *url.URL, accept MediaType) Reply {
	return c.replies.Get(replyKey{q, u.String(), accept}, func() Reply {
		ctx, cancel := c.UntilStopped(ctx)
		defer cancel()
		resp, err := c.send(ctx, q, network.Request{URL: u, Header: http.Header{"Accept": {string(accept)}}})
		switch {
		case err != nil && c.HasStopped():
			return Reply{Verdict: c.StoppedVerdict()}
		case errors.Is(err, network.ErrQuotaSpent):
			q.warnOnce()
			return Reply{Verdict: q.verdict()}
		case err != nil:
			return Reply{Verdict: network.Explain(err)}
		}
		return replyOf(resp)
	})
}

func replyOf(resp *network.Response) Reply {
	reply := Reply{resp.Verdict(), resp.Body, resp.Complete}
	// A block for breaking the terms of service is a 403 that names its reason.
	var refusal struct{ Block struct{ Reason string } }
	isBlocked := resp.Status == http.StatusForbidden && json.Unmarshal(resp.Body, &refusal) == nil && refusal.Block.Reason != ""
	if isBlocked || resp.Status == http.StatusUnavailableForLegalReasons {
		reply.Status = verdict.Broken
		reply.Reason = verdict.TakenDown
	}
	return reply
}
