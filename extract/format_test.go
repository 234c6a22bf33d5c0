package extract_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
)

func TestHTML(t *testing.T) {
	runScanCases(t, "a.html", extract.Options{}, []scanCase{
		{"quoting", `<A HREF="a.html"><img src='b.png'><script src=c.js></script>`, "a.html | b.png | c.js"},
		{"entities", `<a href="/?a=1&amp;b=2&copy=3">`, "/?a=1&amp;b=2&copy=3 -> /?a=1&b=2&copy=3"},
		{"srcset", `<img srcset="a,1.png 1x, b.png 2x">`, "a,1.png | b.png"},
		{"absolute base", `<base href="https://a.org/d/"><a href="x">`, "x -> https://a.org/d/x"},
		{"relative base", `<base href="d/"><a href="x">`, "x -> d/x"},
		{"refresh", `<meta http-equiv="refresh" content="0; url=https://a.org/x">`, "https://a.org/x"},
		{"text", `<p>https://a.org/x&nbsp;and</p>`, "https://a.org/x"},
		{"references around text", "&#8220;https://a.org/x&#8221; &#39;https://a.org/y&#39; https://a.org/z&mdash;so", "https://a.org/x | https://a.org/y | https://a.org/z"},
		{"references in text", "https:&#x2F;&#x2F;a.org", "https:&#x2F;&#x2F;a.org -> https://a.org"},
		{"base and odd paths", `<base href="https://a.org/"><a href="{{ x }}"></a><a href="1%.html">`, "{{ x }} | 1%.html -> https://a.org/1%25.html"},
		{"base and a dollar", `<base href="https://a.org/"><a href="price/$5">`, "price/$5 -> https://a.org/price/$5"},
		{"text area", `<textarea><a href="a"></a></textarea>`, ""},
		{"buttons", `<form><button formaction="find"></form><form method=post><button formaction="save">`, "find"},
		{"label", `<a href="a">https://a.org/l</a>`, "a"},
		{"script and style", `<script>get("https://a.org/x")</script><style>a{b:url(https://a.org/y)}</style>`, ""},
		{"not links", `<svg xmlns="http://www.w3.org/2000/svg" data-src="a"><link rel=preconnect href="https://a.org">`, ""},
		{"forms", `<form action="find"></form><form method=POST action="save">`, "find"},
		{"code and comment", `<pre>https://a.org/x</pre><!-- https://a.org/y-->`, "https://a.org/x (code) | https://a.org/y (comment)"},
		{"noscript", `<noscript><img src="a.png"></noscript>`, "a.png"},
	})
}

func TestReStructuredText(t *testing.T) {
	runScanCases(t, "a.rst", extract.Options{}, []scanCase{
		{"embedded", "`a <https://a.org/x>`_ and `b <b.rst>`__", "https://a.org/x | b.rst"},
		{"target", ".. _a: https://a.org/x", "https://a.org/x"},
		{"wrapped target", ".. _a: https://a.org/\n   long", "https://a.org/\n   long -> https://a.org/long"},
		{"email", "`me <me@a.org>`_\n\n.. _mail: me@a.org\n\n.. image:: a@2x.png", "a@2x.png"},
		{"wrapped image", ".. image:: a/\n   b.png\n   :alt: c", "a/\n   b.png -> a/b.png"},
		{"wrapped in a cell", "| `a <https://a.org/x | 1 |\n| y>`_ | 2 |", "https://a.org/x (truncated)"},
		{"raw HTML", ".. raw:: html\n\n   <a href=\"?a&amp;b\">", "?a&amp;b -> ?a&b"},
		{"indirect target", ".. _a: other_", ""},
		{"image", ".. image:: a.png\n   :target: https://a.org/x", "a.png | https://a.org/x"},
		{"literals", "``https://a.org/x``::\n\n   https://a.org/y\n\nhttps://a.org/z", "https://a.org/x (code) | https://a.org/y (code) | https://a.org/z"},
		{"comment", ".. was https://a.org/x", "https://a.org/x (comment)"},
	})
}

