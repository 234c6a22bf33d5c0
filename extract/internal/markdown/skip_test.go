package markdown_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

func TestMain(m *testing.M) { extracttest.Main(m) }

// blockLines builds a document line by line, so that fences of each mark, length
// and indentation often meet links, blank lines and each other.
var blockLines = rapid.Custom(func(t *rapid.T) string {
	line := rapid.Custom(func(t *rapid.T) string {
		prefix := rapid.SampledFrom([]string{"", "", "", "", " ", "   ", "    ", "\t", "> ", "- "}).Draw(t, "prefix")
		return prefix + rapid.SampledFrom([]string{
			"", "", "", "text", "[a](a.md)", "[a](a.md)", "#12", "https://a.org/x", "[b]", "[b]: b.md",
			"```", "````", "~~~", "~~~~", "```go", "``` `", "~~~ x", "<pre>", "</pre>", "<!--", "-->", "===",
			"!!! note", `=== "[a](t.md)"`, ": text", "```{note}", "````{tip} [b]",
			"~~~{note}", "<div markdown>", "[a]({% link a.md %})",
			"[a][none]", "[a]()", "<b>https:&#x2F;&#x2F;a.org</b>",
		}).Draw(t, "content")
	})
	return strings.Join(rapid.SliceOfN(line, 4, 24).Draw(t, "lines"), "\n")
})

func skippingDiff(source string) string {
	whole, skipping := scan.Scanner{Text: []byte(source)}, scan.Scanner{Text: []byte(source)}
	markdown.ScanWithSkipping(&whole, false)
	markdown.ScanWithSkipping(&skipping, true)
	return cmp.Diff(whole.Hits, skipping.Hits, cmpopts.EquateEmpty())
}

func TestSkippingChangesNoHit(t *testing.T) {
	for name, documents := range map[string]*rapid.Generator[string]{"scraps": extracttest.Scraps, "lines": blockLines} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			if diff := skippingDiff(documents.Draw(t, "document")); diff != "" {
				t.Fatalf("(-whole +skipping):\n%s", diff)
			}
		}))
	}
}

// Every pair of fences is tried, since a random document seldom has the one that matters.
func TestSkippingFollowsFences(t *testing.T) {
	var fences []string
	for _, indent := range []string{"", " ", "   ", "    "} {
		for _, mark := range []string{"```", "````", "~~~", "~~~~", "```x", "~~~x"} {
			fences = append(fences, indent+mark)
		}
	}
	for _, first := range fences {
		for _, second := range fences {
			source := "text\n" + first + "\n\ntext\n\n" + second + "\n\n[a](a.md)\n\n" + first + "\n\n[b](b.md)\n"
			if diff := skippingDiff(source); diff != "" {
				t.Errorf("%q (-whole +skipping):\n%s", source, diff)
			}
		}
	}
}
