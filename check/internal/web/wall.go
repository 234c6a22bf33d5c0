package web

import (
	"bytes"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

// A wall is a service that turns programs away, and how to know it.
// Several answer 200 or 202, so no status can be trusted before this table.
type wall struct {
	name    string
	matches func(*fetch.Response) bool
}

var anubisScript = regexp.MustCompile(`<script[^>]+id=["']?anubis_challenge\b`)

var walls = []wall{
	{"Cloudflare", func(r *fetch.Response) bool { return r.Header.Get("Cf-Mitigated") == "challenge" }},
	{"AWS WAF", func(r *fetch.Response) bool { return r.Header.Get("X-Amzn-Waf-Action") != "" }},
	{"Vercel", func(r *fetch.Response) bool { return r.Header.Get("X-Vercel-Mitigated") == "challenge" }},
	{"Anubis", func(r *fetch.Response) bool {
		return bytes.Contains(r.Body, []byte("anubis_challenge")) && anubisScript.Match(r.Body)
	}},
	{"DataDome", func(r *fetch.Response) bool {
		// An article may mention the address; the challenge is a stub.
		const stubBytes = 4 << 10
		return slices.Contains([]string{"1", "2"}, r.Header.Get("X-Dd-B")) ||
			(isRefusal(r) || len(r.Body) < stubBytes) && bytes.Contains(r.Body, []byte("captcha-delivery.com"))
	}},
	{"Akamai", func(r *fetch.Response) bool {
		return isRefusal(r) && slices.ContainsFunc(r.Header.Values("Set-Cookie"), func(cookie string) bool {
			return strings.HasPrefix(cookie, "_abck=")
		})
	}},
	{"LinkedIn", func(r *fetch.Response) bool { return r.Status == 999 }},
	{"Reddit", func(r *fetch.Response) bool {
		return isRefusal(r) && strings.HasSuffix("."+r.URL.Hostname(), ".reddit.com")
	}},
}

func isRefusal(r *fetch.Response) bool {
	return r.Status == http.StatusForbidden || r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable
}

// wallOf returns the name of the wall that sent the reply, if one did.
func wallOf(resp *fetch.Response) string {
	for _, w := range walls {
		if w.matches(resp) {
			return w.name
		}
	}
	return ""
}

var (
	signInPath = regexp.MustCompile(`(?i)/(?:(?:wp-)?log[-_]?[io]n|sign[-_]?in|servicelogin|authwall|oauth2?/(?:v[\d.]+/)?auth(?:orize)?|sessions?/new)(?:\.php|\.aspx?|\.jsp|\.html?|/|$)`)
	signInHost = regexp.MustCompile(`^(?:login|signin|sso|auth|accounts|consent)\.`)
)

// IsSignIn reports whether redirects have led from a page to a demand to sign in.
func IsSignIn(from *url.URL, resp *fetch.Response) bool {
	looksLike := func(u *url.URL) bool {
		// Without a query, /auth is as likely to be a chapter of a manual.
		return signInPath.MatchString(u.Path) || signInHost.MatchString(u.Host) || path.Base(u.Path) == "auth" && u.RawQuery != ""
	}
	return len(resp.Hops) > 0 && looksLike(resp.URL) && !looksLike(from)
}

// asksPassword knows a sign-in page by its form, whatever its address. An
// article may have such a form too, but is neither brief nor told where to return.
func asksPassword(from *url.URL, got *result) bool {
	if got.page == nil || !got.page.hasPassword || len(got.Hops) == 0 || got.URL.Path == from.Path {
		return false
	}
	query, _ := url.QueryUnescape(got.URL.RawQuery)
	return got.page.brief || len(from.Path) > 1 && strings.Contains(query, from.Path)
}
