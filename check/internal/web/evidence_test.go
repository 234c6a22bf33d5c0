package web_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/verdict"
)

// guessing serves the pages, and redirects to one any address that is the start of its name, or a letter off.
func guessing(pages ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if slices.Contains(pages, r.URL.Path) {
			checktest.Page(r.URL.Path, article)(w, r)
			return
		}
		for _, page := range pages {
			slips := 0
			for i := range min(len(page), len(r.URL.Path)) {
				if page[i] != r.URL.Path[i] {
					slips++
				}
			}
			if strings.HasPrefix(page, r.URL.Path) || len(page) == len(r.URL.Path) && slips == 1 {
				checktest.Redirect(permanent, page)(w, r)
				return
			}
		}
		http.NotFound(w, r)
	}
}

func TestARedirectThatIsAGuess(t *testing.T) {
	const guessed, moved = "suspect guessed-redirect", "moved permanent-redirect "
	expect(t, checktest.Routes{
		"guess.org/":           guessing("/kiln-sale", "/glaze-2", "/cones-v3.txt", "/posts/4711-firing-again"),
		"guess.org/old":        checktest.Redirect(permanent, "/kiln-sale"),
		"exact.org/kiln":       checktest.Redirect(permanent, "/kiln-notes"),
		"exact.org/kiln-notes": checktest.Page("Kiln notes", article),
	}, map[string]string{
		"https://guess.org/kiln": guessed, "https://guess.org/glaze": guessed, "https://guess.org/cones-v2.txt": guessed,
		"https://guess.org/old":               moved + "https://guess.org/kiln-sale",
		"https://guess.org/posts/4711-firing": moved + "https://guess.org/posts/4711-firing-again",
		"https://exact.org/kiln":              moved + "https://exact.org/kiln-notes",
	})
}

func TestTheQueryIsVariedWhereItNamesThePage(t *testing.T) {
	wiki := pageFor(func(r *http.Request) string {
		name := cmp.Or(r.FormValue("name"), "start")
		switch {
		case r.URL.Path != "/wiki":
			return "<title>Elsewhere</title>"
		case name != "start" && name != "clay":
			return "<title>" + name + "</title><h1>Ei sivua</h1><p>Sivua " + name + " ei ole."
		case r.FormValue("rev") != "" && r.FormValue("rev") != "7":
			return "<title>" + name + "</title><h1>Ei versiota</h1>"
		}
		return "<title>" + name + "</title>" + strings.ReplaceAll(article, "article", name+"like")
	})
	list := pageFor(func(r *http.Request) string {
		if r.FormValue("start") == "" {
			return "<title>Thread</title>" + article
		}
		return "<title>Thread</title>" + strings.ReplaceAll(article, "paragraph", "last word")
	})
	expect(t, checktest.Routes{"a.org/wiki": wiki, "a.org/thread": list}, map[string]string{
		"https://a.org/wiki?name=clay": "ok", "https://a.org/wiki?name=slip": soft,
		"https://a.org/wiki?name=clay&rev=7": "ok", "https://a.org/wiki?name=clay&rev=8": soft,
		"https://a.org/wiki?name=clay&print=yes": "ok", "https://a.org/wiki?from=feed": "ok",
		"https://a.org/thread?start=40": "ok",
	})
}

func TestARedirectThatDropsAnUnknownValue(t *testing.T) {
	dropping := func(drops func(url.Values) bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if drops(r.URL.Query()) {
				checktest.Redirect(temporary, "/")(w, r)
			} else {
				checktest.Page("Home", article)(w, r)
			}
		}
	}
	expect(t, checktest.Routes{
		"picky.org/{$}": dropping(func(query url.Values) bool { return query.Has("tag") }),
		"tidy.org/{$}":  dropping(func(query url.Values) bool { return len(query) > 0 }),
	}, map[string]string{"https://picky.org/?tag=gone": soft, "https://tidy.org/?tag=any": "ok"})
}

func TestAHomePageThatStandsInForTheSite(t *testing.T) {
	const notice, menu = "<h1>Tulossa pian</h1>", `<nav><a href="/work">Work</a><a href="/about">About</a></nav>`
	expect(t, checktest.Routes{
		"stub.org/": html(notice), "small.org/{$}": html(notice), "menu.org/": html(menu + notice),
		"long.org/": html(article), "app.org/": html(shell),
	}, map[string]string{
		"https://stub.org/": catchAll, "https://small.org/": "ok", "https://menu.org/": "ok",
		"https://long.org/": "ok", "https://app.org/": "ok",
	})
}

