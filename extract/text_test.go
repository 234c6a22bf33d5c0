package extract_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
)

func TestBareAddresses(t *testing.T) {
	runScanCases(t, "a.txt", extract.Options{}, []scanCase{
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
	runScanCases(t, "a.txt", extract.Options{}, []scanCase{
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

func TestReferences(t *testing.T) {
	const issue, commit = " -> https://github.com/o/r/issues/", " -> https://github.com/o/r/commit/"
	runScanCases(t, "a.txt", withRepo, []scanCase{
		{"bare", "Fixes #12 (#13).", "#12" + issue + "12 | #13" + issue + "13"},
		{"GH", "see GH-12", "GH-12" + issue + "12"},
		{"qualified", "a/b.c#7", "a/b.c#7 -> https://github.com/a/b.c/issues/7"},
		{"qualified commit", "a/b@1a2b3c4", "a/b@1a2b3c4 -> https://github.com/a/b/commit/1a2b3c4"},
		{"SHA", "in 1a2b3c4d.", "1a2b3c4d" + commit + "1a2b3c4d"},
		{"range of SHAs", "1a2b3c4..5d6e7f8", "1a2b3c4" + commit + "1a2b3c4 | 5d6e7f8" + commit + "5d6e7f8"},
		{"three digits", "see #333 and #125", "#333" + issue + "333 | #125" + issue + "125"},
		{"stack frames", "#26 at ./run.jl:3\n#1  0x00007f in main\n#3 f (x=1) at src/a.c:9", ""},
		{"other frames", "#2 main /src/a.c:3:5 (a.out+0x4a)\n#4  <signal handler called>\n#3 [internal] load metadata", ""},
		{"colours", "color: #123456, background is #fff or #123; #336699", ""},
		{"entity", "&#123; and &#8212;", ""},
		{"leading zero", "#012", ""},
		{"fragment of a file", "docs/a.md#12", ""},
		{"address and UUID", "0x7f3a9c12 123e4567-e89b-12d3-a456-426614174000", ""},
		{"numbers and words", "12345678 1e100000 defaced ed25519", ""},
		{"MD5", "d41d8cd98f00b204e9800998ecf8427e", ""},
		{"in code", "`#12` and ``1a2b3c4``", ""},
	})
}

func TestBareReferenceWithoutRepository(t *testing.T) {
	assertEqual(t, describe(read(t, "a.txt", "#12", extract.Options{})), []string{"#12 -> "})
	assertEqual(t, describe(read(t, "a.md", "see #12", extract.Options{})), nil)
}

func TestRepositoryByGlob(t *testing.T) {
	opts := extract.Options{Repos: []extract.RepoRule{{Repo: "all/rest"}, {Glob: "corpus/go-*", Repo: "golang/go"}}}
	assertEqual(t, read(t, "corpus/go-1.txt", "#1", opts)[0].URL, "https://github.com/golang/go/issues/1")
	assertEqual(t, read(t, "corpus/c.txt", "#1", opts)[0].URL, "https://github.com/all/rest/issues/1")
}

func TestScrapsOfMarkdownInText(t *testing.T) {
	runScanCases(t, "a.txt", withRepo, []scanCase{
		{"label yields nothing", "[#14](https://a.org/14)", "https://a.org/14"},
		{"address as label", "[https://a.org/old](https://a.org/new)", "https://a.org/new"},
		{"HTML label", `<a href="https://a.org/long">#12 https://a.org/l...</a>`, "https://a.org/long"},
		{"no local links", "[a](docs/a.md)", ""},
		{"fence hides references only", "```\n#12 https://a.org/x\n```", "https://a.org/x"},
		{"fence ends at a blank line", "```\n#12\n\n#13", "#13 -> https://github.com/o/r/issues/13"},
	})
}

func TestSourceCode(t *testing.T) {
	runScanCases(t, "a.go", withRepo, []scanCase{
		{"string", `get("https://a.org/x\n")`, "https://a.org/x"},
		{"list", `[https://a.org/x]`, "https://a.org/x"},
		{"whole string", `"https://a.org/Inc." 'https://a.org/?f=A|B' "see https://a.org/x."`, "https://a.org/Inc. | https://a.org/?f=A|B | https://a.org/x"},
		{"tight syntax", `/*https://a.org/x*/ <!--https://a.org/y--> https://a.org/z~\cite`, "https://a.org/x | https://a.org/y | https://a.org/z"},
		{"star in a path", "https://a.org/web/*/https://b.org", "https://a.org/web/*/https://b.org"},
		{"no prose links", "// #12 www.a.org github.com/o/r", ""},
		{"LaTeX", `\href{https://a.org/a\_b\#c}{label}`, `https://a.org/a\_b\#c -> https://a.org/a_b#c`},
		{"ignored", "a() // https://a.org/x // linkvet-ignore\nhttps://a.org/y", "https://a.org/x (ignored) | https://a.org/y"},
	})
}
