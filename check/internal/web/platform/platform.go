// Package platform checks links to sites whose pages prove nothing, because they
// answer 200 for anything or turn programs away, by asking their keyless APIs.
// Each site is one file. If an API fails or surprises, the link is unverified.
package platform

import (
	"context"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A platform is a site with an API of its own.
type platform interface {
	// api describes the API's host and limits.
	api() API
	// identify returns what an address names, if the API can tell whether that exists.
	identify(u *url.URL) (subject, bool)
	// lookUp asks about up to api().BatchSize ids of one group, and returns a verdict for each, in order.
	lookUp(ctx context.Context, s *session, group string, ids []string) []verdict.Verdict
}

var platforms = []platform{youTube{}, stackExchange{}, cratesIO{}, doi{}}

// An API says where a platform is asked, and how hard it may be pressed.
type API struct {
	Host   string
	Limits network.Limits
	// BatchSize is how many links one request can ask about.
	BatchSize int
}

// A subject is the thing that a link names. Those of one group can share a request.
type subject struct{ group, id string }

func find(u *url.URL) (platform, subject, bool) {
	if u.Port() == "" {
		for _, p := range platforms {
			if named, ok := p.identify(u); ok {
				return p, named, true
			}
		}
	}
	return nil, subject{}, false
}

// firstGroup returns what the pattern's group captures in the text, or "".
func firstGroup(pattern lazyregexp.Regexp, text string) string {
	if match := pattern().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// APIFor returns the API that can tell whether a link is alive, if there is one.
func APIFor(u *url.URL) (API, bool) {
	if p, _, ok := find(u); ok {
		return p.api(), true
	}
	return API{}, false
}

// LimitsOf returns the limits for a host, if it serves one of the APIs.
func LimitsOf(hostname string) (network.Limits, bool) {
	for _, p := range platforms {
		if api := p.api(); api.Host == hostname {
			return api.Limits, true
		}
	}
	return network.Limits{}, false
}

// A Checker asks about each thing once, however its links are spelt.
// It is safe for concurrent use, under one context.
type Checker struct {
	sessions map[platform]*session
	verdicts *memo.Recent[question, verdict.Verdict]
}

type question struct {
	platform
	subject
}

func verdictSize(_ question, v verdict.Verdict) int {
	if v.Reason.IsTransient() {
		return memo.Discard
	}
	const fixedBytes = 400
	return fixedBytes + len(v.Title)
}

// New returns a Checker that makes its requests through client.
func New(client *network.Client) *Checker {
	c := &Checker{sessions: map[platform]*session{}, verdicts: memo.NewRecent(8<<20, verdictSize)}
	for _, p := range platforms {
		c.sessions[p] = newSession(p, client)
	}
	return c
}

// Check returns the verdict on a link, or false if no platform knows the address.
func (c *Checker) Check(ctx context.Context, link *url.URL) (verdict.Verdict, bool) {
	p, named, ok := find(link)
	if !ok {
		return verdict.Verdict{}, false
	}
	v := c.verdicts.Get(question{p, named}, func() verdict.Verdict { return c.sessions[p].ask(ctx, named) })
	if v.Status == verdict.OK {
		v.ResolvedURL = network.Address(link)
	}
	return v, true
}
