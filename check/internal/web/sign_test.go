package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

func TestBotWalls(t *testing.T) {
	walls := checktest.Routes{
		"cloudflare.org/": checktest.Reply(http.StatusServiceUnavailable, "", "Cf-Mitigated", "challenge"),
		"aws.org/":        checktest.Reply(http.StatusAccepted, "", "X-Amzn-Waf-Action", "challenge"),
		"captcha.org/":    checktest.Reply(http.StatusMethodNotAllowed, "", "X-Amzn-Waf-Action", "captcha"),
		"anubis.org/": checktest.Page("Checking",
			`<script id="anubis_challenge" type="application/json">{}</script>`),
		"vercel.org/":         checktest.Reply(http.StatusTooManyRequests, "", "X-Vercel-Mitigated", "challenge"),
		"datadome.org/":       checktest.Page("", `<script src="https://ct.captcha-delivery.com/c.js"></script>`),
		"akamai.org/":         checktest.Reply(http.StatusServiceUnavailable, "", "Set-Cookie", "_abck=1"),
		"fastly.org/":         checktest.Page("Client Challenge", `<script src="/_fs-ch-x/s.js"></script>`),
		"imperva.org/":        html(`<iframe src="/_Incapsula_Resource?a=1">Request unsuccessful.</iframe>`),
		"imperva-script.org/": html(`<script src="/_Incapsula_Resource?a=1"></script>`),
		"siteground.org/": checktest.Reply(http.StatusAccepted,
			`<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=x">`),
		"old-cloudflare.org/": checktest.Reply(http.StatusServiceUnavailable, "<script>window._cf_chl_opt={}</script>"),
		"weibo.org/":          checktest.Page("Sina Visitor System", script),
		"unknown.org/":        checktest.Page("Wait", "<h1>Please verify that you are a human</h1>"),
		"linkedin.org/":       checktest.Reply(999, ""),
		"www.reddit.com/":     checktest.Reply(http.StatusTooManyRequests, ""),
	}
	want := map[string]string{"https://blog.org/": "ok"}
	for host := range walls {
		want["https://"+host] = "unverified bot-wall"
	}
	walls["blog.org/"] = checktest.Page("On walls", "anubis_challenge and captcha-delivery.com"+strings.Repeat(article, 5))
	n := walls.Network()
	checktest.Expect(t, n, check.Options{}, want)
	checktest.AssertEqual(t, len(n.Requests("")), len(want)) // A wall is not tried again.
}

func TestWallYieldsNoTitleAndNoMissingAnchor(t *testing.T) {
	wall := checktest.Page("Client Challenge", "<p>One moment.</p>")
	n := checktest.Routes{
		"a.org/": wall, "accepted.org/": wall,
		"b.org/":              checktest.Redirect(temporary, "https://consent.google.com/ml"),
		"consent.google.com/": checktest.Page("Before you continue", article),
	}.Network()
	opts := check.Options{Hosts: map[string]check.Host{"accepted.org": {Accept: []int{http.StatusOK}}}}
	o := checktest.Expect(t, n, opts, map[string]string{
		"https://a.org/x#part": "unverified bot-wall", "https://b.org/x#part": "unverified bot-wall",
		"https://accepted.org/x#part": "ok",
	})
	for _, f := range o.Findings {
		checktest.AssertEqual(t, f.Title, "")
	}
}

func TestParkedSites(t *testing.T) {
	for name, site := range map[string]http.HandlerFunc{
		"key":    html(`<html data-adblockkey="MFww"><body>` + article),
		"lander": html(`<script>onload = function() { window.location.href = "/lander" }</script>`),
		"script": html(`<script>window.park = "e30="</script>`),
		"sedo": checktest.Page("a.org - a Resources and Information.",
			`<img src="//img.sedoparking.com/a.png">`+article),
		"frame":       html(`<frameset><frame src="http://parkingpage.namecheap.com/?d=a.org"></frameset>`),
		"marketplace": checktest.Redirect(temporary, "https://www.hugedomains.com/domain_profile.cfm?d=a.org"),
		"unclaimed":   checktest.Redirect(temporary, "https://wordpress.com/typo/?subdomain=a"),
		"offer":       checktest.Page("www.a.org", "<h1>Diese Domain ist zu verkaufen</h1>"),
		"sale":        checktest.Page("a.org is for sale!", "<p>Ask us.</p>"),
		"suspended":   checktest.Reply(http.StatusForbidden, "<title>Account Suspended</title>"),
		"cPanel":      checktest.Redirect(temporary, "/cgi-sys/suspendedpage.cgi"),
		"nginx":       checktest.Page("Welcome to nginx!", "<h1>Welcome to nginx!</h1>"),
		"Apache": checktest.Page("Apache2 Debian Default Page: It works",
			"<p>This is the default welcome page.</p>"+article),
		"Plesk": checktest.Page("Domain Default page", "<h1>a.org</h1>"),
		"Tomcat": checktest.Page("Apache Tomcat/9.0.1",
			"<h2>If you're seeing this, you've successfully installed Tomcat.</h2>"+article),
		"WordPress": checktest.Redirect(temporary, "/wp-admin/install.php"),
		"httpd":     html("<h1>It works!</h1>"),
		"lighttpd":  checktest.Page("Welcome page", "<h1>Placeholder page</h1>"+article),
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, checktest.Routes{
				"a.org/": site, "a.org/wp-admin/": checktest.Page("Asennus", ""), "a.org/cgi-sys/": checktest.Page("Kontakt", ""),
				"wordpress.com/":       checktest.Page("Sign up", article),
				"www.hugedomains.com/": checktest.Reply(http.StatusForbidden, "", "Cf-Mitigated", "challenge"),
			}, map[string]string{"https://a.org/": parked, "https://a.org/2014/post": parked})
		})
	}
}

func TestPagesAboutSignsAreAlive(t *testing.T) {
	const quoted = `<pre>&lt;html data-adblockkey="x"&gt; window.park = 1; ` +
		`_cf_chl_opt /_fs-ch- Incapsula incident ID</pre>`
	routes := checktest.Routes{
		"a.org/quotes":  checktest.Page("How parking works", quoted),
		"a.org/nginx":   checktest.Page("Welcome to nginx!", "<article>My first server.</article>"),
		"a.org/long":    checktest.Page("Account suspended", article+article),
		"a.org/boat":    checktest.Page("a.org", "<h1>My boat is for sale</h1><p>Make an offer.</p>"),
		"a.org/domain":  checktest.Page("b.org is for sale", "<p>I no longer need it.</p>"),
		"a.org/welcome": checktest.Page("Welcome page", "<p>Hello.</p>"),
		"a.org/behind":  checktest.Page("A post", `<p>Short.</p><script src="/_Incapsula_Resource?a=1"></script>`),

		"www.hugedomains.com/domain_profile.cfm": checktest.Page("About us", article),
	}
	want := map[string]string{}
	for address := range routes {
		want["https://"+address] = "ok"
	}
	expect(t, routes, want)
}
