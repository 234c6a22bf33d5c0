package crawl_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func crawl(
	t *testing.T, n *checktest.Network, opts check.Options, how check.CrawlOptions, start ...string,
) (pages []string, o checktest.Outcome) {
	t.Helper()
	opts.Transport, opts.Warn = n, func(warning string) { o.Warnings = append(o.Warnings, warning) }
	synctest.Test(t, func(t *testing.T) {
		c, err := check.New(opts)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		how.Extract = extract.Options{OnFile: func(name string) { pages = append(pages, name) }}
		for finding, err := range c.Crawl(t.Context(), start, how) {
			if err != nil {
				o.Err = errors.Join(o.Err, err)
			} else {
				o.Findings = append(o.Findings, finding)
			}
		}
	})
	for i := range pages {
		pages[i] = strings.TrimPrefix(pages[i], "https://a.org")
	}
	return pages, o
}

func linkingTo(targets ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := `<h1 id="here">` + r.URL.RequestURI() + "</h1>" + strings.Repeat("<p>Words about "+r.URL.RequestURI(), 30)
		for _, target := range targets {
			body += `<a href="` + target + `">link</a>`
		}
		checktest.Page(r.URL.RequestURI(), body)(w, r)
	}
}

func text(body string) http.HandlerFunc {
	return checktest.Reply(http.StatusOK, body, "Content-Type", "text/plain")
}

func TestCrawlKeepsToItsFolderAndFetchesEachPageOnce(t *testing.T) {
	n := checktest.Routes{
		"a.org/docs/{$}": linkingTo("one", "one#here", "one#none", "/docs-old/",
			"https://b.org/docs/", "away", "logo.png", "{{x}}"),
		"a.org/docs/one":  linkingTo("./", "deep/two", "dead"),
		"/docs/deep/two":  linkingTo("../one"),
		"/docs/logo.png":  checktest.Reply(http.StatusOK, `<a href="x">`, "Content-Type", "image/png"),
		"a.org/docs/away": checktest.Redirect(http.StatusFound, "/shop/away"),
		"a.org/docs-old/": linkingTo("unread"), "a.org/shop/away": linkingTo("unread"), "b.org/docs/{$}": linkingTo("unread"),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/docs")
	checktest.AssertEqual(t, pages, []string{"/docs", "/docs/one", "/docs/deep/two"})
	checktest.AssertEqual(t, o.Tally(),
		map[string]int{"ok": 9, "suspect missing-anchor": 1, "broken not-found": 1, "skipped placeholder": 1})
	for _, page := range []string{"one", "deep/two", "logo.png", "away"} {
		checktest.AssertEqual(t, len(n.Requests("a.org/docs/"+page)), 1)
	}
	checktest.AssertEqual(t, o.Warnings, nil)
}

func TestPageThatRedirectsLeadToIsFetchedOnce(t *testing.T) {
	toGuide := checktest.Redirect(http.StatusMovedPermanently, "/guide/")
	n := checktest.Routes{
		"/{$}": linkingTo("guide", "guide/"), "/guide": toGuide, "/old": toGuide, "/guide/{$}": linkingTo("/old#none"),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/guide/"})
	checktest.AssertEqual(t, o.Verdicts(), []string{
		"moved permanent-redirect https://a.org/guide/", "ok", "suspect missing-anchor https://a.org/guide/#none",
	})
	checktest.AssertEqual(t, len(n.Requests("a.org/guide/")), 1)
}

func assertFails(t *testing.T, o checktest.Outcome, want string) {
	t.Helper()
	if o.Err == nil || !strings.Contains(o.Err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", o.Err, want)
	}
}

func siteWithRobots(robots http.HandlerFunc) *checktest.Network {
	return checktest.Routes{
		"/{$}": linkingTo("open", "closed"), "/open": linkingTo(), "/closed": linkingTo(), "/robots.txt": robots,
	}.Network()
}

func TestRobotsKeepsPagesUnreadButChecked(t *testing.T) {
	for _, robots := range []string{
		"User-agent: *\nDisallow: /closed",
		"User-agent: *\nDisallow: /\n\nUser-agent: linkvet\nDisallow: /closed",
		"Disallow: /open\nCrawl-delay: soon\nUser-agent: *\nDisallow: /closed",
	} {
		pages, o := crawl(t, siteWithRobots(text(robots)), check.Options{}, check.CrawlOptions{}, "https://a.org/")
		checktest.AssertEqual(t, pages, []string{"/", "/open"})
		checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 2})
		o.AssertOneWarning(t, "robots.txt keeps")
	}
}

