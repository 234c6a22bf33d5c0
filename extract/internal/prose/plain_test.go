package prose_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestScrapsOfMarkdownInText(t *testing.T) {
	extracttest.Run(t, "a.txt", extracttest.WithRepo, extracttest.Cases{
		{"label yields nothing", "[#14](https://a.org/14)", "https://a.org/14"},
		{"address as label", "[https://a.org/old](https://a.org/new)", "https://a.org/new"},
		{"HTML label", `<a href="https://a.org/long">#12 https://a.org/l...</a>`, "https://a.org/long"},
		{"no local links", "[a](docs/a.md)", ""},
		{"fence hides references only", "```\n#12 https://a.org/x\n```", "https://a.org/x"},
		{"fence ends at a blank line", "```\n#12\n\n#13", "#13 -> https://github.com/o/r/issues/13"},
	})
}

func TestSourceCode(t *testing.T) {
	extracttest.Run(t, "a.go", extracttest.WithRepo, extracttest.Cases{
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
