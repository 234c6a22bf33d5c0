// Package extracttest helps to test the packages below extract through its public API.
package extracttest

import (
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract"
)

// WithRepo resolves bare references in o/r.
var WithRepo = extract.Options{Repos: []extract.RepoRule{{Repo: "o/r"}}}

// Collect parts the links from the errors.
func Collect(links iter.Seq2[extract.Link, error]) (all []extract.Link, errs []error) {
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
		} else {
			all = append(all, link)
		}
	}
	return all, errs
}

// Read returns the links in a source that must be well formed.
func Read(t *testing.T, name, source string, opts extract.Options) []extract.Link {
	t.Helper()
	links, errs := Collect(extract.Read(strings.NewReader(source), name, opts))
	if len(errs) > 0 {
		t.Fatalf("reading %s: %v", name, errs)
	}
	return links
}

// FilesWithLinks returns the file of each link in inputs that must be well formed.
func FilesWithLinks(t *testing.T, opts extract.Options, inputs ...string) (names []string) {
	t.Helper()
	links, errs := Collect(extract.Files(t.Context(), inputs, opts))
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	for _, link := range links {
		names = append(names, link.File)
	}
	return names
}

var placeNames = map[extract.Place]string{
	extract.InCode: " (code)", extract.InComment: " (comment)",
	extract.InUnusedDefinition: " (unused)", extract.InIgnoredLines: " (ignored)",
}

// Describe gives each link as its text, then its address if that differs, then its place.
func Describe(links []extract.Link) (described []string) {
	for _, link := range links {
		text := link.Text
		if link.URL != link.Text {
			text += " -> " + link.URL
		}
		if link.Truncated {
			text += " (truncated)"
		}
		described = append(described, text+placeNames[link.Place])
	}
	return described
}

// Cases each have a name, a source, and the description of its links with " | " between them.
type Cases [][3]string

// Run reads each case as a file of this name.
func Run(t *testing.T, file string, opts extract.Options, cases Cases) {
	t.Helper()
	for _, c := range cases {
		name, source, want := c[0], c[1], c[2]
		t.Run(name, func(t *testing.T) {
			links := Read(t, file, source, opts)
			if got := strings.Join(Describe(links), " | "); got != want {
				t.Errorf("%q\n got %s\nwant %s", source, got, want)
			}
			if problem := CheckRanges(source, links); problem != "" {
				t.Error(problem)
			}
		})
	}
}

// Equal fails the test if the values differ.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// InTree makes a new folder with these files the working folder.
func InTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Positions is Describe with each link's line and column.
func Positions(links []extract.Link) (all []string) {
	for i, description := range Describe(links) {
		all = append(all, fmt.Sprintf("%d:%d %s", links[i].Line, links[i].Column, description))
	}
	return all
}

// CheckRanges says what is wrong with the links' order, ranges or positions, if anything.
func CheckRanges(source string, links []extract.Link) string {
	var previous int64
	for _, link := range links {
		if link.Start < previous || link.End <= link.Start || link.End > int64(len(source)) {
			return fmt.Sprintf("%q has the range %d to %d, after one from %d", link.Text, link.Start, link.End, previous)
		}
		previous = link.Start
		if sliced := source[link.Start:link.End]; sliced != link.Text {
			return fmt.Sprintf("the range of %q holds %q", link.Text, sliced)
		}
		before := strings.TrimPrefix(source[:link.Start], "\ufeff")
		line := 1 + strings.Count(before, "\n")
		column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		if link.Line != line || link.Column != column {
			return fmt.Sprintf("%q is at %d:%d, not %d:%d", link.Text, line, column, link.Line, link.Column)
		}
	}
	return ""
}

// Scraps joins pieces of every format's syntax at random.
var Scraps = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"https://a.org/x", "https://a.org/é?a=1&amp;b", "www.a.org", "github.com/o/r", "#12", "o/r#3", "1a2b3c4", "a.md",
		" ", " ", "\n", "\n", "\n\n", "\n\n", "\r\n", "\t", "  ", "    ", "word",
		"é😀", "\xff", ",", ";", `"`, "'", `\`, "...", "_", "*", "=",
		"[", "]", "(", ")", "[a]", "[A]: ", "[a]: b.md\n", "[a](", "[a](c.md)",
		"![", "[^1]", "[^1]: ", "`", "```", "\n```\n", "\n~~~\n",
		"# ", "> ", "- ", "\n- ", "1. ", "---", "|", "\n-|-\n",
		"<", ">", "<a href=", `<img src="d.png">`, "</a>", "<!--", "-->",
		"<pre>", "</pre>", "<div>", "<img srcset=", "{{", "}}",
		".. _a: ", "::", ">`_", "link:", "\n----\n", "&#39;", "&amp;", "$",
		"’s", "<Tab>", "\n.. raw:: html\n ", ".. image:: ",
	}), 1, 40).Draw(t, "scraps"), "")
})

// Main runs a package's tests with a fixed seed. Pass -rapid.seed=0 for a random one.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
