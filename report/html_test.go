package report_test

import (
	"fmt"
	"slices"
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
			Drift: verdict.Shifted, DriftURL: shiftedToURL, Detail: "the lines are now at " + shiftedToURL,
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
		finding("post.md", 8, "https://b.org/", verdict.Verdict{Status: verdict.OK, Uncompared: verdict.LacksToken}),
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

// citedOften has a dead page in four posts of different dates, after another in two.
func citedOften() report.Report {
	r := report.Report{Findings: []check.Finding{finding("a.md", 1, newURL, notFound), finding("b.md", 1, newURL, notFound)}}
	for year := 2020; year < 2024; year++ {
		r.Findings = append(r.Findings, finding(fmt.Sprint(year, ".md"), 1, fmt.Sprint(deadURL, "#L", year%2),
			verdict.For(verdict.NotFound, fmt.Sprint("cited in ", year))))
	}
	return r
}

func renamedFile() report.Report {
	renamed := func(suggestion string) verdict.Verdict {
		v := verdict.For(verdict.MissingPath, "it was renamed")
		v.Suggestion = suggestion
		return v
	}
	return report.Report{Findings: []check.Finding{
		local("README.md", "docs/setup.md", renamed("docs/install.md")),
		local("docs/a.md", "setup.md#install", renamed("install.md#install")),
	}}
}

// dump has records whose ids hold each other, and one id in two repositories.
func dump() (r report.Report) {
	for i, record := range []struct {
		line           int
		id, repo, team string
	}{{1, "20", "o/r", "core"}, {2, "119", "o/r", "docs"}, {2, "119", "o/r", "docs"}, {3, "120", "o/r", "core"}, {4, "20", "o/s", "docs"}} {
		f := finding("dump.jsonl", record.line, fmt.Sprint("https://a.org/20", i), notFound)
		f.Record, f.RecordRepo, f.Kept = record.id, record.repo, map[string]string{"team": record.team}
		r.Findings = append(r.Findings, f)
	}
	return r
}

func oneNewDeath() report.Report {
	known := finding("a.md", 1, deadURL, notFound)
	known.Known = true
	return report.Report{Findings: []check.Finding{
		known, finding("a.md", 2, "https://b.org/", verdict.For(verdict.BotWall, "")),
		finding("a.md", 3, changedURL, verdict.Verdict{Status: verdict.OK, Drift: verdict.Changed}),
		finding("a.md", 4, newURL, notFound),
	}}
}

func mostlyFine() report.Report {
	findings := slices.Repeat([]check.Finding{finding("b.md", 1, "https://b.org/", fine)}, 50_002)
	findings[0], findings[50_001] = finding("a.md", 1, deadURL, notFound), finding("c.md", 1, newURL, notFound)
	return report.Report{Findings: findings}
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

func TestHTMLKeepsTheMostUrgentLinksOfTooMany(t *testing.T) {
	slow := finding("a.md", 1, "https://b.org/", verdict.For(verdict.Timeout, ""))
	findings := append(slices.Repeat([]check.Finding{slow}, 50_000), finding("z.md", 1, deadURL, notFound))
	page := render(t, report.HTML, report.Report{Findings: findings})
	assertEqual(t, strings.Count(page, `"file":"a.md"`), 49_999)
	assertEqual(t, strings.Contains(page, deadURL) && strings.Contains(page, "only the 50,000 most urgent"), true)
}

func TestTheSummaryCountsAsNewOnlyWhatABaselineWouldRecord(t *testing.T) {
	r := oneNewDeath()
	assertEqual(t, strings.Contains(render(t, report.Text, r), "; 1 new, 1 known;"), true)
	r.FailOn = []report.Failure{"broken", "changed"}
	assertEqual(t, strings.Contains(render(t, report.Text, r), "; 2 new, 1 known;"), true)
}
