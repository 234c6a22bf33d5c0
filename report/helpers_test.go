package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/report"
)

var formats = []report.Format{
	report.Text, report.CSV, report.JSON, report.Markdown, report.HTML, report.SARIF, report.JUnit, report.GitHub,
}

func finding(file string, line int, address string, v verdict.Verdict) check.Finding {
	link := extract.Link{File: file, Line: line, Column: 3, Text: address, URL: address, Kind: extract.KindWeb}
	if link.GitHub = ghlink.Of(address); link.GitHub != nil {
		link.Kind = extract.Kind(link.GitHub.Kind)
	}
	return check.Finding{Link: link, Verdict: v}
}

var (
	fine     = verdict.Verdict{Status: verdict.OK, HTTPStatus: 200}
	notFound = verdict.For(verdict.NotFound, "a.org answered 404 Not Found")
)

// sample has every status, and a value in every column.
func sample() report.Report {
	known := finding("docs/b.md", 4, "https://a.org/dead", notFound)
	known.Known = true
	reference := check.Finding{
		Link:    extract.Link{File: "notes.txt", Line: 1, Column: 5, Text: "#12", Kind: extract.KindIssueRef},
		Verdict: verdict.For(verdict.NoRepository, "no repository was given to look it up in"),
	}
	return report.Report{Files: 3, Dir: "site", FailOn: []report.Failure{"broken"}, Findings: []check.Finding{
		finding("a.md", 1, "https://a.org/", fine),
		finding("a.md", 2, "https://a.org/dead", notFound),
		finding("a.md", 3, "https://b.org/old#x", verdict.Verdict{
			Status: verdict.Moved, Reason: verdict.PermanentRedirect, HTTPStatus: 200,
			Title: "Café", ResolvedURL: "https://b.org/new#x",
			Suggestion: "https://b.org/new#x", Detail: "it redirects permanently to https://b.org/new",
		}),
		finding("a.md", 4, "https://github.com/o/r/pull/1", verdict.Verdict{
			Status: verdict.Archived, Reason: verdict.ArchivedRepository, Repo: "o/r", ArchivedAt: "2024-03-05",
			Title: "Mend it", State: verdict.Merged, Detail: "o/r was archived on 2024-03-05",
		}),
		finding("docs/b.md", 1, "https://github.com/o/s/blob/1a2b3c4/a.go#L2", verdict.Verdict{
			Status: verdict.OK, Repo: "o/s", Drift: verdict.Changed, Detail: "the lines have changed on the default branch",
		}),
		finding("docs/b.md", 2, "https://b.org/#none",
			verdict.For(verdict.MissingAnchor, "the page has no element with the id or name none")),
		finding("docs/b.md", 3, "https://example.com/",
			verdict.For(verdict.Placeholder, "the host name is reserved for examples")),
		known, reference,
	}}
}

// many has count broken links, in a hundred files.
func many(count int) report.Report {
	var r report.Report
	for i := range count {
		r.Findings = append(r.Findings,
			finding(fmt.Sprintf("%03d.md", i*100/count), i+1, fmt.Sprintf("https://a.org/%d", i), notFound))
	}
	return r
}

func render(t *testing.T, format report.Format, r report.Report) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, format, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// renderWith is render for a writer that set has changed.
func renderWith(t *testing.T, format report.Format, r report.Report, set func(*report.Writer)) string {
	t.Helper()
	var out strings.Builder
	w, err := report.NewWriter(&out, format, &r)
	must(t, err)
	set(w)
	for _, f := range r.Findings {
		must(t, w.Write(&f))
	}
	must(t, w.Close())
	return out.String()
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func assertError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, want one with %q", err, part)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
