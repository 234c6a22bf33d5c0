package local

import (
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

func TestTheSuggestionForAWrongCaseIsWrittenAsTheLinkIs(t *testing.T) {
	files := treetest.Open(t, treetest.Write(t, treetest.Files{"Docs/Guide.md": "", "Docs/My Notes.md": "", "Docs/R&D.md": ""}))
	for _, c := range []struct{ text, url, name, want string }{
		{"docs/guide.md#Set-Up", "", "docs/guide.md", "Docs/Guide.md#Set-Up"},
		{"./guide.MD?raw=1#a/b", "", "Docs/guide.MD", "./Guide.md?raw=1#a/b"},
		{"../x/../docs/", "", "docs", "../x/../Docs/"},
		{"/docs/my%20notes.md", "", "docs/my notes.md", "/Docs/My%20Notes.md"},
		{"my notes.md", "", "Docs/my notes.md", "My Notes.md"},
		{"r&amp;d.md", "r&d.md", "Docs/r&d.md", "R&D.md"},
		{"guide", "", "Docs/guide", "Guide"},
		{"guide.md", "Docs/guide.md", "Docs/guide.md", "Guide.md"}, // under <base href="Docs/">
		{"Guide.md", "docs/Guide.md", "docs/Guide.md", ""},         // The base is what is wrong.
		{"none.md", "", "Docs/none.md", ""},
	} {
		link := extract.NewLink(c.text)
		if c.url != "" {
			link.URL = c.url
		}
		var v verdict.Verdict
		suggestCase(&v, files, c.name, link, ".md")
		if v.Suggestion != c.want {
			t.Errorf("%s: got %q, want %q", c.text, v.Suggestion, c.want)
		}
	}
}
