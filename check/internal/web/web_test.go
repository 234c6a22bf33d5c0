package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	permanent, temporary = http.StatusMovedPermanently, http.StatusFound

	soft, parked, catchAll = "suspect soft-404", "suspect parked", "unverified catch-all"

	script = `<script src="/app.js"></script>`
)

var (
	article = strings.Repeat("<p>A paragraph of an article that goes on for a while.</p>", 30)
	shell   = `<title>App</title><div id="root"></div>` + script
)

// html answers 200 with the markup as it is.
func html(markup string) http.HandlerFunc { return checktest.Reply(http.StatusOK, markup) }

// pageFor answers with a page that depends on the request.
func pageFor(markup func(*http.Request) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { html(markup(r))(w, r) }
}

func expect(t *testing.T, routes checktest.Routes, want map[string]string) *checktest.Network {
	t.Helper()
	n := routes.Network()
	checktest.Expect(t, n, check.Options{}, want)
	return n
}

func TestStatuses(t *testing.T) {
	checktest.Expect(t, checktest.Routes{
		"a.org/200": checktest.Page("A post", article), "a.org/204": checktest.Reply(http.StatusNoContent, ""),
		"a.org/410": checktest.Reply(http.StatusGone, ""), "a.org/401": checktest.Reply(http.StatusUnauthorized, ""),
		"a.org/403": checktest.Reply(http.StatusForbidden, ""), "a.org/405": checktest.Reply(http.StatusMethodNotAllowed, ""),
		"a.org/500":      checktest.Reply(http.StatusInternalServerError, ""),
		"b.org/429":      checktest.Reply(http.StatusTooManyRequests, ""),
		"x.lenient.org/": checktest.Reply(http.StatusForbidden, ""),
	}.Network(), check.Options{Hosts: map[string]check.Host{"*.lenient.org": {Accept: []int{403}}}}, map[string]string{
		"https://a.org/200": "ok", "https://a.org/204": "ok", "https://a.org/404": "broken not-found",
		"https://a.org/410": "broken gone",
		"https://a.org/401": "unverified login-required", "https://a.org/403": "unverified bot-wall",
		"https://a.org/405": "unverified unexpected-reply", "https://a.org/500": "unverified server-error",
		"https://b.org/429": "unverified rate-limited", "https://x.lenient.org/": "ok",
		"https://a.org:99999/": "broken invalid-url",
		"https://a.org/200...": "ok", "https://a.org/20...": "unverified truncated",
	})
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

func TestNotFoundIsConfirmedOnce(t *testing.T) {
	byAgent := func(mozilla http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.UserAgent(), "Mozilla/5.0 (compatible; linkvet;") {
				mozilla(w, r)
			} else {
				http.NotFound(w, r)
			}
		}
	}
	n := expect(t, checktest.Routes{
		"blip.org/post":  checktest.AtFirst(1, http.NotFound, checktest.Page("Post", article)),
		"picky.org/post": byAgent(checktest.Page("Post", article)),
		"picky.org/":     byAgent(checktest.Page("Nie ma", "<h1>Nie ma</h1>")),
		"anubis.org/":    byAgent(html(`<script id="anubis_challenge"></script>`)),
		"failing.org/":   byAgent(checktest.Reply(http.StatusBadGateway, "")),
		"gone.org/":      checktest.Reply(http.StatusGone, ""),
	}, map[string]string{
		"https://blip.org/post": "ok", "https://picky.org/post": "ok", "https://picky.org/none": soft,
		"https://anubis.org/none": "broken not-found", "https://failing.org/none": "unverified server-error",
		"https://dead.org/none#a": "broken not-found", "https://dead.org/none#b": "broken not-found",
		"https://gone.org/x": "broken gone",
	})
	asked := n.Requests("dead.org")
	checktest.AssertEqual(t, []int{len(asked), len(n.Requests("gone.org"))}, []int{2, 1})
	checktest.AssertEqual(t, asked[1].At.After(asked[0].At), true)
}

func TestApplicationsThatServeDeepLinksWith404(t *testing.T) {
	expect(t, checktest.Routes{
		"app.org/{$}": html(shell), "app.org/": checktest.Reply(http.StatusNotFound, shell),
		"shared.org/tool/{$}": html(shell), "shared.org/tool/": checktest.Reply(http.StatusNotFound, shell),
		"pages.org/":   checktest.Reply(http.StatusNotFound, "<script>var pathSegmentsToKeep = 0</script>"),
		"blog.org/{$}": checktest.Page("Blog", article+script), "blog.org/": checktest.Reply(http.StatusNotFound, shell),
		"clear.org/{$}": html(shell),
		"clear.org/":    checktest.Reply(http.StatusNotFound, `<title>Not found</title><div id="root"></div>`+script),
	}, map[string]string{
		"https://app.org/guide": catchAll, "https://shared.org/tool/guide": catchAll, "https://pages.org/guide": catchAll,
		"https://blog.org/none": "broken not-found", "https://clear.org/none": "broken not-found",
	})
}

func TestFetchSparesLaterChecksARequest(t *testing.T) {
	n := checktest.Routes{
		"a.org/old": checktest.Redirect(temporary, "/post"), "a.org/post": checktest.Page("Post", `<p id="part">`+article),
	}.Network()
	client := network.New(network.Options{
		Transport: n, Timeout: time.Minute, Concurrency: 1,
		Limits:  func(string) network.Limits { return network.Limits{Concurrency: 1} },
		Headers: func(*url.URL) http.Header { return nil },
	})
	defer client.Close()
	pages := web.New(client, web.Options{
		Store: network.NewStore(func(string) bool { return true }), Accepts: func(string, int) bool { return false },
	})
	parse := func(address string) *url.URL {
		u, _ := network.Parse(address)
		return u
	}
	for range 2 {
		got := pages.Fetch(t.Context(), parse("https://a.org/old"))
		if got.Err != nil || got.Page.URL != "https://a.org/post" || !strings.HasSuffix(string(got.Page.Body), article) {
			t.Fatalf("got %+v", got)
		}
	}
	before := len(n.Requests("a.org"))
	for fragment, want := range map[string]verdict.Status{"part": verdict.OK, "none": verdict.Suspect} {
		v := pages.Check(t.Context(), parse("https://a.org/old#"+fragment), nil)
		checktest.AssertEqual(t, v.Status, want)
	}
	checktest.AssertEqual(t, len(n.Requests("a.org")), before)
}
