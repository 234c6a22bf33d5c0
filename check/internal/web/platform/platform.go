// Package platform checks links to sites whose pages prove nothing, because they
// answer 200 for anything or turn programs away, by asking their keyless APIs.
// If an API fails or surprises, the link is unverified.
package platform

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A Platform is a site with an API of its own.
type Platform struct {
	// Host is where the API is, and Limits say how hard it may be pressed.
	Host   string
	Limits network.Limits
	// BatchSize is how many links one request can ask about, if that is more than one.
	BatchSize int

	// identify returns the id of what an address names, or "" if the API cannot tell whether that exists.
	identify func(u *url.URL) string
	lookUp   func(ctx context.Context, s *session, id string) verdict.Verdict
}

var platforms = []*Platform{
	// YouTube states no rate, so this one is a guess on the gentle side.
	{Host: "www.youtube.com", Limits: network.Limits{Concurrency: 4}, identify: videoOf, lookUp: lookUpVideo},
	{Host: "doi.org", Limits: network.Limits{Concurrency: 4}, identify: doiOf, lookUp: lookUpDOI},
	// crates.io allows one request a second, from a client that names itself.
	{Host: "crates.io", Limits: network.Limits{Concurrency: 1, Interval: time.Second}, identify: crateOf, lookUp: lookUpCrate},
	// An address may make 300 requests a day and 30 a second: see api.stackexchange.com/docs/throttle.
	{
		Host: "api.stackexchange.com", Limits: network.Limits{Concurrency: 1, Interval: 100 * time.Millisecond},
		BatchSize: postsInBatch, identify: postOf, lookUp: lookUpPost,
	},
}

// Of returns the platform whose API can tell whether a link is alive, or nil.
func Of(u *url.URL) *Platform {
	for _, p := range platforms {
		if u.Port() == "" && p.identify(u) != "" {
			return p
		}
	}
	return nil
}

// LimitsOf returns the limits for a host, if it serves one of the APIs.
func LimitsOf(hostname string) (network.Limits, bool) {
	for _, p := range platforms {
		if p.Host == hostname {
			return p.Limits, true
		}
	}
	return network.Limits{}, false
}

// A Checker asks about each thing once, however its links are spelt.
// It is safe for concurrent use, under one context.
type Checker struct {
	sessions map[*Platform]*session
	verdicts *memo.Recent[question, verdict.Verdict]
}

type question struct{ host, id string }

func verdictSize(_ question, v verdict.Verdict) int {
	if v.Reason.IsTransient() {
		return memo.Discard
	}
	const fixedBytes = 400
	return fixedBytes + len(v.Title)
}

// New returns a Checker that makes its requests through client.
func New(client *network.Client) *Checker {
	c := &Checker{sessions: map[*Platform]*session{}, verdicts: memo.NewRecent(8<<20, verdictSize)}
	for _, p := range platforms {
		quota := client.NewQuota(network.QuotaOptions{Service: p.Host, Concurrency: p.Limits.Concurrency})
		c.sessions[p] = &session{client: client, host: p.Host, quota: quota, sending: make(chan struct{}, 1)}
	}
	return c
}

// Check returns the verdict on a link to the platform.
func (c *Checker) Check(ctx context.Context, p *Platform, link *url.URL) verdict.Verdict {
	id := p.identify(link)
	v := c.verdicts.Get(question{p.Host, id}, func() verdict.Verdict { return p.lookUp(ctx, c.sessions[p], id) })
	if v.Status == verdict.OK {
		v.ResolvedURL = network.Address(link)
	}
	return v
}

// A session sends a run's requests to one API.
type session struct {
	client *network.Client
	host   string
	quota  *network.Quota

	batchers memo.Map[string, *network.Batcher[*post]] // by site
	// sending lets one batch go at a time, so that each heeds the pause that the last was told of.
	sending chan struct{}
}

// get asks the API at a path, once any pause is over. The body is zero unless the reply is JSON of its shape.
// otherwise is the verdict if the caller can make nothing of the answer, and is always unverified.
func get[Body any](
	ctx context.Context, s *session, path string, query url.Values,
) (body Body, status int, otherwise verdict.Verdict) {
	resp, err := s.client.Do(ctx, network.Request{
		URL:    &url.URL{Scheme: "https", Host: s.host, Path: path, RawQuery: query.Encode()},
		Header: http.Header{"Accept": {"application/json"}},
		Want:   network.WholeBody,
		Quota:  s.quota,
	})
	switch {
	case errors.Is(err, network.ErrQuotaSpent):
		otherwise = s.rateLimited()
	case err != nil:
		otherwise = network.Explain(err)
	default:
		if decoded := new(Body); json.Unmarshal(resp.Body, decoded) == nil {
			body = *decoded
		}
		status = resp.Status
		otherwise = resp.Verdict()
		otherwise.HTTPStatus = 0 // It is not the page's.
	}
	if otherwise.Status != verdict.Unverified {
		otherwise = verdict.For(verdict.UnexpectedReply, "the API at "+s.host+" gave no answer that could be understood")
	}
	return body, status, otherwise
}

func (s *session) rateLimited() verdict.Verdict {
	return verdict.For(verdict.RateLimited, "the API at "+s.host+" takes no more requests from this address for now")
}

func alive(title string) verdict.Verdict { return verdict.Verdict{Status: verdict.OK, Title: title} }

// firstGroup returns what the pattern's group captures in the text, or "".
func firstGroup(pattern lazyregexp.Regexp, text string) string {
	if match := pattern().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
