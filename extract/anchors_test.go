package extract_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestAnchors(t *testing.T) {
	const document = "---\ntitle: x\n---\n" +
		"# The `Reader`/*Writer* traits!\n## Twice\n## Twice\nÜber  uns\n---\n## Named {#custom}\n" +
		"<a name=\"old\"></a><p id=\"Para\">\n\n```\n# not a heading\n```\n" +
		"A <script> tag.\n## 👩\u200d💻 Work\n## Pandoc {.plain #short}\n## Long title [#brief]\nText [#prose]\n"
	anchors, err := extract.ReadAnchors(strings.NewReader(document), extract.FormatMarkdown)
	if err != nil {
		t.Fatal(err)
	}
	for fragment, want := range map[string]bool{
		"the-readerwriter-traits": true, "The-ReaderWriter-Traits": true, "the-reader-writer-traits": false,
		"twice": true, "twice-1": true, "twice-2": false, "user-content-twice": true,
		"über--uns": true, "custom": true, "old": true, "para": true, "not-a-heading": false, "title-x": false,
		"\u200d-work": true, "-work": true, "short": true, "brief": true, "prose": false,
	} {
		if got := anchors.Has(fragment); got != want {
			t.Errorf("Has(%q) = %t", fragment, got)
		}
	}
}

func TestAnchorsInMDXComponents(t *testing.T) {
	const document = "<Steps>\n## One\n    ### Two\n</Steps>\n<h2 id=\"three\" style={{a: 1}}>"
	anchors, err := extract.ReadAnchors(strings.NewReader(document), extract.FormatMDX)
	if err != nil {
		t.Fatal(err)
	}
	extracttest.Equal(t, []bool{anchors.Has("one"), anchors.Has("two"), anchors.Has("three"), anchors.Has("four")},
		[]bool{true, true, true, false})
}

func TestAnchorsInHTMLAreExact(t *testing.T) {
	anchors, err := extract.ReadAnchors(strings.NewReader(`<h1>Title</h1><p id="Para"><input name="q">`),
		extract.FormatHTML)
	if err != nil {
		t.Fatal(err)
	}
	extracttest.Equal(t, []bool{anchors.Has("Para"), anchors.Has("para"), anchors.Has("title"), anchors.Has("q")},
		[]bool{true, false, false, false})
}

func TestATemplatesContentHasNoAnchors(t *testing.T) {
	const page = `</template><template id="row"><template></template><p id="cell"></template><p id="after">`
	anchors, err := extract.ReadAnchors(strings.NewReader(page), extract.FormatHTML)
	if err != nil {
		t.Fatal(err)
	}
	extracttest.Equal(t, slices.Sorted(anchors.All()), []string{"after", "row"})
}

func TestAnchorsOfUnusualLetters(t *testing.T) {
	anchors, err := extract.ReadAnchors(strings.NewReader("# İzmir\n# Ⓑ plan\n"), extract.FormatMarkdown)
	if err != nil {
		t.Fatal(err)
	}
	extracttest.Equal(t, slices.Sorted(anchors.All()), []string{"i\u0307zmir", "ⓑ-plan"})
}

func TestAnchorsInNotebooks(t *testing.T) {
	const notebook = `{"cells": [{"cell_type": "markdown", "source": ["# Load (and clean)\n", "text"]},
		{"cell_type": "code", "source": "# Comment"}, {"cell_type": "markdown", "source": "## Plot"}]}`
	anchors, err := extract.ReadAnchors(strings.NewReader(notebook), extract.FormatNotebook)
	if err != nil {
		t.Fatal(err)
	}
	for fragment, want := range map[string]bool{
		"Load-(and-clean)": true, "load-and-clean": true, "Plot": true, "Comment": false,
	} {
		if got := anchors.Has(fragment); got != want {
			t.Errorf("Has(%q) = %t", fragment, got)
		}
	}
	if anchors, _ := extract.ReadAnchors(strings.NewReader("{"), extract.FormatNotebook); !anchors.Has("any") {
		t.Error("a malformed notebook was taken for proof that an anchor is missing")
	}
}
