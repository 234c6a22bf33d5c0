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
		{"own underscore", "see https://a.org/#__init__", "https://a.org/#__init__"},
		{"full-width punctuation", "见https://a.org/页。好", "https://a.org/页"},
		{"joined by a comma", "https://a.org/x,https://b.org/y", "https://a.org/x | https://b.org/y"},
		{"address in a query", "https://a.org/?to=https://b.org/y", "https://a.org/?to=https://b.org/y"},
		{"upper-case scheme", "HTTPS://A.ORG/X", "HTTPS://A.ORG/X"},
		{"other schemes", "ftp://a.org/x mailto:me@a.org", ""},
		{"scheme alone", "it starts with https:// always", ""},
		{"ellipsis", "https://a.org/lon... https://a.org/cu…", "https://a.org/lon (truncated) | https://a.org/cu (truncated)"},
		{"templates", "https://a.org/<name>/x https://a.org/{{ id }}/y", "https://a.org/<name>/x | https://a.org/{{ id }}/y"},
		{"IPv6", "http://[2001:db8::1]:8080/x", "http://[2001:db8::1]:8080/x"},
		{"curly quotes", "‘https://a.org/x’ https://a.org/Moore’s_law", "https://a.org/x | https://a.org/Moore’s_law"},
		{"possessive", "https://github.com/o/r's https://a.org’s https://a.org/Macy's", "https://github.com/o/r | https://a.org | https://a.org/Macy's"},
		{"sentence in quotes", `"https://a.org/x."`, "https://a.org/x"},
		{"footnote mark", "https://a.org/x[^1]", "https://a.org/x"},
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
		{"dotted repository", "github.com/o/R.Json", "github.com/o/R.Json -> https://github.com/o/R.Json"},
		{"file names", "main.rs CUDA.jl libc.so.6 www.txt", ""},
		{"in a path", "/go/src/github.com/o/r", ""},
		{"email", "www.me.smith@a.org me@www.a.org", ""},
		{"in code", "`github.com/o/r`", ""},
	})
}
