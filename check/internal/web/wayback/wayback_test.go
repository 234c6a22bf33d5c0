package wayback_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func TestWayback(t *testing.T) {
	n := checktest.Routes{"web.archive.org/cdx/search/cdx": func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("url") {
		case "https://a.org/kept":
			checktest.Reply(http.StatusOK, `[["timestamp"], ["20200102030405"]]`)(w, r)
		case "https://a.org/lost":
			checktest.Reply(http.StatusOK, `[]`)(w, r)
		}
	}, "web.archive.org/web/": checktest.Page("Kept", "")}.Network()
	checktest.Expect(t, n, check.Options{Wayback: true}, map[string]string{
		"https://a.org/kept#x": "broken not-found https://web.archive.org/web/20200102030405/https://a.org/kept#x",
		"https://a.org/lost":   "broken not-found",
		"https://a.org/silent": "broken not-found",
	})
	if asked := n.Requests("web.archive.org"); asked[2].At.Sub(asked[0].At).Seconds() < 5 {
		t.Errorf("the look-ups came at %v", asked)
	}
}

func TestWaybackStopsWhenItsLimitLasts(t *testing.T) {
	n := checktest.Routes{
		"web.archive.org/": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "1"),
	}.Network()
	o := checktest.RunLinks(t, n, check.Options{Wayback: true}, datedLinks(5)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"broken not-found": 5})
	checktest.AssertEqual(t, len(n.Requests("web.archive.org")), 3)
	o.AssertOneWarning(t, "Internet Archive")
}

// archiveOf has a capture on the first day of each year, and fails the test if the index is asked for the latest only.
func archiveOf(t *testing.T, site checktest.Routes, years map[int]http.HandlerFunc) *checktest.Network {
	t.Helper()
	rows := `["timestamp"]`
	for year, capture := range years {
		rows += fmt.Sprintf(`, ["%d0101000000"]`, year)
		site[fmt.Sprintf("web.archive.org/web/%d0101000000id_/", year)] = capture
	}
	site["web.archive.org/cdx/search/cdx"] = func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Query().Get("limit"), "-") {
			t.Error("a negative limit can miss captures")
		}
		time.Sleep(40 * time.Second)
		checktest.Reply(http.StatusOK, "["+rows+"]")(w, r)
	}
	return site.Network()
}

func toHome(home http.HandlerFunc) http.HandlerFunc {
	return checktest.Routes{"/{$}": home, "/": checktest.Redirect(http.StatusFound, "/")}.Network().ServeHTTP
}

