package web

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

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
		for _, pattern := range []lazyregexp.Regexp{s.title, s.text, s.script, s.resource, s.frame} {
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
