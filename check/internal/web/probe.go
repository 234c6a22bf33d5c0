package web

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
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
	if key.notice != 0 && r.err == nil {
		return memo.Briefly
	}
	return r.size(r.byStatus())
}

func (c *Checker) inquire(ctx context.Context, got *reply) inquiry {
	return inquiry{got, func(at *url.URL, notice uint32) *reply {
		return c.probes.Get(probeKey{network.Address(at), got.confirming, notice}, func() *reply {
			answer := c.load(ctx, at, got.confirming)
			if answer.page != nil {
				answer.page.anchors = ""
			}
			return answer
		})
	}}
}

func onSiteOf(u *url.URL, path string) *url.URL {
	return &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: path}
}

func (q inquiry) probePath(u *url.URL, path string) *reply { return q.send(onSiteOf(u, path), 0) }

func (q inquiry) probeHost(u *url.URL) *reply { return q.probePath(u, "/"+madeUpName) }

// probeFolder ends its address as u's ends, since servers often route by that.
func (q inquiry) probeFolder(u *url.URL, folder string) *reply {
	ending := extensionOf(path.Base(u.Path))
	if strings.HasSuffix(u.Path, "/") {
		ending = "/"
	}
	return q.probePath(u, folder+madeUpName+ending)
}

// probeQuery asks for u with the pairs, if any, in place of one of its parameters.
func (q inquiry) probeQuery(u *url.URL, s selector, pairs ...string) *reply {
	varied := onSiteOf(u, u.Path)
	varied.RawPath = u.RawPath
	varied.RawQuery = strings.Join(slices.Replace(strings.Split(u.RawQuery, "&"), s.index, s.index+1, pairs...), "&")
	return q.send(varied, 0)
}

// A selector is a parameter that may choose the page, as in view.php?id=12.
type selector struct {
	key, value string
	// index is its place among the parts of the query.
	index int
}

// maxVaried is how many parameters, or parts of the path, are varied for one link.
const maxVaried = 2

// selectorsOf returns the first of the parameters that do more than label the visitor.
func selectorsOf(u *url.URL) (selectors []selector) {
	for i, pair := range strings.Split(u.RawQuery, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if value != "" && !address.IsTracking(key) && len(selectors) < maxVaried {
			selectors = append(selectors, selector{key, value, i})
		}
	}
	return selectors
}

func (s selector) madeUp() string { return s.key + "=" + madeUpLike(s.value) }

// idKey matches the names by which blogs, forums and wikis call a page.
var idKey = lazyregexp.New(`^(?:p|page_id|attachment_id|id|post|postid|topic|thread|article)$`)

func (s selector) hasIDKey() bool { return idKey().MatchString(s.key) }

// hasIDQuery reports whether the query plainly names a post by its number.
func hasIDQuery(u *url.URL) bool {
	return slices.ContainsFunc(selectorsOf(u), func(s selector) bool { return ascii.IsNumber(s.value) && s.hasIDKey() })
}
