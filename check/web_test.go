package check_test

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
)

var article = strings.Repeat("<p>A paragraph of an article that goes on for a while.</p>", 20)

func TestStatuses(t *testing.T) {
	expect(t, routes{
		"a.org/200": page("A post", article), "a.org/204": reply(http.StatusNoContent, ""),
		"a.org/410": reply(http.StatusGone, ""), "a.org/401": reply(http.StatusUnauthorized, ""),
		"a.org/403": reply(http.StatusForbidden, ""), "a.org/405": reply(http.StatusMethodNotAllowed, ""),
		"a.org/500": reply(http.StatusInternalServerError, ""), "b.org/429": reply(http.StatusTooManyRequests, ""),
		"x.lenient.org/": reply(http.StatusForbidden, ""),
	}.network(), check.Options{Hosts: map[string]check.Host{"*.lenient.org": {Accept: []int{403}}}}, map[string]string{
		"https://a.org/200": "ok", "https://a.org/204": "ok", "https://a.org/404": "broken not-found", "https://a.org/410": "broken gone",
		"https://a.org/401": "unverified login-required", "https://a.org/403": "unverified bot-wall",
		"https://a.org/405": "unverified unexpected-reply", "https://a.org/500": "unverified server-error",
		"https://b.org/429": "unverified rate-limited", "https://x.lenient.org/": "ok",
		"https://a.org:99999/": "broken invalid-url",
		"https://a.org/200...": "ok", "https://a.org/20...": "unverified truncated",
	})
}

func TestRedirects(t *testing.T) {
	const permanent, temporary = http.StatusMovedPermanently, http.StatusFound
	expect(t, routes{
		"a.org/new": page("New", `<h2 id="part">`+article), "a.org/old": redirect(permanent, "/new"),
		"a.org/temporary": redirect(temporary, "/old"), "a.org/mixed": redirect(http.StatusPermanentRedirect, "/temporary"),
		"a.org/dead": redirect(permanent, "/none"), "a.org/loop": redirect(temporary, "/loop"),
		"a.org/insecure": redirect(permanent, "http://a.org/new"), "a.org/inside": redirect(temporary, "http://10.0.0.1/"),
		"a.org/refresh": page("", `<meta http-equiv="refresh" content="0; URL='/none'">`),
		"a.org/members": redirect(temporary, "/login?next=members"), "a.org/login": page("Sign in", `<input type="password">`),
		"a.org/staff": redirect(permanent, "/signin.html"), "a.org/team": redirect(temporary, "/door?to=%2Fteam"),
		"a.org/door": page("Welcome", article+`<input type="password">`),
		"a.org/{$}":  page("Home", article), "a.org/2012/post": redirect(permanent, "/"),
		"a.org/set": reply(temporary, "", "Location", "/bounce", "Set-Cookie", "seen=1"),
		"a.org/bounce": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				redirect(permanent, "/set")(w, r)
			}
		},
		"a.org/endless/": func(w http.ResponseWriter, r *http.Request) { redirect(temporary, r.URL.Path+"x")(w, r) },
		"a.org/cookie": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				reply(temporary, "", "Location", "/cookie", "Set-Cookie", "seen=1")(w, r)
			}
		},
	}.network(), check.Options{}, map[string]string{
		"https://a.org/old#part":  "moved permanent-redirect https://a.org/new#part",
		"https://a.org/temporary": "ok",
		"https://a.org/mixed":     "moved permanent-redirect https://a.org/temporary",
		"https://a.org/dead":      "broken not-found",
		"https://a.org/loop":      "broken redirect-loop",
		"https://a.org/endless/":  "broken redirect-loop",
		"https://a.org/insecure":  "moved permanent-redirect",
		"https://a.org/inside":    "skipped private-address",
		"https://a.org/refresh":   "broken not-found",
		"https://a.org/members":   "unverified login-required",
		"https://a.org/login":     "ok",
		"https://a.org/staff":     "unverified login-required",
		"https://a.org/team":      "unverified login-required",
		"https://a.org/2012/post": "moved permanent-redirect",
		"https://a.org/bounce":    "ok",
		"https://a.org/cookie":    "ok",
	})
}

