package web_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/extract"
)

func TestAnchorsShareOneFetch(t *testing.T) {
	n := checktest.Routes{
		"a.org/post": checktest.Page("Post",
			`<h2 id="café"></h2><a name="old"></a>`+strings.Repeat(article, 400)+`<p id="last">`),
		"a.org/a.pdf": checktest.Reply(http.StatusOK, "%PDF", "Content-Type", "application/pdf"),
		"a.org/vast":  checktest.Page("Vast", strings.Repeat(" ", 6<<20)+`<p id="last">`),
		"a.org/dense": checktest.Page("Dense",
			strings.Repeat(`<p id="`+strings.Repeat("x", 1000)+`">Text.`, 600)+`<p id="`+strings.Repeat("y", 1000)+`">`),
	}.Network()
	checktest.Expect(t, n, check.Options{}, map[string]string{
		"https://a.org/dense#" + strings.Repeat("y", 1000): "unverified too-large",

		"https://a.org/post#caf%C3%A9": "ok", "https://a.org/post#old": "ok", "https://a.org/post#last": "ok",
		"https://a.org/post#top": "ok", "https://a.org/post#/route": "ok",
		"https://a.org/post#none": "suspect missing-anchor", "https://a.org/a.pdf#intro": "ok",
		"https://a.org/vast#last": "unverified too-large",
	})
	checktest.AssertEqual(t, len(n.Requests("a.org/post")), 1)
}

func TestAnchorsThatScriptMayAdd(t *testing.T) {
	checktest.Expect(t, checktest.Routes{
		"a.org/mount":   checktest.Page("Docs", article+`<div id="app"></div>`+script),
		"a.org/short":   checktest.Page("Note", "<h1>Note</h1><p>Back soon."+script),
		"a.org/a.txt":   checktest.Reply(http.StatusOK, "Notes", "Content-Type", "text/plain"),
		"a.org/plain":   checktest.Page("Post", article),
		"a.org/tracked": checktest.Page("Post", `<main>`+article+`</main>`+script),
	}.Network(), check.Options{}, map[string]string{
		"https://a.org/mount#part": "unverified anchor-not-checked",
		"https://a.org/short#part": "suspect missing-anchor", "https://a.org/a.txt#part": "unverified anchor-not-checked",
		"https://a.org/tracked#part":             "suspect missing-anchor",
		"https://a.org/tracked#narrow/stream/12": "ok", "https://a.org/plain#a/b": "suspect missing-anchor",
	})
}

func TestNearMissIsNamed(t *testing.T) {
	f := checktest.Run(t, checktest.Routes{
		"a.org/post": checktest.Page("Post", `<h2 id="installation">`+article),
	}.Network(), check.Options{}, "https://a.org/post#instalation").Findings[0]
	if !strings.HasSuffix(f.Detail, "#installation") || f.Suggestion != "" {
		t.Errorf("the verdict is %+v", f.Verdict)
	}
}

func TestTitleAndAnchorSurviveHowAPageIsWritten(t *testing.T) {
	const body, latin2 = `<title> Łódź &amp;
		co</title><h2 id="łódź">`, "<title>\xa3\xf3d\xbc &amp; co</title><h2 id=\"\xb3\xf3d\xbc\">"
	late := "<style>" + strings.Repeat("p{}", 100_000) + "</style>"
	for name, c := range map[string]struct{ markup, contentType string }{
		"late UTF-8": {late + `<meta charset="utf-8">` + body, "text/html"},
		"undeclared": {late + body, "text/html"},
		"Latin-2": {
			`<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-2">` + latin2, "text/html",
		},
		"in the header":   {`<meta charset="utf-8">` + latin2, "text/html; charset=iso-8859-2"},
		"byte-order mark": {"\ufeff" + body, "text/html; charset=iso-8859-2"},
		"an icon first":   {"<svg><title>Icon</title><style/></svg>" + body, "text/html"},
		"XHTML":           {`<script src="a.js"/>` + body, "application/xhtml+xml"},
		"deeply nested":   {strings.Repeat("<div><b>", 5000) + body, "text/html"},
	} {
		t.Run(name, func(t *testing.T) {
			n := checktest.Routes{
				"a.org/post": checktest.Reply(http.StatusOK, c.markup+article, "Content-Type", c.contentType),
			}.Network()
			o := checktest.Expect(t, n, check.Options{},
				map[string]string{"https://a.org/post#łódź": "ok", "https://a.org/post#none": "suspect missing-anchor"})
			checktest.AssertEqual(t, o.Findings[0].Title, "Łódź & co")
		})
	}
}

// breakingOff ends every body with an error.
type breakingOff struct{ http.RoundTripper }

func (b breakingOff) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := b.RoundTripper.RoundTrip(r)
	if err == nil && r.URL.Host == "a.org" {
		reply.Body = io.NopCloser(io.MultiReader(reply.Body, iotest.ErrReader(io.ErrUnexpectedEOF)))
	}
	return reply, err
}

func TestBodyThatBreaksOff(t *testing.T) {
	n := checktest.Routes{
		"a.org/post": checktest.Page("Post", `<p id="early">`+article), "a.org/head": checktest.Page("Post", ""),
	}.Network()
	const links = "https://a.org/post https://a.org/post#early https://a.org/post#late https://a.org/head"
	findings, err := check.Links(t.Context(), extract.Read(strings.NewReader(links), "links.txt", extract.Options{}),
		check.Options{Transport: breakingOff{n}, Retries: -1})
	if err != nil {
		t.Fatal(err)
	}
	const cut = "unverified connection-failed"
	checktest.AssertEqual(t, checktest.Outcome{Findings: findings}.Verdicts(), []string{"ok", "ok", cut, cut})
}

func TestAnchorsOfAPageThatDoesNotNameItsEncodingAtItsStart(t *testing.T) {
	late := "<style>" + strings.Repeat("p{}", 1000) + "</style>"
	for name, c := range map[string]struct{ markup, live, dead string }{
		"Latin-2":             {"<h2 id=\"\xb3\xf3d\xbc\">", "łódź", "łąka"},
		"late Windows-1251":   {late + "<meta charset=windows-1251><h2 id=\"\xe4\xee\xec\">", "дом", "сад"},
		"Shift_JIS":           {"<h2 id=\"\x93\xfa\x96\x7b\">", "日本", "東京"},
		"UTF-8 and a mistake": {late + "\xff<h2 id=café>", "café", "thé"},
	} {
		t.Run(name, func(t *testing.T) {
			const post, missing = "https://a.org/post#", "suspect missing-anchor"
			expect(t, checktest.Routes{"a.org/post": checktest.Reply(http.StatusOK, c.markup+article, "Content-Type", "text/html")},
				map[string]string{
					post + c.live: "ok", post + c.dead: missing, post + "none": missing,
					post + ":~:text=" + c.live: "unverified anchor-not-checked", post + ":~:text=none": missing,
				})
		})
	}
}
