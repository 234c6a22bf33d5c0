package web

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

func replyWith(markup string) *network.Response {
	u, _ := network.Parse("https://a.org/posts/tiles")
	return &network.Response{URL: u, Status: http.StatusOK, Header: http.Header{}, Body: []byte(markup), Complete: true}
}

func TestAnyMarkupEqualsItself(t *testing.T) {
	pieces := strings.Split(`<p>|</p>|<main>|</main>|<nav>|<svg>|</svg>|<title>|`+
		`</title>|<script>|</script>|<noscript>|<a href=x>|</a>|<h1>|`+
		`<div id=app>|</div>|<x-y/>|<img src=a>|<!--|-->|<base href=[>|<meta http-equiv=refresh content=0;a>|tiles| |12|é|`+
		"\xff|\x00|<", "|")
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The seed makes the test repeatable.
	for range 500 {
		var markup strings.Builder
		for range 1 + random.IntN(30) {
			markup.WriteString(pieces[random.IntN(len(pieces))])
		}
		resp := replyWith(markup.String())
		if first, second := readPage(resp, resp.URL), readPage(resp, resp.URL); !first.saysTheSame(second) {
			t.Fatalf("%q differs from itself", markup.String())
		}
	}
}

func TestSignsCompile(t *testing.T) {
	for _, s := range slices.Concat(wallPages, parkedPages) {
		for _, pattern := range []lazyregexp.Regexp{s.title, s.text, s.script, s.resource} {
			if pattern != nil && pattern() == nil {
				t.Errorf("%s has no pattern", s.name)
			}
		}
	}
}

func BenchmarkReadPage(b *testing.B) {
	const section = `<section id="s"><h2><a href="/x">A heading</a></h2><p class="text">Some ` +
		`<em>words</em> of an article, written in 2020.</p></section>`
	resp := replyWith("<title>Tiles</title><main>" + strings.Repeat(section, 1000))
	b.SetBytes(int64(len(resp.Body)))
	b.ReportAllocs()
	for b.Loop() {
		readPage(resp, resp.URL)
	}
}

func TestTreeIsBoundedWhateverThePage(t *testing.T) {
	var formatting, attributes strings.Builder
	for i := range 400 {
		fmt.Fprintf(&formatting, "<b class=%d>", i)
		fmt.Fprintf(&attributes, " a%d", i)
	}
	paragraphs := strings.Repeat("<p>x", 500)
	for name, markup := range map[string]string{
		"unclosed formatting": "<p>" + formatting.String() + paragraphs,
		"the same within svg": "<svg><style><p>" + formatting.String() + paragraphs,
		"an unclosed link":    "<p><a" + attributes.String() + ">" + paragraphs,
	} {
		WithDocument(replyWith(markup), func(doc *goquery.Document, _ bool) {
			parts := 0
			for node := range doc.Get(0).Descendants() {
				parts += 1 + len(node.Attr)
			}
			if parts > len(markup) {
				t.Errorf("%s: %d bytes make %d nodes and attributes", name, len(markup), parts)
			}
		})
	}
}

func TestPageThatIsReadInPartSaysSo(t *testing.T) {
	for filler, isWhole := range map[string]bool{
		strings.Repeat("<font>x<br>", 1000): true, strings.Repeat("<table><td>x", 1000): false, strings.Repeat("<p>x", 400_000): false,
	} {
		resp := replyWith("<title>The <b> tag</title><p id=first>" + filler + "<p id=last>")
		p := readPage(resp, resp.URL)
		if p.title != "The <b> tag" || !p.anchors.has("first") || p.anchors.has("last") != isWhole || p.hasMoreAnchors == isWhole {
			t.Errorf("%.20s: the title is %q, the anchors are %q, and more is %t", filler, p.title, p.anchors, p.hasMoreAnchors)
		}
	}
}
