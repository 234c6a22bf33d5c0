package html_test

import (
	"slices"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/extract/internal/html"
)

func TestMain(m *testing.M) { extracttest.Main(m) }

func TestHTML(t *testing.T) {
	extracttest.Run(t, "a.html", extract.Options{}, extracttest.Cases{
		{"quoting", `<A HREF="a.html"><img src='b.png'><script src=c.js></script>`, "a.html | b.png | c.js"},
		{"entities", `<a href="/?a=1&amp;b=2&copy=3">`, "/?a=1&amp;b=2&copy=3 -> /?a=1&b=2&copy=3"},
		{"srcset", `<img srcset="a,1.png 1x, b.png 2x">`, "a,1.png | b.png"},
		{"absolute base", `<base href="https://a.org/d/"><a href="x">`, "x -> https://a.org/d/x"},
		{"relative base", `<base href="d/"><a href="x">`, "x -> d/x"},
		{"refresh", `<meta http-equiv="refresh" content="0; url=https://a.org/x">`, "https://a.org/x"},
		{"text", `<p>https://a.org/x&nbsp;and</p>`, "https://a.org/x"},
		{
			"references around text", "&#8220;https://a.org/x&#8221; &#39;https://a.org/y&#39; https://a.org/z&mdash;so",
			"https://a.org/x | https://a.org/y | https://a.org/z",
		},
		{"references in text", "https:&#x2F;&#x2F;a.org", "https:&#x2F;&#x2F;a.org -> https://a.org"},
		{
			"base and odd paths", `<base href="https://a.org/"><a href="{{ x }}"></a><a href="1%.html">`,
			"{{ x }} | 1%.html -> https://a.org/1%25.html",
		},
		{"base and a dollar", `<base href="https://a.org/"><a href="price/$5">`, "price/$5 -> https://a.org/price/$5"},
		{"text area", `<textarea><a href="a"></a></textarea>`, ""},
		{"buttons", `<form><button formaction="find"></form><form method=post><button formaction="save">`, "find"},
		{"label", `<a href="a">https://a.org/l</a>`, "a"},
		{
			"script and style", `<script>get("https://a.org/x")</script><style>a{b:url(https://a.org/y)}</style>`,
			"https://a.org/y",
		},
		{"style attribute", `<p style="background:url(&quot;a.png&quot;)">`, "a.png"},
		{
			"card images",
			`<meta property="og:image" content="a.png"><meta content="b.png" name="twitter:image"><meta ` +
				`property="og:image:alt" content="c">`, "a.png | b.png",
		},
		{
			"backslashes", `<img src="a\b.png?c\d"><a href="\\a.org\x">`,
			`a\b.png?c\d -> a/b.png?c\d | \\a.org\x -> https://a.org/x`,
		},
		{"tag that never closes", `<a href="https://a.org/x`, "https://a.org/x"},
		{"not links", `<svg xmlns="http://www.w3.org/2000/svg" data-src="a"><link rel=preconnect href="https://a.org">`, ""},
		{"forms", `<form action="find"></form><form method=POST action="save">`, "find"},
		{
			"code and comment", `<pre>https://a.org/x</pre><!-- https://a.org/y-->`,
			"https://a.org/x (code) | https://a.org/y (comment)",
		},
		{"noscript", `<noscript><img src="a.png"></noscript>`, "a.png"},
	})
}

func TestStylesInMarkdownAreNotRead(t *testing.T) {
	extracttest.Run(t, "a.md", extract.Options{}, extracttest.Cases{
		{"element and attribute", `<style>a{b:url(a.png)}</style><p style="b:url(b.png)">`, ""},
	})
}

func TestLabels(t *testing.T) {
	const page = `<a href="a">The <b>big</b> R&amp;D<br>plan</a> <a href="b"><img src="c" alt="Logo"></a>
		<a href="d" aria-label="Home"><svg></svg></a> <a href="e">Unclosed <a href="f"><!-- no -->Last</a> <link href="g">`
	for describe, want := range map[bool][]string{
		true:  {"The big R&D plan", "Logo", "Logo", "Home", "Unclosed", "Last", ""},
		false: make([]string, 7),
	} {
		var got []string
		for _, link := range extracttest.Read(t, "a.html", page, extract.Options{Describe: describe}) {
			got = append(got, link.Label)
		}
		extracttest.Equal(t, got, want)
	}
}

func TestAnchors(t *testing.T) {
	got := html.Outline(
		[]byte(`<meta http-equiv=refresh content="600; url=login"><META HTTP-EQUIV=Refresh content="0; url=a?b&amp;c">
		<p ID=a><a name='b&amp;'><input name=c><!-- <p id=d> --><script>"<p id=e>"</script> id="f" <p title='id="g"'>`))
	extracttest.Equal(t, slices.Compact(got.IDs), []string{"a", "b&"})
	extracttest.Equal(t, got.Redirect, "a?b&c")
}