func TestAsciiDoc(t *testing.T) {
	runScanCases(t, "a.adoc", extract.Options{}, []scanCase{
		{"macros", "https://a.org/x[label] link:b.html[b] link:++https://a.org/[y]++[c]", "https://a.org/x | b.html | https://a.org/[y]"},
		{"passthroughs", "link:pass:[https://a.org/x][a] link:$$https://a.org/y$$[b]", "https://a.org/x | https://a.org/y"},
		{"table", "|https://a.org/x|https://a.org/y[b]", "https://a.org/x | https://a.org/y"},
		{"badge", "image:https://a.org/x.svg[Build,link=https://a.org/y]", "https://a.org/x.svg | https://a.org/y"},
		{"underlined title", "Title\n-----\nlink:a.adoc[a]", "a.adoc"},
		{"listing", "----\nhttps://a.org/x\n----\nhttps://a.org/y", "https://a.org/x (code) | https://a.org/y"},
		{"comments", "// https://a.org/x\n////\nhttps://a.org/y\n////", "https://a.org/x (comment) | https://a.org/y (comment)"},
	})
}

func TestNotebook(t *testing.T) {
	runScanCases(t, "a.ipynb", extract.Options{}, []scanCase{{
		"cells",
		`{"cells": [{"source": ["[a]\n", "\n", "[a]: b\u00e9.md"], "cell_type": "markdown"},
		{"cell_type": "code", "source": "get('https://a.org/x')", "outputs": ["https://a.org/out"]}]}`,
		`b\u00e9.md -> bé.md | https://a.org/x (code)`,
	}})
}

func TestJSONLines(t *testing.T) {
	runScanCases(t, "a.jsonl", withRepo, []scanCase{
		{"escapes", `{"a": "x\nhttps:\/\/a.org\/\ud83d\ude00\nnext"}`, `https:\/\/a.org\/\ud83d\ude00 -> https://a.org/😀`},
		{"prose", `{"body": "Fixes #12\n[a](a.md)"}`, "#12 -> https://github.com/o/r/issues/12"},
		{"whole value", `["https://a.org/Inc.", "https://a.org/x...", "https://a.org/y.\nz"]`, "https://a.org/Inc. | https://a.org/x (truncated) | https://a.org/y"},
		{"an id is no commit", `{"id": "1a2b3c4d"}`, ""},
		{"malformed record", "{\"a\": \"https://a.org/x\n{\"b\": \"https://a.org/y\"}", "https://a.org/x | https://a.org/y"},
		{"ignore comments are content", `{"a": "https://a.org/x <!-- linkvet-ignore -->"}`, "https://a.org/x"},
	})
}

func TestTables(t *testing.T) {
	runScanCases(t, "a.csv", extract.Options{}, []scanCase{
		{"cells", "1,https://a.org/x,2", "https://a.org/x"},
		{"whole cell", `https://a.org/Inc.,"https://a.org/Wham!",https://a.org/?f=A|B`, "https://a.org/Inc. | https://a.org/Wham! | https://a.org/?f=A|B"},
		{"comma in quotes", `1,"https://a.org/a,b",2`, "https://a.org/a,b"},
		{"doubled quotes and lines", "1,\"say \"\"https://a.org/x\"\"\nhttps://a.org/y\",z", "https://a.org/x | https://a.org/y"},
		{"semicolons", "a;b\nhttps://a.org/a,b;2", "https://a.org/a,b"},
	})
	runScanCases(t, "a.tsv", extract.Options{}, []scanCase{{"unpaired quote", "\"1\thttps://a.org/a,b\t2", "https://a.org/a,b"}})
}

func TestMalformedFileKeepsItsLinks(t *testing.T) {
	for name, c := range map[string]struct{ source, message string }{
		"a.json":  {"{\n\"a\": \"https://a.org/x\",}", "a.json: malformed JSON on line 2"},
		"a.ipynb": {`{"a": "https://a.org/x"}`, `has no "cells"`},
		"a.csv":   {"a\n\"https://a.org/x", "the quote opened on line 2 is never closed"},
	} {
		links, errs := collect(extract.Read(strings.NewReader(c.source), name, extract.Options{}))
		assertEqual(t, describe(links), []string{"https://a.org/x"})
		if len(errs) != 1 || !strings.Contains(errs[0].Error(), c.message) {
			t.Errorf("%s: errors are %v, want one with %q", name, errs, c.message)
		}
	}
}

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]extract.Format{
		"A.MD": extract.FormatMarkdown, "a/NOTES": extract.FormatText, "Makefile": extract.FormatSource,
		"a.yaml": extract.FormatSource, "a.ndjson": extract.FormatJSONLines,
	} {
		assertEqual(t, extract.FormatOf(name), want)
	}
}
