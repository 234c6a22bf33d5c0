package scan_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestIgnoreComments(t *testing.T) {
	extracttest.Run(t, "a.md", extract.Options{}, extracttest.Cases{
		{"own line", "[a](a) <!-- linkvet-ignore -->\n[b](b)", "a (ignored) | b"},
		{"line above", "<!-- linkvet-ignore -->\n[a](a)\n[b](b)", "a (ignored) | b"},
		{"next line", "[a](a) <!-- linkvet-ignore-next-line -->\n[b](b)", "a | b (ignored)"},
		{"block", "<!-- linkvet-ignore-start -->\n\n[a](a)\n\n<!-- linkvet-ignore-end -->\n\n[b](b)", "a (ignored) | b"},
		{"quoted in code", "```\n<!-- linkvet-ignore-start -->\n```\n\n[a](a)", "a"},
		{"in a list", "- <!-- linkvet-ignore -->\n  [a](a)", "a (ignored)"},
		{"on lines of its own", "<!--\nlinkvet-ignore-start\n-->\n\n[a](a)", "a (ignored)"},
		{"heading and fragment", "# linkvet-ignore-start\n[a](#linkvet-ignore-start)", "#linkvet-ignore-start"},
		{"in front matter", "---\na: https://a.org/x # linkvet-ignore\n---", "https://a.org/x (ignored)"},
		{"unknown scope", "[a](a) <!-- linkvet-ignore-file -->", "a"},
		{"mentioned in prose", "use linkvet-ignore for [a](a)", "a"},
	})
}

func TestUnendedIgnoreBlockIsWarnedOf(t *testing.T) {
	var warnings []string
	extracttest.Read(t, "a.md", "<!-- linkvet-ignore-start -->",
		extract.Options{Warn: func(message string) { warnings = append(warnings, message) }})
	extracttest.Equal(t, warnings,
		[]string{"a.md has a linkvet-ignore-start with no linkvet-ignore-end, so the rest of it is skipped"})
}
