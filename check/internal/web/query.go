package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Where the query names the page, as in view.php?id=12, a probe varies the query.

// idKey matches the names by which blogs, forums and wikis call a page.
var idKey = lazyregexp.New(`^(?:p|page_id|attachment_id|id|post|postid|topic|thread|article)$`)

// hasIDQuery reports whether the query plainly names a post by its number.
func hasIDQuery(u *url.URL) bool {
	return slices.ContainsFunc(selectorsOf(u), func(s selector) bool { return s.isNumber() && idKey().MatchString(s.key) })
}

// A selector is a parameter that may choose the page.
type selector struct {
	key, value string
	// index is its place among the parts of the query.
	index int
}

func (s selector) isNumber() bool { return ascii.IsNumber(s.value) }

// maxSelectors bounds the probes for one link.
const maxSelectors = 2

// selectorsOf returns the first of the parameters that do more than label the visitor.
func selectorsOf(u *url.URL) (selectors []selector) {
	for i, pair := range strings.Split(u.RawQuery, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if value != "" && !address.IsTracking(key) && len(selectors) < maxSelectors {
			selectors = append(selectors, selector{key, value, i})
		}
	}
	return selectors
}

// madeUpIn returns the address with a value that names nothing.
func (s selector) madeUpIn(u *url.URL) *url.URL {
	return s.replacedIn(u, s.key+"="+madeUpLike(s.value))
}

func (s selector) replacedIn(u *url.URL, pairs ...string) *url.URL {
	varied := url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: u.Path, RawPath: u.RawPath}
	varied.RawQuery = strings.Join(slices.Replace(strings.Split(u.RawQuery, "&"), s.index, s.index+1, pairs...), "&")
	return &varied
}

// isFallbackForQuery reports whether the page is what a made-up value gives, though the parameter is not ignored.
func (c *Checker) isFallbackForQuery(ctx context.Context, got *reply) bool {
	p := got.page
	at := got.URL
	if p.isShell || expires(at) {
		return false
	}
	return slices.ContainsFunc(selectorsOf(at), func(s selector) bool {
		// A number past the end of a long list or thread often gives its last page.
		isPageNumber := s.isNumber() && !idKey().MatchString(s.key) && p.notice == "" && !p.isShort
		if isPageNumber || !isFallback(got, c.ask(ctx, got, s.madeUpIn(at))) {
			return false
		}
		isNoticeForID := p.notice != "" && idKey().MatchString(s.key)
		if isNoticeForID || p.isUnaskedNotice(at) {
			return true
		}
		without := c.ask(ctx, got, s.replacedIn(at))
		_, failed := without.failure()
		isIgnored := without.isPage() && p.content.sharesProse(&without.page.content)
		return !failed && !isIgnored
	})
}

// dropsUnknownValue reports whether a redirect has dropped the link's selector as it does for a made-up value,
// on a site that does not simply drop every query.
func (c *Checker) dropsUnknownValue(ctx context.Context, link *url.URL, got *reply) bool {
	return slices.ContainsFunc(selectorsOf(link), func(s selector) bool {
		if got.URL.Query().Has(s.key) || settingKey().MatchString(s.key) ||
			!landsAlike(link, got, c.ask(ctx, got, s.madeUpIn(link))) {
			return false
		}
		other := c.ask(ctx, got, s.replacedIn(link, madeUpName+"=1"))
		return other.err == nil && other.URL.Query().Has(madeUpName)
	})
}

// settingKey matches what a site takes note of in a cookie, and then drops.
var settingKey = lazyregexp.New(`(?i)^(?:ref\w*|aff\w*|via|source|lang\w*|locale|hl|theme)$`)
