package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

const (
	deadURL      = "https://a.org/dead"
	newURL       = "https://a.org/new"
	archivedURL  = "https://github.com/o/r/pull/1"
	renamedURL   = "https://github.com/o/old/blob/1a2b3c4/a.go#L1"
	shiftedURL   = "https://github.com/o/s/blob/1a2b3c4/a.go#L1"
	changedURL   = "https://github.com/o/s/blob/1a2b3c4/a.go#L2-L3"
	removedURL   = "https://github.com/o/s/blob/1a2b3c4/a.go#L4"
	currentURL   = "https://github.com/o/s/blob/1a2b3c4/a.go#L5"
	shiftedToURL = "https://github.com/o/r/blob/main/a.go#L8"
	longFolder   = "content/documentation/reference/configuration/advanced_networking_and_storage_options/"
)

func passage(firstLine int, text string) verdict.Passage {
	return verdict.Passage{FirstLine: firstLine, Text: text}
}

// audited has every kind of drift, also on a link that has moved.
func audited() report.Report {
	labelled, inRecord := finding("post.md", 1, deadURL, notFound), finding("dump.jsonl", 9, deadURL, notFound)
	labelled.Label, labelled.Context = "the manual", "Read [the manual]("+deadURL+") first."
	inRecord.Record, inRecord.Field = "77", "body"
	return report.Report{Findings: []check.Finding{
		labelled,
		finding("post.md", 2, archivedURL,
			verdict.Verdict{Status: verdict.Archived, Repo: "o/r", Title: "Mend it", State: verdict.Merged}),
		finding("post.md", 3, renamedURL, verdict.Verdict{
			Status: verdict.Moved, Repo: "o/r", Suggestion: "https://github.com/o/r/blob/1a2b3c4/a.go#L1",
			Drift: verdict.Shifted, DriftURL: shiftedToURL,
		}),
		finding("post.md", 4, shiftedURL, verdict.Verdict{
			Status: verdict.OK, Repo: "o/s", Drift: verdict.Shifted, Excerpt: &verdict.Excerpt{
				Then: passage(1, "run()"), Now: passage(8, "run()"),
			},
		}),
		finding("post.md", 5, changedURL, verdict.Verdict{
			Status: verdict.OK, Repo: "O/S", Drift: verdict.Changed,
			Excerpt: &verdict.Excerpt{
				Then: passage(2, "// The most.\nlimit := 10"), Now: passage(5, "// The most.\nlimit := 20"),
			},
		}),
		finding("post.md", 6, removedURL, verdict.Verdict{
			Status: verdict.OK, Drift: verdict.Removed, Excerpt: &verdict.Excerpt{Then: passage(4, "stop()")},
		}),
		finding("post.md", 7, currentURL, verdict.Verdict{Status: verdict.OK, Repo: "o/s", Drift: verdict.Current}),
		finding("post.md", 8, "https://b.org/", fine),
		allSkipped().Findings[0],
		inRecord,
	}}
}

// scattered has one dead link in eight files, and a ninth file with nothing wrong.
func scattered() report.Report {
	var r report.Report
	for i, folder := range "abcdefgh" {
		r.Findings = append(r.Findings, finding(string(folder)+"/README.md", i+1, deadURL, notFound))
	}
	r.Findings = append(r.Findings, finding("README.md", 9, "https://b.org/", fine))
	return r
}

func longPaths() report.Report {
	var r report.Report
	for _, name := range []string{"one.md", "two.md", "three.md"} {
		r.Findings = append(r.Findings, finding(longFolder+name, 1, "https://a.org/"+name, notFound))
	}
	return r
}

// baselined has 130 known addresses, one of them in ten places, and then a new one that is less urgent.
func baselined() report.Report {
	r := many(130)
	for i := range 9 {
		r.Findings = append(r.Findings, finding(fmt.Sprintf("more%d.md", i), 1, r.Findings[0].URL, notFound))
	}
	for i := range r.Findings {
		r.Findings[i].Known = true
	}
	r.Findings = append(r.Findings, finding("z.md", 1, newURL, verdict.For(verdict.Soft404, "")))
	return r
}

func allSkipped() report.Report {
	return report.Report{
		Findings: []check.Finding{finding("z.md", 1, "https://example.com/", verdict.For(verdict.Placeholder, ""))},
	}
}

func hostileEverywhere() report.Report {
	const secretURL = "https://me:hunter2@a.org/"
	r := hostile()
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Label, f.Context, f.Record, f.Field = hostileText, hostileText+" "+secretURL, hostileText, hostileText
		f.Drift, f.DriftURL = verdict.Changed, "javascript:alert(1)// "+secretURL
		f.Excerpt = &verdict.Excerpt{Then: passage(1, hostileText), Now: passage(1, secretURL)}
	}
	return r
}

func TestHTMLHasNoSecretOrWorkflowCommand(t *testing.T) {
	page := render(t, report.HTML, hostileEverywhere())
	for _, text := range []string{"hunter2", "##[", "\n::", "<img"} {
		if strings.Contains(page, text) {
			t.Errorf("the page has %q", text)
		}
	}
}

func TestHTMLIsTheSameWhetherOrNotFindingsShareAnExcerpt(t *testing.T) {
	shared, apart := audited(), audited()
	shared.Findings = append(shared.Findings, shared.Findings...)
	apart.Findings = append(apart.Findings, audited().Findings...)
	page := render(t, report.HTML, apart)
	assertEqual(t, page, render(t, report.HTML, shared))
	assertEqual(t, strings.Count(page, changedURL), 1)
}
