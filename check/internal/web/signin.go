package web

import (
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	// blogin.g is Blogger's warning about content.
	signInPath = lazyregexp.New(
		`(?i)/(?:(?:wp-)?log[-_]?[io]n(?:[-_]required)?|sign[-_]?in|servicelogin|authwall|blogin\.g|` +
			`oauth2?/(?:v[\d.]+/)?auth(?:orize)?|sessions?/new)(?:\.php|\.aspx?|\.jsp|\.html?|/|$)`)
	signInHost = lazyregexp.New(`^(?:login|signin|sso|auth|accounts|consent)\.`)
)

// IsSignIn reports whether redirects have led from a page to a demand to sign in.
func IsSignIn(from *url.URL, resp *network.Response) bool {
	return len(resp.Hops) > 0 && looksLikeSignIn(resp.URL) && !looksLikeSignIn(from)
}

func looksLikeSignIn(u *url.URL) bool {
	// Without a query, /auth is as likely to be a chapter of a manual.
	isAuthEndpoint := path.Base(u.Path) == "auth" && u.RawQuery != ""
	return signInPath().MatchString(u.Path) || signInHost().MatchString(u.Host) || isAuthEndpoint
}

// asksPassword knows a sign-in page by its form, whatever its address. An
// article may have such a form too, but is neither brief nor told where to return.
func asksPassword(from *url.URL, got *reply) bool {
	if got.page == nil || !got.page.hasPassword ||
		strings.TrimSuffix(got.URL.Path, "/") == strings.TrimSuffix(from.Path, "/") {
		return false
	}
	query, _ := url.QueryUnescape(got.URL.RawQuery)
	isBareForm := got.page.isBrief && !namesOnePage(got.URL)
	returnsToLink := len(from.Path) > 1 && strings.Contains(query, from.Path)
	return isBareForm || returnsToLink
}

// showsPasswordForm reports whether a page that is not meant for signing in has a password form for its content.
func (c *Checker) showsPasswordForm(ctx context.Context, link *url.URL, got *reply) bool {
	p := got.page
	if p == nil || !p.isPasswordForm || p.notice != "" || isHome(link) || looksLikeSignIn(link) {
		return false
	}
	if !p.isBrief && mentions(p.heading, subjectOf(link)) {
		return false
	}
	// A form that is also on the site's page for missing addresses is part of its theme.
	probe := c.probeHost(ctx, got, got.URL)
	if !probe.isPage() || !probe.page.hasPassword {
		return true
	}
	return probe.page.notice == "" && probe.Verdict().Status != verdict.Broken
}
