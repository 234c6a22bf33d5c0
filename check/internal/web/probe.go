package web

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
)

// A probe is a request for a made-up address, which shows what a site answers
// for a page that it lacks. The address depends on the link alone, never on the
// links that came before it, and says who asked and why.
const (
	madeUpName = "linkvet-no-such-page-5c1f9e27"
	// The second has other words, so that a page of similar addresses lists other ones.
	secondMadeUpName = "linkvet-made-up-address-8d3b6a04"
	madeUpID         = "2047483647"

	likewise = ", as a made-up address on that site does"
)

// madeUpLike returns a number for a number, since a route may take nothing else.
func madeUpLike(value string) string {
	if ascii.IsNumber(value) {
		return madeUpID
	}
	return madeUpName
}

type probeKey struct {
	address    string
	confirming bool
	// notice is the digest of the page for whose sake a probe is repeated, or 0.
	notice uint32
}

func probeSize(key probeKey, r *reply) int {
	switch v, _ := r.failure(); {
	case network.WasRejected(r.err):
		return memo.Discard
	case v.Reason.IsTransient(), key.notice != 0:
		return memo.Briefly
	}
	const fixedBytes = 500
	return fixedBytes + 2*len(key.address) + r.page.size()
}

// sample returns what the site of u answers at a path, when asked in the way that gave got.
func (c *Checker) sample(ctx context.Context, got *reply, u *url.URL, path string) *reply {
	return c.ask(ctx, got, &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: path})
}

func (c *Checker) ask(ctx context.Context, got *reply, at *url.URL) *reply {
	return c.probe(ctx, at, probeKey{address: network.Address(at), confirming: got.confirming})
}

func (c *Checker) probe(ctx context.Context, at *url.URL, key probeKey) *reply {
	return c.probes.Get(key, func() *reply {
		answer := c.load(ctx, request{url: at, confirming: key.confirming})
		if answer.page != nil {
			answer.page.anchors = ""
		}
		return answer
	})
}

func (c *Checker) probeHost(ctx context.Context, got *reply, u *url.URL) *reply {
	return c.sample(ctx, got, u, "/"+madeUpName)
}

// probeFolder ends its address as u's ends, since servers often route by that.
func (c *Checker) probeFolder(ctx context.Context, got *reply, u *url.URL, folder string) *reply {
	ending := extensionOf(path.Base(u.Path))
	if strings.HasSuffix(u.Path, "/") {
		ending = "/"
	}
	return c.sample(ctx, got, u, folder+madeUpName+ending)
}

// compareWithProbes returns the verdict on a link that the site answers as it
// does a made-up one. Otherwise it returns the zero Verdict.
func (c *Checker) compareWithProbes(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	if errorPath().MatchString(link.Path) {
		return verdict.Verdict{}
	}
	if v := c.compareLandings(ctx, link, got); v.Status != "" {
		return v
	}
	landsOnHome := homePath().MatchString(got.URL.Path) && selectorsOf(got.URL) == nil
	switch {
	case got.plain != nil:
		return c.comparePlain(ctx, got)
	case got.page == nil:
		return verdict.Verdict{}
	case landsOnHome || isHome(link):
		return c.compareHome(ctx, got)
	case c.showsFallback(ctx, got):
		return explainFallback(got)
	}
	// A page that looks dead is not called ok just because the probe has failed.
	p := got.page
	if isNotice := p.isBrief && p.notice != ""; isNotice || p.isShell {
		if v, failed := c.probeHost(ctx, got, got.URL).failure(); failed {
			return verdict.For(v.Reason,
				"the page looks empty or missing, and a made-up address could not be compared with it: "+v.Detail)
		}
	}
	if p.isUnaskedNotice(got.URL) && !p.isAbout(got.URL) {
		return verdict.For(verdict.UnexpectedReply, `the page says little but "`+p.notice+`"`)
	}
	if c.showsNewNotice(ctx, got) {
		return sameForAll
	}
	return verdict.Verdict{}
}

// showsNewNotice probes again for a page that looks like a notice, since the remembered probe may be older than that.
func (c *Checker) showsNewNotice(ctx context.Context, got *reply) bool {
	p := got.page
	if !p.isThin() || p.isPost || p.hasWordOf(got.URL) {
		return false
	}
	at := &url.URL{Scheme: got.URL.Scheme, User: got.URL.User, Host: got.URL.Host, Path: "/" + secondMadeUpName}
	probe := c.probe(ctx, at, probeKey{network.Address(at), got.confirming, p.content.digest()})
	return probe.answersAll() && isFallback(got, probe)
}

// failure explains a reply that says nothing of the address, because the host was down or busy.
func (r *reply) failure() (v verdict.Verdict, failed bool) {
	if r.err != nil {
		v = network.Explain(r.err)
		return v, v.Status == verdict.Unverified
	}
	v = r.Verdict()
	return v, v.Reason == verdict.RateLimited || r.Status == http.StatusServiceUnavailable
}
