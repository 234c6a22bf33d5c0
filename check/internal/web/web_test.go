package web_test

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

var article = strings.Repeat("<p>A paragraph of an article that goes on for a while.</p>", 20)

func TestStatuses(t *testing.T) {
	checktest.Expect(t, checktest.Routes{
		"a.org/200": checktest.Page("A post", article), "a.org/204": checktest.Reply(http.StatusNoContent, ""),
		"a.org/410": checktest.Reply(http.StatusGone, ""), "a.org/401": checktest.Reply(http.StatusUnauthorized, ""),
		"a.org/403": checktest.Reply(http.StatusForbidden, ""), "a.org/405": checktest.Reply(http.StatusMethodNotAllowed, ""),
		"a.org/500": checktest.Reply(http.StatusInternalServerError, ""), "b.org/429": checktest.Reply(http.StatusTooManyRequests, ""),
		"x.lenient.org/": checktest.Reply(http.StatusForbidden, ""),
	}.Network(), check.Options{Hosts: map[string]check.Host{"*.lenient.org": {Accept: []int{403}}}}, map[string]string{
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
	checktest.Expect(t, checktest.Routes{
		"a.org/new": checktest.Page("New", `<h2 id="part">`+article), "a.org/old": checktest.Redirect(permanent, "/new"),
		"a.org/temporary": checktest.Redirect(temporary, "/old"), "a.org/mixed": checktest.Redirect(http.StatusPermanentRedirect, "/temporary"),
		"a.org/dead": checktest.Redirect(permanent, "/none"), "a.org/loop": checktest.Redirect(temporary, "/loop"),
		"a.org/insecure": checktest.Redirect(permanent, "http://a.org/new"), "a.org/inside": checktest.Redirect(temporary, "http://10.0.0.1/"),
		"a.org/refresh": checktest.Page("", `<meta http-equiv="refresh" content="0; URL='/none'">`),
		"a.org/members": checktest.Redirect(temporary, "/login?next=members"), "a.org/login": checktest.Page("Sign in", `<input type="password">`),
		"a.org/staff": checktest.Redirect(permanent, "/signin.html"), "a.org/team": checktest.Redirect(temporary, "/door?to=%2Fteam"),
		"a.org/door": checktest.Page("Welcome", article+`<input type="password">`),
		"a.org/{$}":  checktest.Page("Home", article), "a.org/2012/post": checktest.Redirect(permanent, "/"),
		"a.org/set": checktest.Reply(temporary, "", "Location", "/bounce", "Set-Cookie", "seen=1"),
		"a.org/bounce": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				checktest.Redirect(permanent, "/set")(w, r)
			}
		},
		"a.org/endless/": func(w http.ResponseWriter, r *http.Request) { checktest.Redirect(temporary, r.URL.Path+"x")(w, r) },
		"a.org/cookie": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				checktest.Reply(temporary, "", "Location", "/cookie", "Set-Cookie", "seen=1")(w, r)
			}
		},
	}.Network(), check.Options{}, map[string]string{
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
	n := checktest.Routes{
		"soft.org/": checktest.Page("Page not found", ""), "soft.org/about-404": checktest.Page("What a 404 error means", article),
		"home.org/": checktest.Redirect(http.StatusMovedPermanently, "/index.html"), "home.org/index.html": checktest.Page("Home", article),
		"strict.org/{$}": checktest.Page("Home", article), "strict.org/start": checktest.Redirect(http.StatusFound, "/"),
		"strict.org/post": checktest.Page("404 Not Found: a history", article),
		"app.org/":        checktest.Page("App", `<div id="root"></div><script src="app.js"></script>`),
		"echo.org/":       func(w http.ResponseWriter, r *http.Request) { checktest.Page(r.URL.Path+" was not found", "")(w, r) },
	}.Network()
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://soft.org/a": "suspect soft-404", "https://soft.org/b": "suspect soft-404", "https://soft.org/about-404": "ok",
		"https://home.org/2019/post": "suspect soft-404", "https://echo.org/my-post": "suspect soft-404",
		"https://strict.org/start": "ok", "https://strict.org/post": "ok", "https://app.org/a#b": "unverified catch-all",
	})
	checktest.AssertEqual(t, len(n.Requests("soft.org/linkvet")), 1)
}