func TestSoft404(t *testing.T) {
	n := routes{
		"soft.org/": page("Page not found", ""), "soft.org/about-404": page("What a 404 error means", article),
		"home.org/": redirect(http.StatusMovedPermanently, "/index.html"), "home.org/index.html": page("Home", article),
		"strict.org/{$}": page("Home", article), "strict.org/start": redirect(http.StatusFound, "/"),
		"strict.org/post": page("404 Not Found: a history", article),
		"app.org/":        page("App", `<div id="root"></div><script src="app.js"></script>`),
		"echo.org/":       func(w http.ResponseWriter, r *http.Request) { page(r.URL.Path+" was not found", "")(w, r) },
	}.network()
	expect(t, n, check.Options{}, map[string]string{
		"https://soft.org/a": "suspect soft-404", "https://soft.org/b": "suspect soft-404", "https://soft.org/about-404": "ok",
		"https://home.org/2019/post": "suspect soft-404", "https://echo.org/my-post": "suspect soft-404",
		"https://strict.org/start": "ok", "https://strict.org/post": "ok", "https://app.org/a#b": "ok",
	})
	assertEqual(t, len(n.requests("soft.org/linkvet")), 1)
}

func TestSoft404InOtherGuises(t *testing.T) {
	var requests atomic.Int64
	id := func() string { return strconv.FormatInt(1e9+requests.Add(1), 10) }
	const soft = "suspect soft-404"
	expect(t, routes{
		"section.org/": redirect(http.StatusMovedPermanently, "/blog/"), "section.org/blog/": page("Blog", article),
		"mixed.org/": reply(http.StatusNotFound, "<title>Page not found</title>"), "mixed.org/blog/": page("Page not found", ""),
		"error.org/posts/": redirect(http.StatusFound, "/404.html"), "error.org/404.html": page("Page not found", ""),
		"query.org/":      page("Page not found", ""),
		"id.org/":         func(w http.ResponseWriter, r *http.Request) { page("", "Not found. Request "+id())(w, r) },
		"session.org/":    func(w http.ResponseWriter, r *http.Request) { redirect(http.StatusFound, "/?sid="+id())(w, r) },
		"session.org/{$}": page("Home", article),
		"same.org/":       page("Home", `<link rel="canonical" href="https://same.org/">`+article),
		"room.org/":       page("Oops", "<h1>Room 404</h1>"), "room.org/post": page("A post", "<h1>Room 404</h1>"+article),
	}.network(), check.Options{}, map[string]string{
		"https://section.org/2012/post": soft, "https://mixed.org/blog/post": soft, "https://error.org/posts/a": soft,
		"https://query.org/?p=12": soft, "https://id.org/post": soft, "https://session.org/post": soft, "https://same.org/post": soft,
		"https://section.org/blog": "ok", "https://error.org/404.html": "ok", "https://same.org/": "ok", "https://room.org/post": "ok",
	})
}

func TestAnchorsShareOneFetch(t *testing.T) {
	n := routes{
		"a.org/post":  page("Post", `<h2 id="café"></h2><a name="old"></a>`+strings.Repeat(article, 400)+`<p id="last">`),
		"a.org/a.pdf": reply(http.StatusOK, "%PDF", "Content-Type", "application/pdf"),
		"a.org/vast":  page("Vast", strings.Repeat(" ", 6<<20)+`<p id="last">`),
	}.network()
	expect(t, n, check.Options{}, map[string]string{
		"https://a.org/post#caf%C3%A9": "ok", "https://a.org/post#old": "ok", "https://a.org/post#last": "ok",
		"https://a.org/post#top": "ok", "https://a.org/post#:~:text=x": "ok", "https://a.org/post#/route": "ok",
		"https://a.org/post#none": "suspect missing-anchor", "https://a.org/a.pdf#intro": "ok",
		"https://a.org/vast#last": "unverified too-large",
	})
	assertEqual(t, len(n.requests("a.org/post")), 1)
}

func TestAnchorsThatScriptMayAdd(t *testing.T) {
	const script = `<script src="app.js"></script>`
	expect(t, routes{
		"a.org/mount":   page("Docs", article+`<div id="app"></div>`+script),
		"a.org/tracked": page("Post", `<main>`+article+`</main>`+script),
	}.network(), check.Options{}, map[string]string{
		"https://a.org/mount#part": "ok", "https://a.org/tracked#part": "suspect missing-anchor",
	})
}

