package web

import (
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/fetch"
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
func IsSignIn(from *url.URL, resp *fetch.Response) bool {
	looksLike := func(u *url.URL) bool {
		// Without a query, /auth is as likely to be a chapter of a manual.
		return signInPath().MatchString(u.Path) || signInHost().MatchString(u.Host) ||
			path.Base(u.Path) == "auth" && u.RawQuery != ""
	}
	return len(resp.Hops) > 0 && looksLike(resp.URL) && !looksLike(from)
}

// asksPassword knows a sign-in page by its form, whatever its address. An
// article may have such a form too, but is neither brief nor told where to return.
func asksPassword(from *url.URL, got *reply) bool {
	if got.page == nil || !got.page.hasPassword ||
		strings.TrimSuffix(got.URL.Path, "/") == strings.TrimSuffix(from.Path, "/") {
		return false
	}
	query, _ := url.QueryUnescape(got.URL.RawQuery)
	return got.page.isBrief && !namesOnePage(got.URL) || len(from.Path) > 1 && strings.Contains(query, from.Path)
}