func TestWhichCaptureIsOffered(t *testing.T) {
	post := checktest.Page("Tiles", strings.Repeat("<p>A paragraph about tiles.</p>", 20))
	parking, notice := checktest.Reply(http.StatusOK, `<html data-adblockkey="x">`),
		checktest.Page("Nie ma", "<h1>Nie ma</h1>")
	failing, excluded := checktest.Reply(http.StatusBadGateway, ""), checktest.Reply(http.StatusForbidden, "")
	limited := checktest.Reply(http.StatusTooManyRequests, "", "Memento-Datetime", "Wed, 01 Jan 2020 00:00:00 GMT")
	down := checktest.Page("Back soon", "<h1>This page is unavailable while we upgrade</h1>")
	// The tests' clock starts on the first day of 2000.
	type years = map[int]http.HandlerFunc
	for name, c := range map[string]struct {
		today       http.HandlerFunc
		captures    years
		cited, want int
	}{
		"the latest":                            {http.NotFound, years{1980: post, 1985: post, 1990: post}, 0, 1990},
		"the nearest":                           {http.NotFound, years{1980: post, 1985: post, 1990: post}, 1984, 1985},
		"before it was parked":                  {parking, years{1980: post, 1990: parking, 1991: parking}, 0, 1980},
		"between two parkings":                  {parking, years{1975: parking, 1980: post, 1990: parking}, 0, 1980},
		"the nearest that is good":              {notice, years{1980: post, 1982: post, 1990: notice}, 1989, 1982},
		"only dead ones":                        {notice, years{1990: notice, 1991: parking}, 0, 0},
		"an unreadable early one":               {notice, years{1980: failing, 1990: notice}, 0, 0},
		"an unreadable latest one":              {notice, years{1990: failing}, 0, 0},
		"a site that may only be down":          {notice, years{1980: post, 1999: post}, 0, 0},
		"one that was captured while down":      {down, years{1980: post, 2000: down}, 0, 0},
		"one that is down in plain text":        {checktest.Reply(http.StatusOK, "Back soon", "Content-Type", "text/plain"), years{1980: post}, 0, 0},
		"one that has been down for a year":     {down, years{1980: post, 1999: down}, 0, 1980},
		"one that says not found":               {checktest.Page("Page not found", ""), years{1980: post}, 0, 1980},
		"one that sends readers home":           {toHome(post), years{1980: checktest.Page("Old", "")}, 0, 1980},
		"one whose home is a notice":            {toHome(down), years{1980: post}, 0, 0},
		"one with only a capture of the outage": {down, years{2000: down}, 0, 0},
		"one that has moved to GitHub":          {checktest.Redirect(http.StatusMovedPermanently, "https://github.com/acme/tool"), years{1980: post}, 0, 1980},
		"one that is lost":                      {http.NotFound, years{1980: post, 1990: http.NotFound}, 0, 1980},
		"those that are excluded":               {http.NotFound, years{1980: excluded, 1990: excluded}, 0, 0},
		"one of a site's own limit":             {http.NotFound, years{1980: post, 1990: limited}, 0, 1980},
	} {
		t.Run(name, func(t *testing.T) {
			link := extract.Link{URL: "https://a.org/tiles", Kind: extract.KindWeb}
			if c.cited != 0 {
				link.Date = time.Date(c.cited, 1, 1, 0, 0, 0, 0, time.UTC)
			}
			want := ""
			if c.want != 0 {
				want = fmt.Sprintf("https://web.archive.org/web/%d0101000000/%s", c.want, link.URL)
			}
			o := checktest.RunLinks(t, archiveOf(t, checktest.Routes{"a.org/": c.today}, c.captures),
				check.Options{Wayback: true}, link)
			checktest.AssertEqual(t, o.Findings[0].Suggestion, want)
		})
	}
}

func TestArchiveThatFailsIsLeftAlone(t *testing.T) {
	n := checktest.Routes{"web.archive.org/": checktest.Reply(http.StatusServiceUnavailable, "")}.Network()
	o := checktest.RunLinks(t, n, check.Options{Wayback: true}, datedLinks(20)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"broken not-found": 20})
	checktest.AssertEqual(t, len(n.Requests("web.archive.org")), 5)
	o.AssertOneWarning(t, "not answering")
}

func TestArchivesLimitIsWaitedOut(t *testing.T) {
	limit := checktest.Reply(http.StatusTooManyRequests, "")
	n := checktest.Routes{"web.archive.org/": checktest.AtFirst(1, limit, checktest.Reply(http.StatusOK, "[]"))}.Network()
	checktest.Run(t, n, check.Options{Wayback: true}, checktest.Numbered("https://a.org/%d", 3)...)
	sent := n.Requests("web.archive.org")
	if len(sent) != 4 || sent[1].At.Sub(sent[0].At) < time.Minute {
		t.Errorf("the requests were %v", sent)
	}
}

func TestSecretsAreNotSentToTheArchive(t *testing.T) {
	n := checktest.Routes{}.Network()
	checktest.Run(t, n, check.Options{Wayback: true}, "https://me:secret@a.org/x", "https://a.org/x?token=abc123")
	checktest.AssertEqual(t, len(n.Requests("web.archive.org")), 0)
}

func datedLinks(count int) (links []extract.Link) {
	for _, address := range checktest.Numbered("https://a.org/%d", count) {
		link := extract.NewLink(address)
		link.Date = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
		links = append(links, link)
	}
	return links
}
