package report_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

func TestDiffGoesByTarget(t *testing.T) {
	slow, moved := verdict.For(verdict.Timeout, ""), verdict.For(verdict.PermanentRedirect, "")
	week := func(file string, verdicts map[string]verdict.Verdict) (r report.Report) {
		for page, v := range verdicts {
			r.Findings = append(r.Findings, finding(file, 1, "https://a.org/"+page, v))
		}
		r.Findings = append(r.Findings, local(file, "-plan.md", notFound))
		return r
	}
	first := week("old.md", map[string]verdict.Verdict{
		"dies": fine, "revives": notFound, "unknown": notFound, "moves": fine, "same": notFound, "dropped": fine,
	})
	second := week("new.md", map[string]verdict.Verdict{
		"dies": notFound, "revives": fine, "unknown": slow, "moves": moved, "same": notFound, "fresh": fine,
	})
	snapshot := func(format report.Format, r report.Report) *report.Snapshot {
		s, err := report.ReadSnapshot(strings.NewReader("\ufeff" + render(t, format, r)))
		must(t, err)
		return s
	}
	for _, format := range []report.Format{report.JSON, report.CSV} {
		diff := report.Compare(snapshot(format, first), snapshot(report.JSON, second))
		var out strings.Builder
		must(t, diff.Write(&out, report.CSV, new(report.Report)))
		assertEqual(t, out.String(), `change,url,old_status,status,reason,links
died,https://a.org/dies,ok,broken,not-found,1
revived,https://a.org/revives,broken,ok,,1
changed,https://a.org/unknown,broken,unverified,timeout,1
changed,https://a.org/moves,ok,moved,permanent-redirect,1
added,https://a.org/fresh,,ok,,1
removed,https://a.org/dropped,ok,,,1
`)
		assertEqual(t, diff.Fails(new(report.Report)), true)
		assertEqual(t, diff.Fails(&report.Report{FailOn: []report.Failure{"archived"}}), false)
	}
}

func TestDiffSeesADeathAmongLinksThatAreMaskedAlike(t *testing.T) {
	snapshot := func(statuses string) *report.Snapshot {
		table := "url,status\n"
		for status := range strings.FieldsSeq(statuses) {
			table += "https://a.org/?key=***," + status + "\n"
		}
		s, err := report.ReadSnapshot(strings.NewReader(table))
		must(t, err)
		return s
	}
	for now, fails := range map[string]bool{
		"broken ok": false, "ok ok broken": false, "broken broken": true, "ok broken": true, "ok broken broken": true,
	} {
		assertEqual(t, report.Compare(snapshot("broken ok"), snapshot(now)).Fails(new(report.Report)), fails)
	}
}

func TestDiffRefusesWhatIsNoReport(t *testing.T) {
	for content, want := range map[string]string{
		"": "columns url and status", "url,title\n": "columns url and status", "url;status\na;dead\n": "line 2",
		`{"format": "linkvet-report", "version": 1, "findings": [`: "damaged",
	} {
		_, err := report.ReadSnapshot(strings.NewReader(content))
		assertError(t, err, want)
	}
}