func TestAnswersThatAreNotPages(t *testing.T) {
	answer := func(mediaType, text string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			checktest.Reply(http.StatusOK, strings.ReplaceAll(text, "PATH", r.URL.Path), "Content-Type", mediaType)(w, r)
		}
	}
	expect(t, checktest.Routes{
		"text.org/": answer("text/plain", "Ei ole: PATH"), "text.org/notes": answer("text/plain", "Notes"),
		"json.org/": answer("application/json", `{"found": false}`), "empty.org/": html(""), "strict.org/blank": html(""),
	}, map[string]string{
		"https://text.org/gone": soft, "https://text.org/notes": "ok", "https://json.org/v1/gone": soft,
		"https://empty.org/gone": catchAll, "https://strict.org/blank": "ok",
	})
}

func TestASiteThatRefusesProbesIsComparedWithItsHomePage(t *testing.T) {
	expect(t, checktest.Routes{
		"a.org/": func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "linkvet") {
				w.WriteHeader(http.StatusForbidden)
			} else {
				checktest.Page("Home", article)(w, r)
			}
		},
		"a.org/kept": checktest.Page("Kept", "<p>Still here."),
	}, map[string]string{"https://a.org/gone": soft, "https://a.org/kept": "ok"})
}

func TestAPasswordFormIsNotThePage(t *testing.T) {
	const form, closed = `<form>Salasana <input type="password"></form>`, "unverified login-required"
	expect(t, checktest.Routes{
		"a.org/diary": checktest.Page("Diary", form), "a.org/login": checktest.Page("Sign in", form),
		"a.org/hidden": checktest.Reply(http.StatusNotFound, form), "a.org/essay": checktest.Page("Essay", article+form),
		"forum.org/": checktest.Reply(http.StatusNotFound, form), "forum.org/note": checktest.Page("Note", "<p>Hei."+form),
	}, map[string]string{
		"https://a.org/diary": closed, "https://a.org/hidden": closed, "https://a.org/login": "ok",
		"https://a.org/essay": "ok", "https://forum.org/gone": "broken not-found", "https://forum.org/note": "ok",
	})
}

func TestASignInBoxBesideAShortArticle(t *testing.T) {
	const box = `<form><input type="password"></form>`
	note := "<h1>Kilns</h1><p>" + strings.Repeat("A few words. ", 25)
	expect(t, checktest.Routes{
		"a.org/1": html(box + "<article>" + note + "</article>"), "a.org/2": html("<main>" + note + "</main>" + box),
		"a.org/kilns": html(box + note + note), "a.org/3": html("<article>" + note + box + "</article>"),
	}, map[string]string{
		"https://a.org/1": "ok", "https://a.org/2": "ok", "https://a.org/kilns": "ok",
		"https://a.org/3": "unverified login-required",
	})
}

func TestANoticeUnderTheSitesOwnTitle(t *testing.T) {
	menu := "<nav>" + strings.Repeat(`<a href="/x">Another board</a>`, 50) + "</nav>"
	notice := checktest.Page("Acme Forum", menu+"<h1>Acme Forum</h1><p>The requested thread could not be found.")
	numbered := checktest.Page("Acme Forum", "<h1>404</h1><small>Not found</small>")
	expect(t, checktest.Routes{"a.org/thread/": notice, "b.org/thread/55": notice, "c.org/thread/55": numbered}, map[string]string{
		"https://c.org/thread/55": "unverified unexpected-reply",
		"https://a.org/thread/55": soft, "https://b.org/thread/55": "unverified unexpected-reply",
	})
}

func TestTheWordsOfATextFragment(t *testing.T) {
	const post, gone = "https://a.org/post#:~:text=", "suspect missing-anchor"
	n := expect(t, checktest.Routes{
		"a.org/post": checktest.Page("Post", "<p>Fire it <b>slowly</b>,\n then wait.<script>hidden()</script>"+article),
		"a.org/app":  checktest.Page("App", article+`<div id="app"></div>`+script),
	}, map[string]string{
		post + "it%20slowly%2C%20THEN": "ok", post + "before-,Fire,wait,-after": "ok", post + "wait,Fire": gone,
		post + "Fire&text=quickly": gone, post + "hidden": gone,
		"https://a.org/app#:~:text=later": "unverified anchor-not-checked",
	})
	checktest.AssertEqual(t, len(n.Requests("a.org/post")), 2)
}

