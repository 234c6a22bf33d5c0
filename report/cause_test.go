package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

func withOneCause() report.Report {
	var r report.Report
	for i := range 50 {
		f := finding("dump.jsonl", i+1, fmt.Sprint("https://gone.org/", i%10),
			verdict.For(verdict.NoSuchHost, "no such host"))
		f.Record = fmt.Sprint("r", i)
		r.Findings = append(r.Findings, f)
	}
	known := finding("z.md", 2, "https://a.org/accepted", notFound)
	known.Known = true
	r.Findings = append(r.Findings, finding("z.md", 1, "https://a.org/dead", notFound), known)
	return r
}

func TestACauseIsOneFinding(t *testing.T) {
	assertEqual(t, render(t, report.Text, withOneCause()), `z.md:1:3: broken https://a.org/dead
    a.org answered 404 Not Found [not-found]

dump.jsonl:1:3: broken https://gone.org/0
    in record r0
    no such host [no-such-host]
    50 links to gone.org in all; also at dump.jsonl:2:3 (record r1), dump.jsonl:3:3 (record r2), `+
		`dump.jsonl:4:3 (record r3) and 46 more places

0 GitHub, 0 gist, 0 blog and 52 other links
52 links: 52 broken, 0 suspect, 0 archived, 0 unverified, 0 moved, 0 ok, 0 skipped; 51 new, 1 known; `+
		"12 distinct targets (12 broken)\n")
	for _, format := range []report.Format{report.Markdown, report.GitHub} {
		text := render(t, format, withOneCause())
		assertEqual(t, []int{strings.Count(text, "https://"), strings.Count(text, "50 links")}, []int{2, 1})
	}
}

func TestACauseNamesItsRepositoryAsItWasWritten(t *testing.T) {
	missing := verdict.For(verdict.MissingRepository, "it does not exist")
	text := render(t, report.Text, report.Report{Findings: []check.Finding{
		finding("a.md", 1, "https://github.com/Acme/Kettle", missing),
		finding("a.md", 2, "https://github.com/acme/kettle/issues/1", missing),
	}})
	assertEqual(t, strings.Count(text, "2 links to Acme/Kettle in all"), 1)
}

func TestVerboseTextAndCSVKeepEveryRow(t *testing.T) {
	r := withOneCause()
	r.Verbose = true
	for _, format := range []report.Format{report.Text, report.CSV} {
		assertEqual(t, strings.Count(render(t, format, r), "no-such-host"), 50)
	}
}

func misspelt() report.Report {
	missing := verdict.For(verdict.MissingPath, "it does not exist")
	r := report.Report{Findings: []check.Finding{
		local("a.md", "other.md", missing), local("b.md", "other.md", missing),
		local("a.md", "docs/my%20plan.md", missing), local("a.md", "./docs/my plan.md#lid", missing),
		local("docs/b.md", "my%20plan.md?plain=1", missing), local("docs/b.md", "/docs/my%20plan.md", missing),
	}}
	r.Findings[5].Root = "."
	return r
}

func TestAFileIsOneTargetHoweverItIsSpelt(t *testing.T) {
	r, err := read(render(t, report.JSON, misspelt()))
	must(t, err)
	r.GroupBy = report.ByTarget
	rows := strings.Split(render(t, report.CSV, r), "\n")
	assertEqual(t, []string{rows[1][:17], rows[2][:10], rows[3]}, []string{"docs/my plan.md,4", "other.md,2", ""})
}

func TestGroupByRecord(t *testing.T) {
	r := withOneCause()
	r.GroupBy, r.Findings = report.ByRecord, r.Findings[48:]
	r.Findings[0].Record, r.Findings[0].RecordRepo = "r49", "o/r"
	assertEqual(t, render(t, report.CSV, r), `file,record,links,broken,suspect,archived,unverified,moved,ok,skipped,record_repo
z.md,,2,2,0,0,0,0,0,0,
dump.jsonl,r49,1,1,0,0,0,0,0,0,
dump.jsonl,r49,1,1,0,0,0,0,0,0,o/r
`)
}

func TestADeadPageIsOneTargetWhateverItsAnchors(t *testing.T) {
	r := report.Report{GroupBy: report.ByTarget}
	for _, anchor := range []string{"#L1", "#L2"} {
		r.Findings = append(r.Findings, finding("a.md", 1, "https://a.org/dead"+anchor, notFound),
			finding("a.md", 2, "https://a.org/short"+anchor, verdict.For(verdict.LineOutOfRange, "")))
	}
	var targets []string
	for row := range strings.Lines(render(t, report.CSV, r)) {
		targets = append(targets, strings.Join(strings.Split(row, ",")[:2], " "))
	}
	assertEqual(t, targets[1:], []string{"https://a.org/dead 2", "https://a.org/short#L1 1", "https://a.org/short#L2 1"})
	assertEqual(t, strings.HasSuffix(render(t, report.Text, r), "; 3 distinct targets (3 broken)\n"), true)
}
