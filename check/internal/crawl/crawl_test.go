package crawl_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func crawl(t *testing.T, n *checktest.Network, opts check.Options, maxPages int, start ...string) (pages []string, o checktest.Outcome) {
	t.Helper()
	opts.Transport, opts.Warn = n, func(warning string) { o.Warnings = append(o.Warnings, warning) }
	synctest.Test(t, func(t *testing.T) {
		c, err := check.New(opts)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		read := func(ctx context.Context, crawled []string, open func(context.Context, string) (extract.Page, error)) iter.Seq2[extract.Link, error] {
			pages = crawled
			return extract.Files(ctx, crawled, extract.Options{OpenPage: open})
		}
		for finding, err := range c.Crawl(t.Context(), start, maxPages, read) {
			if err != nil {
				o.Err = err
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
		"a.org/docs/{$}":  linkingTo("one", "one#here", "one#none", "/docs-old/", "https://b.org/docs/", "away", "logo.png", "{{x}}"),
		"a.org/docs/one":  linkingTo("./", "deep/two", "dead"),
		"/docs/deep/two":  linkingTo("../one"),
		"/docs/logo.png":  checktest.Reply(http.StatusOK, `<a href="x">`, "Content-Type", "image/png"),
		"a.org/docs/away": checktest.Redirect(http.StatusFound, "/shop"),
		"a.org/docs-old/": linkingTo("unread"), "a.org/shop": linkingTo("unread"), "b.org/docs/{$}": linkingTo("unread"),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, 0, "https://a.org/docs")
	checktest.AssertEqual(t, pages, []string{"/docs", "/docs/one", "/docs/deep/two"})
	checktest.AssertEqual(t, o.Tally(), map[string]int{"ok": 9, "suspect missing-anchor": 1, "broken not-found": 1, "skipped placeholder": 1})
	for _, page := range []string{"one", "deep/two", "logo.png", "away"} {
		checktest.AssertEqual(t, len(n.Requests("a.org/docs/"+page)), 1)
	}
	checktest.AssertEqual(t, o.Warnings, nil)
}

func TestPageThatRedirectsLeadToIsFetchedOnce(t *testing.T) {
	toGuide := checktest.Redirect(http.StatusMovedPermanently, "/guide/")
	n := checktest.Routes{"/{$}": linkingTo("guide", "guide/"), "/guide": toGuide, "/old": toGuide, "/guide/{$}": linkingTo("/old#none")}.Network()
	pages, o := crawl(t, n, check.Options{}, 0, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/guide/"})
	checktest.AssertEqual(t, o.Verdicts(), []string{
		"moved permanent-redirect https://a.org/guide/", "ok", "suspect missing-anchor https://a.org/guide/#none",
	})
	checktest.AssertEqual(t, len(n.Requests("a.org/guide/")), 1)
}

func TestRobotsKeepsPagesUnreadButChecked(t *testing.T) {
	site := checktest.Routes{"/{$}": linkingTo("open", "closed"), "/open": linkingTo(), "/closed": linkingTo("unread")}
	for name, c := range map[string]struct {
		robots http.HandlerFunc
		pages  []string
	}{
		"for everyone": {text("User-agent: *\nDisallow: /closed"), []string{"/", "/open"}},
		"for linkvet":  {text("User-agent: *\nDisallow: /\n\nUser-agent: linkvet\nDisallow: /closed"), []string{"/", "/open"}},
		"everything":   {text("\ufeffUser-agent: *\r\nDisallow: /\r\n"), []string{"/"}},
		"unavailable":  {checktest.Reply(http.StatusInternalServerError, ""), []string{"/"}},
	} {
		site["/robots.txt"] = c.robots
		pages, o := crawl(t, site.Network(), check.Options{}, 0, "https://a.org/")
		if !slices.Equal(pages, c.pages) || o.Tally()["ok"] != 2 || !strings.Contains(strings.Join(o.Warnings, ""), "robots.txt keeps") {
			t.Errorf("%s: read %v, with the verdicts %v and the warnings %q", name, pages, o.Tally(), o.Warnings)
		}
	}
}

func TestSitemapsAddPages(t *testing.T) {
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	fmt.Fprint(writer, `<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc> https://a.org/docs/orphan?a=1&amp;b=2 </loc></url>
		<url><loc>https://a.org/docs/dead</loc></url><url><loc>https://a.org/shop</loc></url><url><loc>https://b.org/docs/x</loc></url></urlset>`)
	writer.Close()
	n := checktest.Routes{
		"/docs/{$}": linkingTo(), "/docs/orphan": linkingTo(), "/pages.xml.gz": text(zipped.String()),
		"/sitemap.xml": text(`<sitemapindex><sitemap><loc>https://a.org/pages.xml.gz</loc></sitemap><sitemap><loc>https://a.org/sitemap.xml</loc></sitemap></sitemapindex>`),
	}.Network()
	pages, o := crawl(t, n, check.Options{}, 0, "https://a.org/docs/")
	checktest.AssertEqual(t, pages, []string{"/docs/", "/docs/orphan?a=1&b=2"})
	checktest.AssertEqual(t, len(n.Requests("b.org"))+len(n.Requests("a.org/shop")), 0)
	o.AssertOneWarning(t, "such as https://a.org/docs/dead")
}

func TestMaxPagesEndsAnEndlessSite(t *testing.T) {
	n := checktest.Routes{"/{$}": func(w http.ResponseWriter, r *http.Request) {
		day, _ := strconv.Atoi(r.URL.RawQuery)
		linkingTo(fmt.Sprint("?", 2*day+1), fmt.Sprint("?", 2*day+2))(w, r)
	}}.Network()
	pages, o := crawl(t, n, check.Options{}, 4, "https://a.org/")
	checktest.AssertEqual(t, pages, []string{"/", "/?1", "/?2", "/?3"})
	o.AssertOneWarning(t, "--max-pages 4")
}

func TestExcludedPagesAreNotFetchedButOnlyStopsNoCrawl(t *testing.T) {
	n := checktest.Routes{"/{$}": linkingTo("logout", "post"), "/post": linkingTo("https://b.org/dead")}.Network()
	opts := check.Options{Exclude: []*regexp.Regexp{regexp.MustCompile("logout")}, Only: []*regexp.Regexp{regexp.MustCompile(`b\.org`)}}
	_, o := crawl(t, n, opts, 0, "https://a.org/")
	checktest.AssertEqual(t, o.Tally(), map[string]int{"skipped excluded": 2, "broken not-found": 1})
	checktest.AssertEqual(t, len(n.Requests("a.org/logout")), 0)
}

func TestStartPageThatCannotBeReadIsAnError(t *testing.T) {
	n := checktest.Routes{}.Network()
	for start, want := range map[string]string{"https://a.org/": "404", "http://10.0.0.1/": "private network"} {
		if _, o := crawl(t, n, check.Options{}, 0, start); o.Err == nil || !strings.Contains(o.Err.Error(), want) {
			t.Errorf("%s: the error is %v", start, o.Err)
		}
	}
}

func TestCrawlLeavesItsSitesNoFollowLinksAlone(t *testing.T) {
	home := checktest.Page("Home", `<a href="/vote?up=1" rel="NoFollow ugc">+1</a> <a href="https://b.org/" rel=nofollow>b</a>`)
	n := checktest.Routes{"/{$}": home}.Network()
	_, o := crawl(t, n, check.Options{}, 0, "https://a.org/")
	checktest.AssertEqual(t, o.Verdicts(), []string{"skipped acts-on-visit", "ok"})
	checktest.AssertEqual(t, len(n.Requests("a.org/vote")), 0)
}
