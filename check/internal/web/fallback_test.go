package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/verdict"
)

func TestSoft404(t *testing.T) {
	n := checktest.Routes{
		"soft.org/":           checktest.Page("Page not found", ""),
		"soft.org/about-404":  checktest.Page("What a 404 error means", article),
		"home.org/":           checktest.Redirect(http.StatusMovedPermanently, "/index.html"),
		"home.org/index.html": checktest.Page("Home", article),
		"strict.org/{$}":      checktest.Page("Home", article), "strict.org/start": checktest.Redirect(http.StatusFound, "/"),
		"strict.org/post": checktest.Page("404 Not Found: a history", article),
		"app.org/":        checktest.Page("App", `<div id="root"></div><script src="app.js"></script>`),
		"echo.org/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Page(r.URL.Path+" was not found", "")(w, r)
		},
	}.Network()
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://soft.org/a": "suspect soft-404", "https://soft.org/b": "suspect soft-404",
		"https://soft.org/about-404": "ok",
		"https://home.org/2019/post": "suspect soft-404", "https://echo.org/my-post": "suspect soft-404",
		"https://strict.org/start": "ok", "https://strict.org/post": "ok", "https://app.org/a#b": "unverified catch-all",
	})
	checktest.AssertEqual(t, len(n.Requests("soft.org/linkvet")), 1)
}

func TestSoft404InOtherGuises(t *testing.T) {
	var requests atomic.Int64
	id := func() string { return strconv.FormatInt(1e9+requests.Add(1), 10) }
	checktest.Expect(t, checktest.Routes{
		"section.org/":       checktest.Redirect(http.StatusMovedPermanently, "/blog/"),
		"section.org/blog/":  checktest.Page("Blog", article),
		"mixed.org/":         checktest.Reply(http.StatusNotFound, "<title>Page not found</title>"),
		"mixed.org/blog/":    checktest.Page("Page not found", ""),
		"error.org/posts/":   checktest.Redirect(http.StatusFound, "/404.html"),
		"error.org/404.html": checktest.Page("Page not found", ""),
		"query.org/":         checktest.Page("Page not found", ""),
		"id.org/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Page("", "Not found. Request "+id())(w, r)
		},
		"session.org/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Redirect(http.StatusFound, "/?sid="+id())(w, r)
		},
		"session.org/{$}": checktest.Page("Home", article),
		"same.org/":       checktest.Page("Home", `<link rel="canonical" href="https://same.org/">`+article),
		"room.org/":       checktest.Page("Oops", "<h1>Room 404</h1>"),
		"room.org/post":   checktest.Page("A post", "<h1>Room 404</h1>"+article),
	}.Network(), check.Options{}, map[string]string{
		"https://section.org/2012/post": soft, "https://mixed.org/blog/post": soft, "https://error.org/posts/a": soft,
		"https://query.org/?p=12": soft, "https://id.org/post": soft,
		"https://session.org/post": soft, "https://same.org/post": soft,
		"https://section.org/blog": "ok", "https://error.org/404.html": "ok",
		"https://same.org/": "ok", "https://room.org/post": "ok",
	})
}

// inTheme wraps a title and a body in a theme that is far longer, and whose sidebar is not marked as one.
func inTheme(title, body string) string {
	return "<title>" + title + `</title><nav><a href="/">Start</a></nav><div>` +
		body + "</div><div>" + article + "</div>" + script
}

func TestFallbacksInAnyLanguage(t *testing.T) {
	var draws atomic.Int64
	words := strings.Fields("alfa bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike")
	word := func() string {
		n := int(draws.Add(1))
		return words[n%len(words)] + " " + words[n/len(words)%len(words)]
	}
	for name, volatile := range map[string]func() string{
		"nothing":      func() string { return "" },
		"a time":       func() string { return fmt.Sprintf("<p>Czas: 0.%d s</p>", draws.Add(1)) },
		"a sidebar":    func() string { return "<aside><p>" + word() + "</p></aside>" },
		"a quotation":  func() string { return "<p>" + word() + "</p>" },
		"other posts":  func() string { return `<li><a href="/a">` + word() + `</a><li><a href="/b">` + word() + "</a>" },
		"a long style": func() string { return "<style>" + strings.Repeat("p{}", 200_000) + "</style>" },
	} {
		t.Run(name, func(t *testing.T) {
			themed := func(title, body string) http.HandlerFunc {
				return pageFor(func(r *http.Request) string {
					return inTheme(title, volatile()+strings.ReplaceAll(body, "PATH", r.URL.Path))
				})
			}
			const notice, post = "<p>Pod adresem PATH niczego nie ma.</p>", "<p>Dziś bez wpisu.</p>"
			expect(t, checktest.Routes{
				"own.org/": themed("Nie znaleziono", notice), "own.org/2020/short": themed("Notka", post),
				"constant.org/": themed("Warsztat", notice), "constant.org/2020/short": themed("Warsztat", post),
				"home.org/": themed("Warsztat", ""), "home.org/2020/short": themed("Warsztat", post),
			}, map[string]string{
				"https://own.org/2020/tiles": soft, "https://constant.org/2020/tiles": soft, "https://home.org/2020/tiles": soft,
				"https://own.org/2020/short": "ok", "https://constant.org/2020/short": "ok", "https://home.org/2020/short": "ok",
				"https://home.org/": "ok", "https://home.org/?ref=news": "ok", "https://home.org/?p=12": soft,
			})
		})
	}
}

