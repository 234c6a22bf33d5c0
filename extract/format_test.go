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
