package web

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
)

// wallOf returns the name of the bot wall that sent a reply, or "". Many walls answer 200 or 202, so no
// status can be trusted before this has been asked. The page may be nil.
func wallOf(r *network.Response, p *page) string {
	isRefusal := r.Status == http.StatusForbidden || r.Status == http.StatusTooManyRequests ||
		r.Status == http.StatusServiceUnavailable
	isAkamaiCookie := func(cookie string) bool { return strings.HasPrefix(cookie, "_abck=") }
	switch {
	case r.Header.Get("Cf-Mitigated") == "challenge":
		return "Cloudflare"
	case r.Header.Get("X-Amzn-Waf-Action") != "":
		return "AWS WAF"
	case r.Header.Get("X-Vercel-Mitigated") == "challenge":
		return "Vercel"
	case slices.Contains([]string{"1", "2"}, r.Header.Get("X-Dd-B")),
		isRefusal && bytes.Contains(r.Body, []byte("captcha-delivery.com")):
		return "DataDome"
	case isRefusal && slices.ContainsFunc(r.Header.Values("Set-Cookie"), isAkamaiCookie):
		return "Akamai"
	case r.Status == 999:
		return "LinkedIn"
	case isRefusal && strings.HasSuffix("."+r.URL.Hostname(), ".reddit.com"):
		return "Reddit"
	case p != nil && p.wall != nil:
		return p.wall.name
	case p != nil && p.refresh != nil:
		return matchAddress(wallAddresses, r.URL, p.refresh)
	}
	return ""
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
	{name: "Anubis", element: css("#anubis_challenge"), maxText: longStub},
	{name: "Anubis", resource: re(`/\.within\.website/x/cmd/anubis/`), maxText: longStub},
	{name: "Cloudflare", script: re(`\b_cf_chl_opt\b`)},
	{name: "DataDome", resource: re(`//[\w.]*captcha-delivery\.com/`)},
	{name: "DataDome", script: re(`captcha-delivery\.com`)},
	{name: "Fastly", resource: re(`/_fs-ch-`), title: re(`^(?:Client Challenge)?$`)},
	{name: "Fastly", title: re(`^Client Challenge$`), maxText: briefTextBytes},
	// Imperva also adds a script with this address to the pages that it lets through.
	{name: "Imperva", element: css(`iframe[src*="/_Incapsula_Resource"]`)},
	{name: "Imperva", resource: re(`/_Incapsula_Resource`), title: re(`^$`), text: re(`^$`)},
	{name: "Imperva", text: re(`^Request unsuccessful\. Incapsula incident ID`)},
	{name: "PerimeterX", element: css("#px-captcha")},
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
