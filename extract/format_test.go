package extract_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/document"
)

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]extract.Format{
		"A.MD": extract.FormatMarkdown, "a/NOTES": extract.FormatText, "Makefile": extract.FormatSource,
		"a.yaml": extract.FormatSource, "a.ndjson": extract.FormatJSONLines, "a.css": extract.FormatCSS,
		"a.jsonl.GZ": extract.FormatJSONLines, "a.csv.zst": extract.FormatCSV, "log.gz": extract.FormatText,
	} {
		extracttest.Equal(t, document.FormatOf(name), want)
	}
}

func TestUnknownEndingGoesByContent(t *testing.T) {
	const thread = "Duplicate of #1, see acme/widgets#999.\n"
	for _, c := range []struct {
		name, head string
		want       extract.Format
	}{
		{"Crash in v1.2", thread, extract.FormatText},
		{"github.com_acme_widgets_issues_7", thread, extract.FormatText},
		{"issue.7", thread, extract.FormatText},
		{"paper.tex", thread, extract.FormatSource},
		{"short.jl", "f(x) = x #1 is the first\n", extract.FormatSource},
		{"main.odin", "main :: proc() {\n\tcount := 1;\n}\n", extract.FormatSource},
		{"feeds.opml", `<opml xmlns="https://a.org/ns"></opml>`, extract.FormatSource},
	} {
		if got := document.Detect(c.name, []byte(c.head)); got != c.want {
			t.Errorf("%s is read as %s, want %s", c.name, got, c.want)
		}
	}
}
