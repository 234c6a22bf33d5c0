package html_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestStyles(t *testing.T) {
	cases := extracttest.Cases{
		{
			"quoting", `a{b:url(a.png),URL( "b c.png" ),url('https://a.org/c(1).png')}`,
			"a.png | b c.png | https://a.org/c(1).png",
		},
		{"imports", `@import "a.css"; @import url(b.css) print; @IMPORT'c.css';`, "a.css | b.css | c.css"},
		{
			"image set", `a{b:image-set("a.avif" type("image/avif"), url("b.png") 2x, "c.png" 3x);content:"d.png"}`,
			"a.avif | b.png | c.png",
		},
		{"escapes", `a{b:url(a\(1\).png) url("\62 .png")}`, `a\(1\).png -> a(1).png | \62 .png -> b.png`},
		{
			"comment", `/* url(a.png) https://a.org/x*/ a{b:url(//a.org/*/y)}`,
			"https://a.org/x (comment) | //a.org/*/y -> https://a.org/*/y",
		},
		{"string", `a{content:"url(a.png) \" url(b.png)"}`, ""},
		{"data", `a{b:url("data:image/svg+xml,<a b='url(a.png)'/>") url(data:,x) url(b.png)}`, "b.png"},
		{
			"not files",
			`@namespace url(http://www.w3.org/1999/xhtml); a{fill:url(#shade);b:url();c:url(asset("a"));d:myurl(a)}`, "",
		},
		{"cut off", `a{b:url(a.png);c:url(b.p`, "a.png"},
	}
	for i := range cases {
		cases[i][1] = "<style>" + cases[i][1] + "</style>"
	}
	extracttest.Run(t, "a.html", extract.Options{}, cases)
}