func TestAnAddressWithNoSchemeMayBeHTTP(t *testing.T) {
	n := checktest.Routes{"www.a.org/post": func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Scheme == "https" {
			w.WriteHeader(http.StatusNotFound)
		}
		checktest.Page("Post", article)(w, r)
	}}.Network()
	o := checktest.Run(t, n, check.Options{}, "www.a.org/post", "https://www.a.org/post", "www.a.org/gone")
	checktest.AssertEqual(t, o.Verdicts(), []string{"ok", "broken not-found", "broken not-found"})
}

func TestABodyThatIsEncodedTwice(t *testing.T) {
	var body bytes.Buffer
	outer := brotli.NewWriter(&body)
	inner := gzip.NewWriter(outer)
	_, err := io.WriteString(inner, `<h1 id="top-part">Post</h1>`+article)
	if err = errors.Join(err, inner.Close(), outer.Close()); err != nil {
		t.Fatal(err)
	}
	expect(t, checktest.Routes{
		"a.org/post": checktest.Reply(http.StatusOK, body.String(), "Content-Encoding", "gzip, br"),
	},
		map[string]string{"https://a.org/post#top-part": "ok"})
}

func TestEveryRedirectBetweenShortAddressesGetsAVerdict(t *testing.T) {
	names := []string{
		"", "a", "ab", "ba", "2", "é", "İ", "-", "a-", ".html", "a.html", "index.html", "page/2", "a/", "%ff", "?a", "?a=",
	}
	routes, links := checktest.Routes{}, []string{}
	for i, to := range names {
		host := fmt.Sprintf("h%d.org/", i)
		routes[host] = func(w http.ResponseWriter, r *http.Request) {
			if landed, _ := url.Parse("/" + to); r.URL.RequestURI() == landed.RequestURI() {
				checktest.Page("Here", article)(w, r)
			} else {
				checktest.Redirect(permanent, landed.RequestURI())(w, r)
			}
		}
		for _, from := range names {
			links = append(links, "https://"+host+from)
		}
	}
	o := checktest.Run(t, routes.Network(), check.Options{}, links...)
	checktest.AssertEqual(t, len(o.Findings), len(links))
	for _, f := range o.Findings {
		if f.Status == verdict.Broken {
			t.Errorf("%s is %s", f.URL, checktest.VerdictOf(f))
		}
	}
}

func TestANoticeThatOnlyItsOwnRouteGives(t *testing.T) {
	notice := checktest.Page("Page not found", "<p>Sorry.")
	only := func(known string, value func(*http.Request) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			switch asked := value(r); {
			case asked == known:
				checktest.Page("Here", "<p>A short one.")(w, r)
			case known == "12" && strings.Trim(asked, "0123456789") != "":
				http.NotFound(w, r)
			default:
				notice(w, r)
			}
		}
	}
	inPath := func(r *http.Request) string { return strings.Split(r.URL.Path, "/")[2] }
	expect(t, checktest.Routes{
		"a.org/item/{id}": only("12", inPath), "a.org/users/{name}/posts": only("ann", inPath),
		"a.org/watch":     only("abc", func(r *http.Request) string { return r.FormValue("v") }),
		"a.org/t/7/{any}": checktest.Page("Library not found", "<p>How do I link it?"),
		"a.org/gone":      checktest.Redirect(temporary, "/oops"), "a.org/oops": notice,
		"a.org/library": checktest.Redirect(temporary, "/t/7/library-not-found"),
	}, map[string]string{
		"https://a.org/item/12": "ok", "https://a.org/item/13": soft,
		"https://a.org/users/ann/posts": "ok", "https://a.org/users/bob/posts": soft,
		"https://a.org/watch?v=abc": "ok", "https://a.org/watch?v=xyz": soft,
		"https://a.org/t/7/library-not-found": "ok", "https://a.org/library": "ok", "https://a.org/gone": soft,
	})
}

func TestAnImageIsNotReplacedByAPage(t *testing.T) {
	expect(t, checktest.Routes{
		"a.org/logo.png": checktest.Redirect(permanent, "/about"), "a.org/about": checktest.Page("About", article),
	}, map[string]string{"https://a.org/logo.png": "moved permanent-redirect"})
}
