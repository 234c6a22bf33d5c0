package document_test

import (
	"slices"
	"testing"

	"github.com/linkvet/linkvet/internal/document"
)

func TestTitleDropsAnAttributeList(t *testing.T) {
	for _, test := range []struct {
		text, title string
		hasID       bool
	}{
		{"Heat {#warm}", "Heat", true},
		{"Heat {: #warm }", "Heat", true},
		{"Heat {/* #warm */}", "Heat", true},
		{`Heat { id="2.0" }`, "Heat", true},
		{"Heat {.wide}", "Heat", false},
		{"GET /ovens/{name}", "GET /ovens/{name}", false},
	} {
		if title, hasID := (document.Heading{Text: test.text}).Title(); title != test.title || hasID != test.hasID {
			t.Errorf("%q gives %q, %t; want %q, %t", test.text, title, hasID, test.title, test.hasID)
		}
	}
}

func TestGitHubSlug(t *testing.T) {
	for heading, want := range map[string]string{
		"2. Lids & spouts": "2-lids--spouts", "Café_Жар!": "café_жар", "-a-": "-a-",
	} {
		if got := document.GitHubSlug(heading); got != want {
			t.Errorf("%q gives %q, want %q", heading, got, want)
		}
	}
}

func TestRepeatsTakeTheFirstFreeNumber(t *testing.T) {
	var got []string
	repeats := document.Repeats{}
	for _, slug := range []string{"a", "a-1", "a", "a", "a-1"} {
		got = append(got, repeats.Unique(slug, "-"))
	}
	if want := []string{"a", "a-1", "a-2", "a-3", "a-1-1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNotebookTextKeepsTheMarkdownCells(t *testing.T) {
	got, err := document.NotebookText([]byte(`{"cells": [
		{"cell_type": "markdown", "source": ["# A\n", "b"]},
		{"cell_type": "code", "source": "# comment"},
		{"cell_type": "markdown", "source": "# C"}]}`))
	if want := "# A\nb\n\n# C\n\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := document.NotebookText([]byte(`{"cells": [`)); err == nil {
		t.Error("a truncated notebook gives no error")
	}
}

func TestFrontMatterEndsWhereTheTextBegins(t *testing.T) {
	const body = "# Oven\n"
	for head, isFrontMatter := range map[string]bool{
		"---\na: b\n---\n": true, "---\r\na: b\r\n---\r\n": true, "+++\na = 1\n+++\n": true,
		"---\nBetween two rules\n---\n": false, "---\na: b\n": false,
	} {
		want := head + body
		if isFrontMatter {
			want = body
		}
		if got := (head + body)[document.FrontMatterOf([]byte(head+body)).End:]; got != want {
			t.Errorf("%q gives %q, want %q", head, got, want)
		}
	}
}
