package extract_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]extract.Format{
		"A.MD": extract.FormatMarkdown, "a/NOTES": extract.FormatText, "Makefile": extract.FormatSource,
		"a.yaml": extract.FormatSource, "a.ndjson": extract.FormatJSONLines,
	} {
		extracttest.Equal(t, extract.FormatOf(name), want)
	}
}
