package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
)

func TestRedirects(t *testing.T) {
	checktest.Expect(t, checktest.Routes{
		"a.org/new": checktest.Page("New", `<h2 id="part">`+article), "a.org/old": checktest.Redirect(permanent, "/new"),
		"a.org/temporary": checktest.Redirect(temporary, "/old"),
		"a.org/mixed":     checktest.Redirect(http.StatusPermanentRedirect, "/temporary"),
		"a.org/dead":      checktest.Redirect(permanent, "/none"), "a.org/loop": checktest.Redirect(temporary, "/loop"),
		"a.org/insecure": checktest.Redirect(permanent, "http://a.org/new"),
		"a.org/inside":   checktest.Redirect(temporary, "http://10.0.0.1/"),
		"a.org/refresh":  checktest.Page("", `<meta http-equiv="refresh" content="0; URL='/none'">`),
		"a.org/members":  checktest.Redirect(temporary, "/login?next=members"),
		"a.org/login":    checktest.Page("Sign in", `<input type="password">`),
		"a.org/staff":    checktest.Redirect(permanent, "/signin.html"),
		"a.org/team":     checktest.Redirect(temporary, "/door?to=%2Fteam"),
		"a.org/door":     checktest.Page("Welcome", article+`<input type="password">`),
		"a.org/{$}":      checktest.Page("Home", article), "a.org/2012/post": checktest.Redirect(permanent, "/"),
		"a.org/set": checktest.Reply(temporary, "", "Location", "/bounce", "Set-Cookie", "seen=1"),
		"a.org/bounce": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				checktest.Redirect(permanent, "/set")(w, r)
			}
		},
		"a.org/endless/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Redirect(temporary, r.URL.Path+"x")(w, r)
		},
		"a.org/cookie": func(w http.ResponseWriter, r *http.Request) {
			if len(r.Cookies()) == 0 {
				checktest.Reply(temporary, "", "Location", "/cookie", "Set-Cookie", "seen=1")(w, r)
			}
		},
	}.Network(), check.Options{}, map[string]string{
		"https://a.org/old#part":  "moved permanent-redirect https://a.org/new#part",
		"https://a.org/temporary": "ok",
		"https://a.org/mixed":     "moved permanent-redirect",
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
		"https://a.org/2012/post": soft,
		"https://a.org/bounce":    "ok",
		"https://a.org/cookie":    "ok",
	})
}

func TestCookieSetOnTheWay(t *testing.T) {
	needs := func(cookie string, with, without http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Header.Get("Cookie"), cookie) {
				with(w, r)
			} else {
				without(w, r)
			}
		}
	}
	const json = `prefs={"a":1}`
	expect(t, checktest.Routes{
		"json.org/post": needs(json, checktest.Page("Post", article),
			checktest.Reply(temporary, "", "Location", "/post", "Set-Cookie", json)),
		// The other host's cookie changes nothing that is sent to the first.
		"a.org/post": checktest.Redirect(temporary, "https://gate.org/"), "a.org/open": checktest.Page("Post", article),
		"gate.org/": needs("seen", checktest.Redirect(temporary, "https://a.org/open"),
			checktest.Reply(temporary, "", "Location", "https://a.org/post", "Set-Cookie", "seen=1")),
		"js.org/post":  checktest.Redirect(temporary, "/check"),
		"js.org/check": html(`<script>document.cookie="js=1"</script><meta http-equiv=refresh content="0;/post">`),
		"loop.org/a":   html(`<meta http-equiv=refresh content="0;/b">`), "loop.org/b": checktest.Redirect(temporary, "/a"),
	}, map[string]string{
		"https://json.org/post": "ok", "https://a.org/post": "ok",
		"https://js.org/post": "unverified unexpected-reply", "https://loop.org/a": "broken redirect-loop",
	})
}

func TestRefresh(t *testing.T) {
	meta := func(content string) string { return `<meta http-equiv="Refresh" content="` + content + `">` }
	const dead = "broken not-found"
	expect(t, checktest.Routes{
		"a.org/posts/new": checktest.Page("New", article), "a.org/Moore's_law": checktest.Page("Moore's law", article),
		"a.org/header":     checktest.Reply(http.StatusOK, "Moved", "Refresh", "0; url=/none", "Content-Type", "text/plain"),
		"a.org/base":       html(`<base href="/posts/">` + meta("0; url=new")),
		"a.org/apostrophe": html(meta("0; url=/Moore's_law")),
		"a.org/stub": html(`<noscript>` + meta("0; url=/none") +
			`</noscript><script>location.replace("/none")</script>`),
		"a.org/article": checktest.Page("Article", `<noscript>`+meta("0; url=/none")+`</noscript>`+article+script),
		"a.org/app":     html(`<noscript>` + meta("0; url=/none") + `</noscript>` + shell),
		"a.org/slow":    checktest.Page("Slow", meta("600; url=/none")+article),
		"a.org/itself":  checktest.Page("Itself", meta("5; url=/itself")+article),
		"a.org/error":   checktest.Reply(http.StatusNotFound, meta("0; url=/posts/new")),
	}, map[string]string{
		"https://a.org/header": dead, "https://a.org/stub": dead, "https://a.org/error": dead,
		"https://a.org/base": "ok", "https://a.org/apostrophe": "ok", "https://a.org/article": "ok",
		"https://a.org/app": "ok", "https://a.org/slow": "ok", "https://a.org/itself": "ok",
	})
}

