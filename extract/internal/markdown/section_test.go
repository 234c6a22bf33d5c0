package markdown_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/extract/internal/markdown"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

func TestSectionsChangeNoHit(t *testing.T) {
	tableLines := rapid.Custom(func(t *rapid.T) string {
		lines := []string{"", "text", "a | b", "-|-", "| [a](a.md) | `https://a.org` |", "---", "1. [a](", "a.md)", "# #1"}
		lines = append(lines, "|it`s|[a](b.md)|", "[a", "b](c.md)", "[d]: d.md", "[e]:", "  e.md", `"title"`, "[d] [e]")
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 4, 24).Draw(t, "lines"), "\n")
	})
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.OneOf(extracttest.Scraps, blockLines, tableLines).Draw(t, "document")
		whole := scan.Scanner{Text: []byte(source)}
		inSections := scan.Scanner{Text: []byte(source)}
		markdown.ScanInSections(&whole, len(source))
		markdown.ScanInSections(&inSections, rapid.IntRange(1, 40).Draw(t, "size"))
		if diff := cmp.Diff(whole.Hits, inSections.Hits, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("(-whole +in sections):\n%s", diff)
		}
	})
}

func TestLongRunsOfLinesKeepEveryLink(t *testing.T) {
	const lines = 30_000
	for _, shape := range [][2]string{{"", "[a](a.md) and more\n"}, {"a|b\n-|-\n", "some text|[a](a.md)\n"}, {"", "- an [a](a.md) item\n"}} {
		s := scan.Scanner{Text: []byte(shape[0] + strings.Repeat(shape[1], lines))}
		if err := markdown.Scan(&s); err != nil || len(s.Hits) != lines {
			t.Errorf("%q: %d links, and the error %v", shape[1], len(s.Hits), err)
		}
	}
}

func TestStrayBackticksInALongTableHideNoRow(t *testing.T) {
	const rows = 20_000
	row := "|some text|[a](a.md)|\n"
	stray := "|it`s|[a](a.md)|\n"
	s := scan.Scanner{Text: []byte("|a|b|\n|-|-|\n" + strings.Repeat(row, rows-3) + stray + row + stray)}
	if err := markdown.Scan(&s); err != nil || len(s.Hits) != rows {
		t.Errorf("%d links, and the error %v", len(s.Hits), err)
	}
}

func TestDefinitionsHoldAcrossSections(t *testing.T) {
	filler := strings.Repeat("Some text with no link in it.\n\n", 20_000)
	source := "[early]: a.md\n\n[late]\n\n" + filler + "[early]\n\n" + filler + "[late]: b.md\n[idle]: c.md\n"
	for _, name := range []string{"a.md", "a.mdx"} {
		extracttest.Equal(t, extracttest.Describe(extracttest.Read(t, name, source, extract.Options{})),
			[]string{"a.md", "b.md", "c.md (unused)"})
	}
}
