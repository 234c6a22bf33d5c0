package origin_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/extract/internal/origin"
)

func TestRepositoryComesFromTheHeaderAlone(t *testing.T) {
	for text, want := range map[string]string{
		"A crash · Issue #1 · a/b · GitHub\n":                           "a/b",
		"Mend it by someone · Pull Request #1 · a/b.c\r\n":              "a/b.c",
		"Title: A crash\n\nURL Source: https://github.com/a/b/pull/1\n": "a/b",
		"---\nsource: \"https://github.com/a/b/issues/1\"\n---\n":       "a/b",
		"A crash\n**URL:** <https://github.com/a/b/issues/1>\n":         "a/b",
		`<link href="https://github.com/a/b/pull/1" rel="canonical">`:   "a/b",
		"We use https://github.com/a/b here.\n":                         "",
		"Source: we took it from https://github.com/a/b\n":              "",
		"A crash\n\nIt crashes.\n\nSource: https://github.com/a/b\n":    "",
	} {
		if got := origin.Of([]byte(text)).Repo; got != want {
			t.Errorf("%q is from %q, want %q", text, got, want)
		}
	}
}

func TestOptionsWinOverTheHeader(t *testing.T) {
	const page = "URL: https://github.com/a/b\n\nSee #2"
	extracttest.Equal(t, extracttest.Read(t, "a.txt", page, extract.Options{})[1].URL, "https://github.com/a/b/issues/2")
	extracttest.Equal(t, extracttest.Read(t, "a.txt", page, extracttest.WithRepo)[1].URL,
		"https://github.com/o/r/issues/2")
	extracttest.Equal(t, len(extracttest.Read(t, "a.md", page, extract.Options{})), 1)
}

func TestBannerIsAClueUnlessItIsQuoted(t *testing.T) {
	const banner = "This repository was archived by the owner on May 7, 2021. It is now read-only.\nSee #2"
	for text, want := range map[string]string{banner: "2021-05-07", "> " + banner: ""} {
		clues := extracttest.Read(t, "a.txt", text, extract.Options{})[0].Clues
		extracttest.Equal(t, clues.Archived, want != "")
		extracttest.Equal(t, clues.ArchivedAt, want)
	}
}

func TestPhrases(t *testing.T) {
	for text, want := range map[string][]string{
		"Yes. The lid has stuck since #2, as I said... Then": {
			"The lid has stuck since #2, as I said", "The lid has stuck since",
		},
		"Duplicate of #2": nil,
		"Write to me@a.org if #2 is still open today":      {"if #2 is still open today", "is still open today"},
		"With password=hunter2x9 it fails as it did in #2": nil,
	} {
		extracttest.Equal(t, extracttest.Read(t, "a.txt", text, extract.Options{})[0].Clues.Phrases(), want)
	}
}
