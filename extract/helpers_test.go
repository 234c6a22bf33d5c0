package extract_test

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/extract"
)

var withRepo = extract.Options{Repos: []extract.RepoRule{{Repo: "o/r"}}}

func collect(links iter.Seq2[extract.Link, error]) (all []extract.Link, errs []error) {
	for link, err := range links {
		if err != nil {
			errs = append(errs, err)
		} else {
			all = append(all, link)
		}
	}
	return all, errs
}

func read(t *testing.T, name, source string, opts extract.Options) []extract.Link {
	t.Helper()
	links, errs := collect(extract.Read(strings.NewReader(source), name, opts))
	if len(errs) > 0 {
		t.Fatalf("reading %s: %v", name, errs)
	}
	return links
}

var placeNames = map[extract.Place]string{
	extract.InCode: " (code)", extract.InComment: " (comment)",
	extract.InUnusedDefinition: " (unused)", extract.InIgnoredLines: " (ignored)",
}

// describe gives each link as its text, then its address if that differs, then its place.
func describe(links []extract.Link) (described []string) {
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

// A scanCase is a source, and the description of its links with " | " between them.
type scanCase struct{ name, source, want string }

func runScanCases(t *testing.T, file string, opts extract.Options, cases []scanCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			links := read(t, file, c.source, opts)
			if got := strings.Join(describe(links), " | "); got != c.want {
				t.Errorf("%q\n got %s\nwant %s", c.source, got, c.want)
			}
			if problem := checkRanges(c.source, links); problem != "" {
				t.Error(problem)
			}
		})
	}
}

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// inTree makes a new folder with these files the working folder.
func inTree(t *testing.T, files map[string]string) {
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