func TestCrawlThatRobotsKeepsOutFails(t *testing.T) {
	for _, robots := range []http.HandlerFunc{
		text("\ufeffUser-agent: *\r\nDisallow: /\r\n"), checktest.Reply(http.StatusInternalServerError, ""),
	} {
		pages, o := crawl(t, siteWithRobots(robots), check.Options{}, check.CrawlOptions{}, "https://a.org/")
		checktest.AssertEqual(t, pages, []string{"/"})
		assertFails(t, o, "--ignore-robots")

		pages, o = crawl(t, siteWithRobots(robots), check.Options{}, check.CrawlOptions{IgnoreRobots: true}, "https://a.org/")
		checktest.AssertEqual(t, pages, []string{"/", "/open", "/closed"})
		checktest.AssertEqual(t, o.Err, nil)
	}
}

func TestSitemapsAddPages(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	fmt.Fprint(writer,
		`<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc> https://a.org/docs/orphan?a=1&amp;b=2 </loc></url>
		<url><loc>https://a.org/docs/dead</loc></url><url><loc>https://a.org/shop</loc></url><url><loc>https://b.org/docs/x</loc></url></urlset>`)
	writer.Close()
	n := checktest.Routes{
		"/docs/{$}": linkingTo(), "/docs/orphan": linkingTo(), "/pages.xml.gz": text(zipped.String()),
		"/sitemap.xml": text(
			`<sitemapindex><sitemap><loc>https://a.org/pages.xml.gz</loc></sitemap><sitemap><loc>https://a.org/sitemap.xml</loc></sitemap></sitemapindex>`),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/docs/")
	checktest.AssertEqual(t, pages, []string{"/docs/", "/docs/orphan?a=1&b=2"})
	checktest.AssertEqual(t, len(n.Requests("b.org"))+len(n.Requests("a.org/shop")), 0)
	checktest.AssertEqual(t, o.Verdicts(), []string{"broken not-found"})
	checktest.AssertEqual(t, o.Findings[0].File, "https://a.org/pages.xml.gz")
}

func TestEveryFormOfSitemapIsRead(t *testing.T) {
	for _, sitemap := range []string{
		"https://a.org/orphan\r\n",
		`<rss><channel><item><link>https://a.org/orphan</link></item></channel></rss>`,
		`<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="https://a.org/orphan"/></entry></feed>`,
	} {
		n := checktest.Routes{
			"/{$}": linkingTo(), "/orphan": linkingTo(), "/map": text(sitemap),
			"/robots.txt": text("Sitemap: https://a.org/map"),
		}.Network()
		pages, _ := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
		checktest.AssertEqual(t, pages, []string{"/", "/orphan"})
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	for want, routes := range map[string]checktest.Routes{
		"the sitemap https://a.org/sitemap.xml cannot be read": {"/sitemap.xml": checktest.Reply(http.StatusBadGateway, "")},
		"the sitemap https://a.org/lost.xml cannot be read":    {"/robots.txt": text("Sitemap: https://a.org/lost.xml")},
		"https://a.org/next cannot be read": {
			"/next": checktest.Reply(http.StatusInternalServerError, ""),
		},
		"5 MiB": {
			"/next": checktest.Page("Long", strings.Repeat("word ", 2<<20)),
		},
		"drawn by a script": {
			"/{$}": checktest.Page("App", `<div id="root"></div><script src="/app.js"></script>`),
		},
		"sign-in": {
			"/{$}":   checktest.Redirect(http.StatusFound, "/login?next=/"),
			"/login": checktest.Page("Sign in", `<form><input type="password"></form>`),
		},
	} {
		if routes["/{$}"] == nil {
			routes["/{$}"] = linkingTo("next")
		}
		_, o := crawl(t, routes.Network(), check.Options{}, check.CrawlOptions{}, "https://a.org/")
		assertFails(t, o, want)
	}
}

func TestPreviewWhoseLinksNameTheLiveHostIsCrawled(t *testing.T) {
	n := checktest.Routes{
		"a.org/{$}": linkingTo("https://live.org/post"), "a.org/post": linkingTo(), "a.org/orphan": linkingTo(),
		"a.org/sitemap.xml": text("<urlset><url><loc>https://live.org/orphan</loc></url></urlset>"),
	}.Network()
	opts := check.Options{Remaps: []check.Remap{{Prefix: "https://live.org/", Target: "https://a.org/"}}}
	pages, _ := crawl(t, n, opts, check.CrawlOptions{}, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/post", "/orphan"})
	checktest.AssertEqual(t, len(n.Requests("live.org")), 0)
}

func TestMaxPagesEndsAnEndlessSite(t *testing.T) {
	n := checktest.Routes{"/{$}": func(w http.ResponseWriter, r *http.Request) {
		day, _ := strconv.Atoi(r.URL.RawQuery)
		linkingTo(fmt.Sprint("?", 2*day+1), fmt.Sprint("?", 2*day+2))(w, r)
	}}.Network()
	pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{MaxPages: 4}, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/?1", "/?2", "/?3"})
	o.AssertOneWarning(t, "--max-pages 4")
}

func TestExcludedPagesAreNotFetchedButOnlyStopsNoCrawl(t *testing.T) {
	n := checktest.Routes{"/{$}": linkingTo("logout", "post"), "/post": linkingTo("https://b.org/dead")}.Network()
	opts := check.Options{
		Exclude: []*regexp.Regexp{regexp.MustCompile("logout")}, Only: []*regexp.Regexp{regexp.MustCompile(`b\.org`)},
	}
	_, o := crawl(t, n, opts, check.CrawlOptions{}, "https://a.org/")
	checktest.AssertEqual(t, o.Tally(), map[string]int{"skipped excluded": 2, "broken not-found": 1})
	checktest.AssertEqual(t, len(n.Requests("a.org/logout")), 0)
}

func TestStartPageThatCannotBeReadIsAnError(t *testing.T) {
	n := checktest.Routes{}.Network()
	for start, want := range map[string]string{"https://a.org/": "404", "http://10.0.0.1/": "private network"} {
		if _, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, start); o.Err == nil ||
			!strings.Contains(o.Err.Error(), want) {
			t.Errorf("%s: the error is %v", start, o.Err)
		}
	}
}

func TestCrawlLeavesItsSitesNoFollowLinksAlone(t *testing.T) {
	home := checktest.Page("Home",
		`<a href="/vote?up=1" rel="NoFollow ugc">+1</a> <a href="https://b.org/" rel=nofollow>b</a>`)
	n := checktest.Routes{"/{$}": home}.Network()
	_, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
	checktest.AssertEqual(t, o.Verdicts(), []string{"skipped acts-on-visit", "ok"})
	checktest.AssertEqual(t, len(n.Requests("a.org/vote")), 0)
}

func TestCrawlDoesNotGoFromOneSoft404ToTheNext(t *testing.T) {
	n := checktest.Routes{
		"a.org/{$}": linkingTo("gone"), "a.org/": checktest.Page("Page not found", `<a href="more/x">More</a>`),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{MaxPages: 20}, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/gone"})
	checktest.AssertEqual(t, o.Verdicts(), []string{"suspect soft-404", "suspect soft-404"})
}

func TestCrawlOfAHomePageThatRedirectsCoversTheSite(t *testing.T) {
	n := checktest.Routes{
		"a.org/{$}":    checktest.Redirect(http.StatusFound, "/en/"),
		"a.org/en/{$}": linkingTo("/fr/"), "a.org/fr/{$}": linkingTo("dead"),
	}.Network()
	pages, _ := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/fr/"})
}

func TestSitemapOfAnotherHostIsToldOf(t *testing.T) {
	n := checktest.Routes{"a.org/{$}": linkingTo("/"), "a.org/sitemap.xml": text("https://live.org/orphan\n")}.Network()
	_, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
	if len(o.Warnings) != 1 || !strings.Contains(o.Warnings[0], "--remap") {
		t.Errorf("the warnings are %q", o.Warnings)
	}
}

func TestCrawlThatIsRefusedMostPagesFails(t *testing.T) {
	for _, refusal := range []http.HandlerFunc{
		checktest.Reply(http.StatusForbidden, ""), checktest.Redirect(http.StatusFound, "https://sso.b.org/"),
	} {
		for refused, fails := range map[int]bool{1: false, 2: true} {
			n := checktest.Routes{
				"a.org/{$}": linkingTo(checktest.Numbered("/p/%d", refused)...), "a.org/p/": refusal, "sso.b.org/": linkingTo(),
			}.Network()
			_, o := crawl(t, n, check.Options{}, check.CrawlOptions{}, "https://a.org/")
			if told := fmt.Sprint(o.Err, o.Warnings); (o.Err != nil) != fails || !strings.Contains(told, "were refused") {
				t.Errorf("with %d refused: %s", refused, told)
			}
		}
	}
}

func TestSitemapsAreReadOnlyAsFarAsPagesAreWanted(t *testing.T) {
	for first, wantRequests := range map[string]int{"live": 0, "dead": 1} {
		n := checktest.Routes{
			"/{$}": linkingTo(), "/live/": linkingTo(),
			"/robots.txt": text("Sitemap: https://a.org/first\nSitemap: https://a.org/second"),
			"/first":      text(strings.Join(checktest.Numbered("https://a.org/"+first+"/%d", 5), "\n")),
			"/second":     text("https://a.org/live/a\nhttps://a.org/live/b"),
		}.Network()
		pages, o := crawl(t, n, check.Options{}, check.CrawlOptions{MaxPages: 2}, "https://a.org/")
		checktest.AssertEqual(t, len(pages), 2)
		checktest.AssertEqual(t, len(n.Requests("a.org/second")), wantRequests)
		o.AssertOneWarning(t, "--max-pages 2")
	}
}
