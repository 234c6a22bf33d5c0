package web

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
)

// A wall is a service that turns programs away. Many answer 200 or 202, so no
// status can be trusted before the three tables below have been consulted.

// wallReplies are known by their status and headers.
var wallReplies = []struct {
	name    string
	matches func(*network.Response) bool
}{
	{"Cloudflare", func(r *network.Response) bool { return r.Header.Get("Cf-Mitigated") == "challenge" }},
	{"AWS WAF", func(r *network.Response) bool { return r.Header.Get("X-Amzn-Waf-Action") != "" }},
	{"Vercel", func(r *network.Response) bool { return r.Header.Get("X-Vercel-Mitigated") == "challenge" }},
	{"DataDome", func(r *network.Response) bool {
		showsCaptcha := isRefusal(r) && bytes.Contains(r.Body, []byte("captcha-delivery.com"))
		return showsCaptcha || slices.Contains([]string{"1", "2"}, r.Header.Get("X-Dd-B"))
	}},
	{"Akamai", func(r *network.Response) bool {
		return isRefusal(r) && slices.ContainsFunc(r.Header.Values("Set-Cookie"), func(cookie string) bool {
			return strings.HasPrefix(cookie, "_abck=")
		})
	}},
	{"LinkedIn", func(r *network.Response) bool { return r.Status == 999 }},
	{"Reddit", func(r *network.Response) bool {
		return isRefusal(r) && strings.HasSuffix("."+r.URL.Hostname(), ".reddit.com")
	}},
}

// wallAddresses are known by where they redirect or refresh to.
var wallAddresses = []addressSign{
	{"SiteGround", re(`/\.well-known/(?:sg)?captcha/`)},
	{"Google's consent page", re(`^consent\.(?:google\.[a-z.]+|youtube\.com)/`)},
	{"Google", re(`^www\.google\.com/sorry/`)},
	{"Sina Visitor System", re(`^(?:visitor\.)?passport\.weibo\.(?:com|cn)/visitor/`)},
}

// wallPages are known by their markup.
var wallPages = []sign{
	{name: "Anubis", anchor: "anubis_challenge", maxText: longStub},
	{name: "Anubis", resource: re(`/\.within\.website/x/cmd/anubis/`), maxText: longStub},
	{name: "Cloudflare", script: re(`\b_cf_chl_opt\b`)},
	{name: "DataDome", resource: re(`//[\w.]*captcha-delivery\.com/`)},
	{name: "DataDome", script: re(`captcha-delivery\.com`)},
	{name: "Fastly", resource: re(`/_fs-ch-`), title: re(`^(?:Client Challenge)?$`)},
	{name: "Fastly", title: re(`^Client Challenge$`), maxText: briefTextBytes},
	// Imperva also adds a script with this address to the pages that it lets through.
	{name: "Imperva", frame: re(`/_Incapsula_Resource`)},
	{name: "Imperva", resource: re(`/_Incapsula_Resource`), title: re(`^$`), text: re(`^$`)},
	{name: "Imperva", text: re(`^Request unsuccessful\. Incapsula incident ID`)},
	{name: "PerimeterX", anchor: "px-captcha"},
	{name: "Reddit", title: re(`^(?:Reddit - )?Please wait for verification$`)},
	{name: "Sina Visitor System", title: re(`^Sina Visitor System$`)},
	{name: "Sucuri", script: re(`\bsucuri_cloudproxy_js\b`)},
	{
		name:  "a browser check",
		title: re(`^(?:Just a moment\.\.\.|Checking your browser\b.*|DDoS-Guard|Pardon Our Interruption)$`),
	},
	{name: "a browser check", maxText: briefTextBytes,
		text: re(`(?i)\b(?:checking your browser|enable javascript and cookies to continue|` +
			`(?:verify|verifying|confirm|prove) (?:that )?you(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot))\b`)},
}

func isRefusal(r *network.Response) bool {
	return r.Status == http.StatusForbidden || r.Status == http.StatusTooManyRequests ||
		r.Status == http.StatusServiceUnavailable
}

// wallOf returns the name of the wall that sent the reply, or "". The page may be nil.
func wallOf(resp *network.Response, p *pageFacts) string {
	for _, wall := range wallReplies {
		if wall.matches(resp) {
			return wall.name
		}
	}
	switch {
	case p == nil:
		return ""
	case p.wall != nil:
		return p.wall.name
	case p.refresh != nil:
		return matchAddress(wallAddresses, resp.URL, p.refresh)
	}
	return ""
}
