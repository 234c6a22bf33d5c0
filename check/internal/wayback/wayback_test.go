package wayback_test

import (
	"net/http"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

func TestWayback(t *testing.T) {
	n := checktest.Routes{"web.archive.org/cdx/search/cdx": func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("url") {
		case "https://a.org/kept":
			checktest.Reply(http.StatusOK, `[["timestamp"], ["20200102030405"]]`)(w, r)
		case "https://a.org/lost":
			checktest.Reply(http.StatusOK, `[]`)(w, r)
		}
	}}.Network()
	checktest.Expect(t, n, check.Options{Wayback: true}, map[string]string{
		"https://a.org/kept#x": "broken not-found https://web.archive.org/web/20200102030405/https://a.org/kept#x",
		"https://a.org/lost":   "broken not-found",
		"https://a.org/silent": "broken not-found",
	})
	if asked := n.Requests("web.archive.org"); asked[2].At.Sub(asked[0].At).Seconds() < 5 {
		t.Errorf("the look-ups came at %v", asked)
	}
}

func TestWaybackStopsAtItsFirst429(t *testing.T) {
	n := checktest.Routes{"web.archive.org/": checktest.Reply(http.StatusTooManyRequests, "", "Retry-After", "1")}.Network()
	o := checktest.Run(t, n, check.Options{Wayback: true}, checktest.Numbered("https://a.org/%d", 5)...)
	checktest.AssertEqual(t, o.Tally(), map[string]int{"broken not-found": 5})
	checktest.AssertEqual(t, len(n.Requests("web.archive.org")), 1)
	o.AssertOneWarning(t, "Internet Archive")
}