func TestWhichMovesAreSuggested(t *testing.T) {
	const suggested, told, ignored = "suggested", "moved permanent-redirect", "ok"
	const doubted = "unverified unexpected-reply"
	for _, c := range []struct{ from, to, want string }{
		{"a.org/2014/tiles", "a.org/posts/tiles/", suggested},
		{"a.org/posts/old", "a.org/posts/new", suggested},
		{"a.org/2014/05/tiles.html", "b.org/all-about-tiles", suggested},
		{"a.org/?p=12", "a.org/tiles/", suggested},
		{"a.org/blog", "blog.a.org/", suggested},
		{"kilns.org/", "kilns-and-glazes.dev/", suggested},
		{"a.org/old17", "a.org/p17", suggested},
		{"a.org/docs/installing", "a.org/docs/installation", suggested},
		{"a.org/en/old-guide", "a.org/en-us/guide", suggested},
		{"a.org/tag/old", "a.org/tags/new", suggested},
		{"a.org/how-to-install", "a.org/install", suggested},
		{"a.org/our-latest-news", "a.org/the-latest-news-of-the-week", suggested},

		{"kilns.org/", "casino.example.net/", told},
		{"kilns.org/", "kilns.org/subscribe", told},
		{"a.org/guide/install", "a.org/members-only", told},
		{"a.org/node/4711", "b.org/best-slots", told},
		{"a.org/2014/tiles", "b.org/", told},
		{"a.org/tiles", "a.org/blog/", told},
		{"a.org/2014/05/tiles", "a.org/2014/", told},
		{"a.org/notes-on-gpus/tiles", "a.org/notes-on-gpus/", told},
		{"a.org/posts/tiles", "b.org/company/engineering-blog", told},
		{"a.org/tiles", "list.org/everything", told},
		{"a.org/tiles", "a.org/tag/clay/", told},
		{"a.org/tiles", "a.org/blog/page/2/", told},

		{"a.org/tiles-from-clay", "b.org/engineering/", doubted},
		{"a.org/tiles-from-clay", "a.org/offer?next=tiles-from-clay", doubted},

		{"a.org/download", "b.org/tool.zip?X-Amz-Signature=abc", ignored},
		{"a.org/download", "b.org/tool.zip?Expires=1800000000", ignored},
		{"a.org/post", "a.org/post;jsessionid=8F2A61C0", ignored},
		{"a.org/guide", "a.org/en-US/guide", ignored},
		{"a.org/download", "b.org/tool.zip?md5=Xy12&e=1800000000", ignored},
		{"a.org/guide", "a.org/es-419/guide", ignored},
		{"a.org/guide", "a.org/id-id/guide", ignored},
		{"a.org/guide", "de.a.org/guide", ignored},
		{"a.org/guide", "a.org/guide?hl=en", ignored},
		{"a.org/en/guide", "a.org/fr/guide", ignored},
		{"vary.org/guide", "vary.org/english/guide", ignored},
		{"a.org/latest/guide", "a.org/3.2/guide", ignored},
		{"a.org/tool-latest.zip", "a.org/tool-3.2.zip", ignored},
		{"purl.org/net/terms", "b.org/net/terms", ignored},
	} {
		n := checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
			switch address := r.URL.Host + r.URL.RequestURI(); {
			case address == c.from && r.URL.Host == "vary.org":
				checktest.Reply(permanent, "", "Location", "https://"+c.to, "Vary", "Cookie, Accept-Language")(w, r)
			case address == c.from:
				checktest.Redirect(permanent, "https://"+c.to)(w, r)
			case address == c.to && r.URL.Host == "list.org":
				checktest.Page("List", strings.Repeat(`<h2><a href="/x">A post</a></h2>`, 5))(w, r)
			case address == c.to:
				checktest.Page("Page", article)(w, r)
			default:
				http.NotFound(w, r)
			}
		}}.Network()
		if c.want == suggested {
			c.want = told + " https://" + c.to
		}
		checktest.Expect(t, n, check.Options{}, map[string]string{"https://" + c.from: c.want})
	}
}