func TestSoft404InOtherGuises(t *testing.T) {
	var requests atomic.Int64
	id := func() string { return strconv.FormatInt(1e9+requests.Add(1), 10) }
	const soft = "suspect soft-404"
	checktest.Expect(t, checktest.Routes{
		"section.org/": checktest.Redirect(http.StatusMovedPermanently, "/blog/"), "section.org/blog/": checktest.Page("Blog", article),
		"mixed.org/": checktest.Reply(http.StatusNotFound, "<title>Page not found</title>"), "mixed.org/blog/": checktest.Page("Page not found", ""),
		"error.org/posts/": checktest.Redirect(http.StatusFound, "/404.html"), "error.org/404.html": checktest.Page("Page not found", ""),
		"query.org/": checktest.Page("Page not found", ""),
		"id.org/":    func(w http.ResponseWriter, r *http.Request) { checktest.Page("", "Not found. Request "+id())(w, r) },
		"session.org/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Redirect(http.StatusFound, "/?sid="+id())(w, r)
		},
		"session.org/{$}": checktest.Page("Home", article),
		"same.org/":       checktest.Page("Home", `<link rel="canonical" href="https://same.org/">`+article),
		"room.org/":       checktest.Page("Oops", "<h1>Room 404</h1>"), "room.org/post": checktest.Page("A post", "<h1>Room 404</h1>"+article),
	}.Network(), check.Options{}, map[string]string{
		"https://section.org/2012/post": soft, "https://mixed.org/blog/post": soft, "https://error.org/posts/a": soft,
		"https://query.org/?p=12": soft, "https://id.org/post": soft, "https://session.org/post": soft, "https://same.org/post": soft,
		"https://section.org/blog": "ok", "https://error.org/404.html": "ok", "https://same.org/": "ok", "https://room.org/post": "ok",
	})
}

func TestAnchorsShareOneFetch(t *testing.T) {
	n := checktest.Routes{
		"a.org/post":  checktest.Page("Post", `<h2 id="café"></h2><a name="old"></a>`+strings.Repeat(article, 400)+`<p id="last">`),
		"a.org/a.pdf": checktest.Reply(http.StatusOK, "%PDF", "Content-Type", "application/pdf"),
		"a.org/vast":  checktest.Page("Vast", strings.Repeat(" ", 6<<20)+`<p id="last">`),
	}.Network()
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://a.org/post#caf%C3%A9": "ok", "https://a.org/post#old": "ok", "https://a.org/post#last": "ok",
		"https://a.org/post#top": "ok", "https://a.org/post#:~:text=x": "ok", "https://a.org/post#/route": "ok",
		"https://a.org/post#none": "suspect missing-anchor", "https://a.org/a.pdf#intro": "ok",
		"https://a.org/vast#last": "unverified too-large",
	})
	checktest.AssertEqual(t, len(n.Requests("a.org/post")), 1)
}

func TestAnchorsThatScriptMayAdd(t *testing.T) {
	const script = `<script src="app.js"></script>`
	checktest.Expect(t, checktest.Routes{
		"a.org/mount":   checktest.Page("Docs", article+`<div id="app"></div>`+script),
		"a.org/tracked": checktest.Page("Post", `<main>`+article+`</main>`+script),
	}.Network(), check.Options{}, map[string]string{
		"https://a.org/mount#part": "ok", "https://a.org/tracked#part": "suspect missing-anchor",
	})
}

func TestBotWalls(t *testing.T) {
	walls := checktest.Routes{
		"cloudflare.org/": checktest.Reply(http.StatusServiceUnavailable, "", "Cf-Mitigated", "challenge"),
		"aws.org/":        checktest.Reply(http.StatusAccepted, "", "X-Amzn-Waf-Action", "challenge"),
		"captcha.org/":    checktest.Reply(http.StatusMethodNotAllowed, "", "X-Amzn-Waf-Action", "captcha"),
		"anubis.org/":     checktest.Page("Checking", `<script id="anubis_challenge" type="application/json">{}</script>`),
		"vercel.org/":     checktest.Reply(http.StatusTooManyRequests, "", "X-Vercel-Mitigated", "challenge"),
		"datadome.org/":   checktest.Page("", `<script src="https://ct.captcha-delivery.com/c.js"></script>`),
		"akamai.org/":     checktest.Reply(http.StatusServiceUnavailable, "", "Set-Cookie", "_abck=1"),
		"linkedin.org/":   checktest.Reply(999, ""),
		"www.reddit.com/": checktest.Reply(http.StatusTooManyRequests, ""),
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

func TestWhatIsSent(t *testing.T) {
	var agent, user string
	n := checktest.Routes{"/": func(_ http.ResponseWriter, r *http.Request) {
		agent = r.UserAgent()
		user, _, _ = r.BasicAuth()
	}}.Network()
	checktest.Run(t, n, check.Options{}, "https://me:secret@Bücher.org/é/a%2Fb%7e#x")
	checktest.AssertEqual(t, n.Requests("")[0].Address, "xn--bcher-kva.org/%C3%A9/a%2Fb%7e")
	checktest.AssertEqual(t, []string{strings.Fields(agent)[0], user}, []string{"linkvet", "me"})
}
