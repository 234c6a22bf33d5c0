package remap_test

import (
	"path/filepath"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/paths"
)

// expect maps each address as a link in the file.
func expect(t *testing.T, table *remap.Table, file string, cases map[string]remap.Destination) {
	t.Helper()
	for url, want := range cases {
		link := extract.NewLink(url)
		link.File = filepath.FromSlash(file)
		if got := table.Map(link); got != want {
			t.Errorf("%s in %s: got %+v, want %+v", url, file, got, want)
		}
	}
}

func served(folder, address string) remap.Destination {
	return remap.Destination{View: remap.Served, Folder: paths.Real(folder), Address: address}
}

func remote(url string) remap.Destination { return remap.Destination{View: remap.Remote, Address: url} }

func TestTheLongestPrefixOfWholeSegmentsWins(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"out/index.html": "", "api/index.html": ""}))
	var table remap.Table
	table.AddPrefix("https://a.org/my docs/", "out")
	table.AddPrefix("https://a.org/my%20docs/api", "api")
	expect(t, &table, "README.md", map[string]remap.Destination{
		"https://A.org/my%20docs":          served("out", "."),
		"https://a.org/my%20docs/apis?a#b": served("out", "./apis?a#b"),
		"https://a.org/my%20docs/api/x/":   served("api", "./x/"),
		"https://a.org/my%20docs/api/..":   served("out", "./"),
		"https://a.org/my%20docs2":         {},
		"https://a.org.uk/my%20docs":       {},
		"/my%20docs/x":                     {},
	})
}

func TestAPrefixIsChangedOnlyOnce(t *testing.T) {
	var table remap.Table
	table.AddPrefix("https://a.org", "https://b.org/")
	table.AddPrefix("https://b.org", "https://a.org/b")
	expect(t, &table, "README.md", map[string]remap.Destination{
		"https://a.org/x#y": remote("https://b.org/x#y"),
		"https://b.org/x":   remote("https://a.org/b/x"),
	})
}

func TestAServedPageResolvesLinksAsABrowserDoes(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"out/a/index.html": ""}))
	var named, unnamed remap.Table
	named.AddPrefix("https://a.org/docs", "out")
	unnamed.AddPrefix("/docs", "out")
	expect(t, &named, "out/a/index.html", map[string]remap.Destination{
		"b.html": served("out", "./a/b.html"), "/docs/c": served("out", "./c"),
		"../../blog/": remote("https://a.org/blog/"), "#top": {},
	})
	expect(t, &named, "out/a/notes.md",
		map[string]remap.Destination{"b.html": {}, "/docs/c": served("out", "./c"), "/blog/": {}})
	expect(t, &unnamed, "out/a/index.html", map[string]remap.Destination{
		"/docs/c": served("out", "./c"), "/blog/": {View: remap.Unknown}, "https://a.org/docs/c": {},
	})
}

func TestOnlyTheBranchOfARepositoryIsInItsCheckout(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{".git/HEAD": "", "docs/a.md": ""}))
	own := func(view remap.View, address string) remap.Destination {
		return remap.Destination{View: view, Folder: paths.Real("."), Address: address, Repo: "o/r"}
	}
	var usual, release remap.Table
	usual.AddRepository("o/r", "")
	release.AddRepository("o/r", "release/2")
	expect(t, &usual, "docs/a.md", map[string]remap.Destination{
		"https://github.com/O/R/blob/master/a%20b.md#c":             own(remap.OnGitHub, "./a%20b.md#c"),
		"https://raw.githubusercontent.com/o/r/refs/heads/main/a.c": own(remap.RawOnGitHub, "./a.c"),
		"https://github.com/o/r#usage":                              own(remap.OnGitHub, "./#usage"),
		"https://github.com/o/r":                                    {},
		"https://github.com/o/r/blob/mainline/a.c":                  {},
		"https://github.com/o/other/blob/main/a.c":                  {},
	})
	expect(t, &release, "docs/a.md", map[string]remap.Destination{
		"https://github.com/o/r/tree/release/2/docs": own(remap.OnGitHub, "./docs"),
		"https://github.com/o/r/tree/main/docs":      {},
		"https://github.com/o/r#usage":               {},
	})
}
