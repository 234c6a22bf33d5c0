package platform_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
)

func json(status int, body string) http.HandlerFunc {
	return checktest.Reply(status, body, "Content-Type", "application/json")
}

const surprise, notListed = "unverified unexpected-reply", "suspect not-listed"

func TestYouTube(t *testing.T) {
	answers := map[string]http.HandlerFunc{
		"live_______": json(http.StatusOK, `{"title": "A talk"}`), "noEmbedding": json(http.StatusUnauthorized, ""),
		"private____": json(http.StatusForbidden, ""), "deleted____": json(http.StatusNotFound, ""),
		"malformed__": json(http.StatusBadRequest, ""), "consentPage": checktest.Page("Before you continue", ""),
	}
	n := checktest.Routes{"www.youtube.com/oembed": func(w http.ResponseWriter, r *http.Request) {
		answers[strings.TrimPrefix(r.URL.Query().Get("url"), "https://www.youtube.com/watch?v=")](w, r)
	}, "www.youtube.com/embed/videoseries": checktest.Reply(http.StatusOK, "")}.Network()
	o := checktest.Expect(t, n, check.Options{}, map[string]string{
		"http://m.youtube.com/watch?t=5&v=live_______#x": "ok", "https://youtu.be/live_______&t=5": "ok",
		"https://www.youtube-nocookie.com/embed/live_______?rel=0": "ok", "https://youtube.com/shorts/noEmbedding": "ok",
		"https://youtu.be/private____?": "unverified login-required", "https://youtu.be/consentPage": surprise,
		"https://youtu.be/deleted____?t=1": notListed, "https://youtu.be/malformed__?t=1": notListed,
		"https://www.youtube.com/embed/videoseries?list=x": "ok",
	})
	checktest.AssertEqual(t, o.Findings[0].Title, "A talk")
	checktest.AssertEqual(t, len(n.Requests("www.youtube.com/oembed")), len(answers))
}

func TestCratesIO(t *testing.T) {
	const api = "crates.io/api/v1/crates/"
	n := checktest.Routes{
		api + "real": func(w http.ResponseWriter, r *http.Request) {
			features := ""
			if !r.URL.Query().Has("include") {
				features = strings.Repeat("x", 20<<20)
			}
			json(http.StatusOK, `{"crate": {"name": "real"}, "versions": "`+features+`"}`)(w, r)
		},
		api + "real/1.2.3": json(http.StatusOK, `{"version": {"crate": "real"}}`),
		api + "odd":        json(http.StatusOK, `{}`),
		api + "rerouted":   json(http.StatusNotFound, `{"errors": [{"detail": "Not Found"}]}`),
		api:                json(http.StatusNotFound, `{"errors": [{"detail": "crate x does not exist"}]}`),
	}.Network()
	o := checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://crates.io/crates/Real": "ok", "https://crates.io/crates/real/versions": "ok",
		"https://crates.io/crates/real/1.2.3": "ok",
		"https://crates.io/crates/real/9.9.9": "broken not-found", "https://crates.io/crates/none": "broken not-found",
		"https://crates.io/crates/odd": surprise, "https://crates.io/crates/rerouted": surprise,
	})
	checktest.AssertEqual(t, o.Took, 5*time.Second) // Six requests, at one a second.
}

func TestDOI(t *testing.T) {
	const api = "doi.org/api/handles/10.1000/"
	checktest.Expect(t, checktest.Routes{
		api + "real":    json(http.StatusOK, `{"responseCode": 1}`),
		api + "a(1)#b":  json(http.StatusOK, `{"responseCode": 1}`),
		api + "none":    json(http.StatusNotFound, `{"responseCode": 100}`),
		api + "no-url":  json(http.StatusOK, `{"responseCode": 200}`),
		api + "failing": json(http.StatusInternalServerError, `{"responseCode": 2}`),
	}.Network(), check.Options{}, map[string]string{
		"http://dx.doi.org/10.1000/real": "ok", "https://doi.org/10.1000%2Fa(1)%23b": "ok",
		"https://doi.org/10.1000/none":   "broken not-found",
		"https://doi.org/10.1000/no-url": surprise, "https://doi.org/10.1000/bare-404": surprise,
		"https://doi.org/10.1000/failing": "unverified server-error",
	})
}

func TestAPIThatHasGoneBreaksNoLink(t *testing.T) {
	n := checktest.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
		checktest.Redirect(http.StatusFound, r.URL.RequestURI())(w, r)
	}}.Network()
	o := checktest.Run(t, n, check.Options{}, "https://youtu.be/aaaaaaaaaaa", "https://crates.io/crates/a",
		"https://doi.org/10.1/a", "https://stackoverflow.com/q/1")
	checktest.AssertEqual(t, o.Tally(), map[string]int{surprise: 4})
}