func TestBotWalls(t *testing.T) {
	walls := routes{
		"cloudflare.org/": reply(http.StatusServiceUnavailable, "", "Cf-Mitigated", "challenge"),
		"aws.org/":        reply(http.StatusAccepted, "", "X-Amzn-Waf-Action", "challenge"),
		"captcha.org/":    reply(http.StatusMethodNotAllowed, "", "X-Amzn-Waf-Action", "captcha"),
		"anubis.org/":     page("Checking", `<script id="anubis_challenge" type="application/json">{}</script>`),
		"vercel.org/":     reply(http.StatusTooManyRequests, "", "X-Vercel-Mitigated", "challenge"),
		"datadome.org/":   page("", `<script src="https://ct.captcha-delivery.com/c.js"></script>`),
		"akamai.org/":     reply(http.StatusServiceUnavailable, "", "Set-Cookie", "_abck=1"),
		"linkedin.org/":   reply(999, ""),
		"www.reddit.com/": reply(http.StatusTooManyRequests, ""),
	}
	want := map[string]string{"https://blog.org/": "ok"}
	for host := range walls {
		want["https://"+host] = "unverified bot-wall"
	}
	walls["blog.org/"] = page("On walls", "anubis_challenge and captcha-delivery.com"+strings.Repeat(article, 5))
	n := walls.network()
	expect(t, n, check.Options{}, want)
	assertEqual(t, len(n.requests("")), len(want)) // A wall is not tried again.
}

func TestWhatIsSent(t *testing.T) {
	var agent, user string
	n := routes{"/": func(_ http.ResponseWriter, r *http.Request) {
		agent = r.UserAgent()
		user, _, _ = r.BasicAuth()
	}}.network()
	run(t, n, check.Options{}, "https://me:secret@Bücher.org/é/a%2Fb%7e#x")
	assertEqual(t, n.requests("")[0].address, "xn--bcher-kva.org/%C3%A9/a%2Fb%7e")
	assertEqual(t, []string{strings.Fields(agent)[0], user}, []string{"linkvet", "me"})
}

func TestRulesMakeNoRequest(t *testing.T) {
	n := routes{}.network()
	opts := check.Options{Kinds: []extract.Kind{extract.KindWeb}, Exclude: []*regexp.Regexp{regexp.MustCompile(`/drafts/`)}}
	expect(t, n, opts, map[string]string{
		"https://example.com/": "skipped placeholder", "https://a.test/": "skipped placeholder", "https://a.org/${x}": "skipped placeholder",
		"https://a.org/{{x}}": "skipped placeholder", "https://a.org/<name>": "skipped placeholder",
		"http://localhost:8080/": "skipped private-address", "http://192.168.0.1/": "skipped private-address",
		"https://a.org/drafts/1": "skipped excluded", tool: "skipped excluded",
	})
	expect(t, n, check.Options{Offline: true}, map[string]string{"https://a.org/": "skipped offline", "#1": "skipped offline"})
	assertEqual(t, len(n.requests("")), 0)
}

func TestWayback(t *testing.T) {
	n := routes{"web.archive.org/cdx/search/cdx": func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("url") {
		case "https://a.org/kept":
			jsonReply(`[["timestamp"], ["20200102030405"]]`)(w, r)
		case "https://a.org/lost":
			jsonReply(`[]`)(w, r)
		}
	}}.network()
	expect(t, n, check.Options{Wayback: true}, map[string]string{
		"https://a.org/kept#x": "broken not-found https://web.archive.org/web/20200102030405/https://a.org/kept#x",
		"https://a.org/lost":   "broken not-found",
		"https://a.org/silent": "broken not-found",
	})
	if asked := n.requests("web.archive.org"); asked[2].at.Sub(asked[0].at).Seconds() < 5 {
		t.Errorf("the look-ups came at %v", asked)
	}
}

func TestWaybackStopsAtItsFirst429(t *testing.T) {
	n := routes{"web.archive.org/": reply(http.StatusTooManyRequests, "", "Retry-After", "1")}.network()
	o := run(t, n, check.Options{Wayback: true}, numbered("https://a.org/%d", 5)...)
	assertEqual(t, o.tally(), map[string]int{"broken not-found": 5})
	assertEqual(t, len(n.requests("web.archive.org")), 1)
	o.assertOneWarning(t, "Internet Archive")
}

func TestOpenPage(t *testing.T) {
	opts := check.Options{Transport: routes{"a.org/old": redirect(http.StatusFound, "/new"), "a.org/new": reply(http.StatusOK, "<a>")}.network()}
	got, err := check.OpenPage(t.Context(), "https://a.org/old", opts)
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, got, extract.Page{URL: "https://a.org/new", Format: extract.FormatHTML, Body: []byte("<a>")})
	if _, err := check.OpenPage(t.Context(), "https://a.org/none", opts); err == nil || !strings.Contains(err.Error(), "404") {
		t.Errorf("the error for a missing page is %v", err)
	}
}
