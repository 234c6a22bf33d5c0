package scan_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestBareAddresses(t *testing.T) {
	extracttest.Run(t, "a.txt", extract.Options{}, extracttest.Cases{
		{"sentence end", "Read https://a.org/x. Then https://a.org/y!", "https://a.org/x | https://a.org/y"},
		{"in brackets", "(see https://a.org/x)", "https://a.org/x"},
		{"own brackets", "(https://a.org/wiki/Go_(game))", "https://a.org/wiki/Go_(game)"},
		{"angle brackets keep a dot", "<https://a.org/Inc.>", "https://a.org/Inc."},
		{"quotes", `"https://a.org/x" and 'https://a.org/y'`, "https://a.org/x | https://a.org/y"},
		{"apostrophe", "https://a.org/Moore's_law", "https://a.org/Moore's_law"},
		{"emphasis", "_https://a.org/x_ and **https://a.org/y**", "https://a.org/x | https://a.org/y"},
		{"escaped underscore in emphasis", `_https://a.org/x\__`, `https://a.org/x\_ -> https://a.org/x_`},
		{"own underscore", "see https://a.org/#__init__", "https://a.org/#__init__"},
		{"full-width punctuation", "见https://a.org/页。好", "https://a.org/页"},
		{"joined by a comma", "https://a.org/x,https://b.org/y", "https://a.org/x | https://b.org/y"},
		{"address in a query", "https://a.org/?to=https://b.org/y", "https://a.org/?to=https://b.org/y"},
		{"upper-case scheme", "HTTPS://A.ORG/X", "HTTPS://A.ORG/X"},
		{"other schemes", "ftp://a.org/x mailto:me@a.org", ""},
		{"scheme alone", "it starts with https:// always", ""},
		{
			"ellipsis", "https://a.org/lon... https://a.org/cu…", "https://a.org/lon (truncated) | https://a.org/cu (truncated)",
		},
		{"templates", "https://a.org/<name>/x https://a.org/{{ id }}/y", "https://a.org/<name>/x | https://a.org/{{ id }}/y"},
		{"IPv6", "http://[2001:db8::1]:8080/x", "http://[2001:db8::1]:8080/x"},
		{"curly quotes", "‘https://a.org/x’ https://a.org/Moore’s_law", "https://a.org/x | https://a.org/Moore’s_law"},
		{
			"possessive", "https://github.com/o/r's https://a.org’s https://a.org/Macy's",
			"https://github.com/o/r | https://a.org | https://a.org/Macy's",
		},
		{"sentence in quotes", `"https://a.org/x."`, "https://a.org/x"},
		{
			"footnote mark", "https://a.org/x[^1] https://a.org/y[2]. https://a.org/z[a](b)",
			"https://a.org/x | https://a.org/y | https://a.org/z",
		},
		{
			"brackets in a name", "https://a.org/a[1].png https://a.org/b_[old]",
			"https://a.org/a[1].png | https://a.org/b_[old]",
		},
		{"nested brackets", "(https://a.org/#q=(a:(b:[(c)])))", "https://a.org/#q=(a:(b:[(c)]))"},
		{"struck out", "~see https://a.org/x~ but https://a.org/y~", "https://a.org/x | https://a.org/y~"},
		{
			"script position", "https://a.org/a.js?v=1:3:9 https://a.js:81 https://a.org/John_3:16",
			"https://a.org/a.js?v=1 | https://a.js:81 | https://a.org/John_3:16",
		},
		{"frame position", "  at f (https://a.org/page:3:9)", "https://a.org/page"},
		{"bar in a query", "get https://a.org/?f=A|B now", "https://a.org/?f=A|B"},
		{
			"bar as syntax", "[https://a.org/?f=A|label]\n| a | https://a.org/?f=B|c |",
			"https://a.org/?f=A | https://a.org/?f=B",
		},
		{"joiner", "https://a.org/می\u200cرود https://a.org/x\u200c", "https://a.org/می\u200cرود | https://a.org/x"},
		{"feet", "https://a.org/6'-pole 'https://a.org/x'-ish", "https://a.org/6'-pole | https://a.org/x"},
		{
			"word with no space", "https://a.org에서 https://github.com/o/r/pull/1を見て https://a.org/b.html这里",
			"https://a.org | https://github.com/o/r/pull/1 | https://a.org/b.html",
		},
		{"mixed scripts", "https://www.abc中文.com/a页 https://例え.テスト", "https://www.abc中文.com/a页 | https://例え.テスト"},
	})
}

func TestSchemelessAddresses(t *testing.T) {
	extracttest.Run(t, "a.txt", extract.Options{}, extracttest.Cases{
		{"www", "at www.a.org/x.", "www.a.org/x -> https://www.a.org/x"},
		{"hosts in a list", "www.a.org,www.b.org", "www.a.org -> https://www.a.org | www.b.org -> https://www.b.org"},
		{"github", "github.com/o/r/issues/1", "github.com/o/r/issues/1 -> https://github.com/o/r/issues/1"},
		{"gist", "gist.github.com/o/abc1", "gist.github.com/o/abc1 -> https://gist.github.com/o/abc1"},
		{"import path", "github.com/o/r/pkg/x", "github.com/o/r/pkg/x -> https://github.com/o/r"},
		{"module version", "github.com/o/r@v1.2.3", "github.com/o/r@v1.2.3 -> https://github.com/o/r"},
		{"Go method", "github.com/o/r.(*T).Run(0xc0)", "github.com/o/r.(*T).Run(0xc0) -> https://github.com/o/r"},
		{"Go function", "github.com/o/r.New(...)", "github.com/o/r.New(...) -> https://github.com/o/r"},
		{"Go type", "github.com/o/r.Command", "github.com/o/r.Command -> https://github.com/o/r"},
		{"repository with a suffix", "github.com/o/r.js", "github.com/o/r.js -> https://github.com/o/r.js"},
		{"dotted repository", "github.com/o/R.Json", "github.com/o/R.Json -> https://github.com/o/R.Json"},
		{"file names", "main.rs CUDA.jl libc.so.6 www.txt", ""},
		{"in a path", "/go/src/github.com/o/r", ""},
		{"email", "www.me.smith@a.org me@www.a.org", ""},
		{"in code", "`github.com/o/r`", ""},
	})
}

func TestMistypedSchemeHasARow(t *testing.T) {
	extracttest.Run(t, "a.md", extract.Options{}, extracttest.Cases{
		{"slashes", "[a](https:/a.org/x) [b](http:a.org) [c](https:)", "https:/a.org/x | http:a.org"},
	})
}

func TestMarkupAfterAnAddressIsNoPartOfIt(t *testing.T) {
	extracttest.Run(t, "a.adoc", extract.Options{}, extracttest.Cases{
		{"entity", "https://a.org/x&reg; https://a.org/y&hellip;", "https://a.org/x | https://a.org/y"},
		{"attribute", "https://a.org/x{nbsp}-- https://a.org/{version}/y", "https://a.org/x | https://a.org/{version}/y"},
		{"capital", "Www.a.org has it", "Www.a.org -> https://Www.a.org"},
	})
}