func TestFallbacksOfOneFolder(t *testing.T) {
	index := strings.Repeat(`<h2><a href="/blog/x">A post</a></h2>`, 3) + article
	expect(t, checktest.Routes{
		"a.org/wiki/":      checktest.Page("Nie znaleziono", "<h1>Nie znaleziono</h1>"),
		"a.org/wiki/Tiles": checktest.Page("Kafelki", "<h1>Kafelki</h1>"),
		"a.org/docs/": pageFor(func(r *http.Request) string {
			return inTheme("Brak", "<p>Brak strony "+r.URL.Path+"</p>")
		}),
		"a.org/blog/": checktest.Page("Notes", index), "a.org/app/": html(shell),
		"a.org/old/":        checktest.Redirect(permanent, "/blog/"),
		"a.org/sv/":         html(inTheme("Min blogg", "<p>Sidan finns inte.</p>")),
		"a.org/sv/2014/hej": html(inTheme("Min blogg", "<p>God jul.</p>")),
	}, map[string]string{
		"https://a.org/sv/2014/kakel": soft, "https://a.org/sv/2014/hej": "ok",
		"https://a.org/wiki/Strips": soft, "https://a.org/wiki/Tiles": "ok", "https://a.org/docs/setup": soft,
		"https://a.org/blog/tiles": soft, "https://a.org/blog/": "ok", "https://a.org/old/2016/12/tiles/": soft,
		"https://a.org/app/route": catchAll, "https://a.org/app/": "ok",
	})
}

func TestFallbackForAnIDInTheQuery(t *testing.T) {
	expect(t, checktest.Routes{
		"a.org/view.php": pageFor(func(r *http.Request) string {
			if r.URL.Query().Get("id") == "1" {
				return inTheme("Why a page is not found", "<p>It has moved.</p>")
			}
			return inTheme("Article not found", "")
		}),
		"a.org/about.php": checktest.Page("About", article),
	}, map[string]string{
		"https://a.org/view.php?id=1": "ok", "https://a.org/view.php?view=full&id=2": soft,
		"https://a.org/about.php?id=2": "ok",
	})
}

func TestLivePagesThatResembleFallbacks(t *testing.T) {
	bug := pageFor(func(r *http.Request) string {
		if r.URL.Query().Get("id") == "1234567" {
			return inTheme("Bugs", "<p>It crashes on save.</p>")
		}
		return inTheme("Bugs", "<p>Search again.</p>")
	})
	expect(t, checktest.Routes{
		"bugs.org/": func(w http.ResponseWriter, r *http.Request) {
			checktest.Redirect(temporary, "/show?id="+r.URL.Path[1:])(w, r)
		}, "bugs.org/show": bug,
		"slug.org/q/12/":    checktest.Page("Why?", "<p>Because.</p>"),
		"slug.org/node/34/": checktest.Redirect(temporary, "/about"), "slug.org/about": checktest.Page("About", article),
		"slug.org/p/abc/": checktest.Page("Tiles or strips?", "<p>Tiles.</p>"),
		"docs.org/":       checktest.Redirect(temporary, "/manual/"), "docs.org/manual/": checktest.Page("Manual", article),
		"tags.org/": pageFor(func(r *http.Request) string {
			return "<title>Tag: " + r.URL.Path[1:] + "</title>" + article
		}),
		"photos.org/":       checktest.Page("Photos", `<p>Mine.</p><img src="/0001.jpg">`),
		"photos.org/second": checktest.Page("Photos", `<p>Mine.</p><img src="/0002.jpg">`),
		"menus.org/":        checktest.Page("Site", "<aside>Home"), "menus.org/post": checktest.Page("Site", "<aside>A post"),
		"strict.org/": checktest.Reply(http.StatusNotFound, shell), "strict.org/route": html(shell),
	}, map[string]string{
		"https://bugs.org/1234567": "ok", "https://bugs.org/7654321": soft,
		"https://slug.org/q/12/old-title": "ok", "https://slug.org/node/34/old": "ok",
		"https://slug.org/p/abc/tiles-or-strips": "ok",
		"https://docs.org/manual/":               "ok", "https://tags.org/golang": "ok", "https://photos.org/second": "ok",
		"https://menus.org/post": "ok", "https://strict.org/route": "ok",
	})
}