func TestANoticeIsNotThePage(t *testing.T) {
	const doubted = "unverified unexpected-reply"
	expect(t, checktest.Routes{
		"acme.org/later": checktest.Page("Acme", "<h1>Back soon</h1>"), "acme.org/long": checktest.Page("Acme", article),
		"acme.org/{$}":        checktest.Redirect(permanent, "/later"),
		"acme.org/acme":       checktest.Redirect(permanent, "/later"),
		"acme.org/node/4711":  checktest.Redirect(permanent, "/later"),
		"acme.org/docs/setup": checktest.Redirect(temporary, "/long"),
		"acme.org/chat":       checktest.Redirect(temporary, "/long"),
		"acme.org/docs/kilns": checktest.Redirect(permanent, "/7"), "acme.org/7": checktest.Page("Kilns", "<p>Hot."),
	}, map[string]string{
		"https://acme.org/": doubted, "https://acme.org/acme": doubted, "https://acme.org/node/4711": doubted,
		"https://acme.org/docs/setup": doubted, "https://acme.org/chat": "ok",
		"https://acme.org/docs/kilns": "moved permanent-redirect https://acme.org/7",
	})
}

func TestABlogsOwnRedirectToAPostIsBelieved(t *testing.T) {
	expect(t, checktest.Routes{
		"acme.org/{$}":                  checktest.Redirect(permanent, "/a-short-note"),
		"acme.org/a-short-note":         checktest.Page("Note", `<link rel=shortlink href="/?p=101"><h1>Note</h1><p>Hello.`),
		"acme.org/node/7":               checktest.Redirect(permanent, "/down-for-now"),
		"acme.org/down-for-now":         checktest.Page("Down", "<article><h1>Down</h1>Back at <time>noon</time>."),
		"acme.org/the-first-headline":   checktest.Redirect(permanent, "/some-better-words"),
		"acme.org/some-better-words":    checktest.Page("Better", "<article>"+article),
		"acme.org/how-kilns-work":       checktest.Redirect(permanent, "/subscribe-to-read-on"),
		"acme.org/subscribe-to-read-on": checktest.Page("Subscribe", article),
	}, map[string]string{
		"https://acme.org/?p=101":             "moved permanent-redirect https://acme.org/a-short-note",
		"https://acme.org/the-first-headline": "moved permanent-redirect",
		"https://acme.org/node/7":             "unverified unexpected-reply",
		"https://acme.org/how-kilns-work":     "unverified unexpected-reply",
	})
}

func TestRedirectsThatLeaveForAnotherChecker(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{
		"short.org/issue": checktest.Redirect(temporary, "https://github.com/acme/tool/issues/99999"),
		"short.org/tool":  checktest.Redirect(permanent, "https://github.com/acme/tool"),
		"short.org/video": checktest.Redirect(temporary, "https://youtu.be/aaaaaaaaaaa"),
		"closed.org/":     checktest.Redirect(permanent, "https://github.com/acme/tool"),
	})
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://short.org/issue": "broken missing-issue", "https://short.org/video": "suspect not-listed",
		"https://short.org/tool":       "moved permanent-redirect https://github.com/acme/tool",
		"https://closed.org/2014/post": soft,
	})
}

func TestAnAddressThatEchoesTheLinkIsNoEvidence(t *testing.T) {
	const moved, doubted = "moved permanent-redirect", "unverified unexpected-reply"
	routes := checktest.Routes{}
	want := map[string]string{}
	for host, end := range map[string]struct{ path, query, title, body, want string }{
		"down.org":    {"/maintenance/a/firing-a-kiln", "", "Back soon", "<p>We are upgrading.", doubted},
		"error.org":   {"/oops", "?from=%2Fa%2Ffiring-a-kiln", "Oops", article, doubted},
		"paywall.org": {"/paywall/firing-a-kiln", "", "Subscribe to read", article, moved},
		"docs.org":    {"/b/firing-a-kiln", "", "Your kiln", "<p>Light it.", moved + " https://docs.org/b/firing-a-kiln"},
		"german.org":  {"/de/a/firing-a-kiln", "", "Brennen", "<p>Anzünden.", "ok"},
	} {
		routes[host+"/a/firing-a-kiln"] = checktest.Redirect(permanent, end.path+end.query)
		routes[host+end.path] = checktest.Page(end.title, end.body)
		want["https://"+host+"/a/firing-a-kiln"] = end.want
	}
	expect(t, routes, want)
}