func TestSitesThatShowNothingOfAnyAddress(t *testing.T) {
	toGate := func(w http.ResponseWriter, r *http.Request) {
		checktest.Redirect(temporary, "/age?returnTo="+r.URL.Path)(w, r)
	}
	expect(t, checktest.Routes{
		"app.org/": html(shell), "blank.org/": html("<html></html>"),
		"form.org/": checktest.Page("Staff", `<h1>Staff only</h1><input type="password">`),
		"gate.org/": toGate, "gate.org/age": checktest.Page("Age", "<h1>How old are you?</h1>"),
		"busy.org/": checktest.Hang, "busy.org/route": html(shell), "busy.org/post": checktest.Page("Post", article),
	}, map[string]string{
		"https://app.org/": "ok", "https://app.org/route": catchAll,
		"https://blank.org/post": catchAll, "https://gate.org/post": catchAll,
		"https://form.org/post":  "unverified login-required",
		"https://busy.org/route": "unverified timeout", "https://busy.org/post": "ok",
	})
}

func TestWhatProbesCost(t *testing.T) {
	post := pageFor(func(r *http.Request) string { return "<title>" + r.PathValue("name") + " post</title>" + article })
	n := checktest.Routes{
		"live.org/posts/{name}": post, "soft.org/": checktest.Page("Nie ma", "<h1>Nie ma</h1>"),
		"home.org/{$}": checktest.Page("Home", article),
		"files.org/":   checktest.Reply(http.StatusOK, "%PDF", "Content-Type", "application/pdf"),
	}.Network()
	links := []string{"https://home.org/"}
	for _, host := range []string{"live.org", "soft.org", "files.org"} {
		links = append(links, checktest.Numbered("https://"+host+"/posts/%d", 30)...)
	}
	checktest.AssertEqual(t, checktest.Run(t, n, check.Options{}, links...).Tally(), map[string]int{"ok": 61, soft: 30})
	for host, want := range map[string]int{"live.org": 31, "soft.org": 31, "files.org": 30, "home.org": 1} {
		checktest.AssertEqual(t, len(n.Requests(host)), want)
	}
}

func TestProbesOverlapOtherRequests(t *testing.T) {
	const hosts, linksEach, latency = 100, 20, 200 * time.Millisecond
	n := checktest.Routes{"/posts/": checktest.Page("Post", article)}.Network()
	n.Latency = latency
	var links []string
	for _, host := range checktest.Numbered("https://h%d.org", hosts) {
		links = append(links, checktest.Numbered(host+"/posts/%d", linksEach)...)
	}
	// The order in which hosts get their slots can cost one round more than the fewest.
	rounds := hosts*(linksEach+1)/check.DefaultConcurrency + 2
	if took := checktest.Run(t, n, check.Options{}, links...).Took; took > time.Duration(rounds)*latency {
		t.Errorf("it took %s, which is more than %d rounds", took, rounds)
	}
}

func TestOrderOfLinksChangesNoVerdict(t *testing.T) {
	routes := checktest.Routes{
		"a.org/": checktest.Page("Nie ma", "<h1>Nie ma</h1>"), "a.org/old/": checktest.Redirect(permanent, "/post"),
		"a.org/post": checktest.Page("Post", article),
	}
	links := []string{
		"https://a.org/tiles", "https://a.org/old/x/", "https://a.org/old/y.html",
		"https://a.org/post#none", "https://a.org/post",
	}
	verdicts := func() map[string]verdict.Verdict {
		byLink := map[string]verdict.Verdict{}
		for _, f := range checktest.Run(t, routes.Network(), check.Options{HostConcurrency: 1}, links...).Findings {
			byLink[f.URL] = f.Verdict
		}
		return byLink
	}
	forwards := verdicts()
	slices.Reverse(links)
	checktest.AssertEqual(t, verdicts(), forwards)
}

func TestANoticeThatBeginsAfterTheFirstProbe(t *testing.T) {
	site := checktest.AtFirst(2, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/kilns" {
			checktest.Page("Kilns", article)(w, r)
		} else {
			http.NotFound(w, r)
		}
	}, checktest.Page("Slow down", "<p>You have asked for too many pages."))
	outcome := checktest.Run(t, checktest.Routes{"a.org/": site}.Network(), check.Options{HostConcurrency: 1},
		"https://a.org/kilns", "https://a.org/dead", "https://a.org/12")
	var reasons []verdict.Reason
	for _, f := range outcome.Findings {
		reasons = append(reasons, f.Reason)
	}
	checktest.AssertEqual(t, reasons, []verdict.Reason{"", verdict.CatchAll, verdict.CatchAll})
}
