package report_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

func TestBaselineThatMaskedOtherwiseStillMatches(t *testing.T) {
	for stored, address := range map[string]string{
		"https://a.org/?token=abc":          "https://a.org/?token=abc",
		"https://u:ab/cd@a.org/":            "https://u:ab/cd@a.org/",
		"https://a.org/?code=***&v=1":       "https://a.org/?code=fn%20main()%20%7B1%7D&v=1",
		"https://me@example.org:pw@a.org/":  "https://me@example.org:pw@a.org/",
		"https://u:***@a.org/":              "https://u:p@ss@a.org/",
		"https://u:***@b/c@a.org/":          "https://u:a@b/c@a.org/",
		"https://***:***@a.org/":            "https://" + strings.Repeat("k", 32) + ":x@a.org/",
		"https://glpat-abc:***@a.org/?sig=": "https://glpat-abc:x@a.org/?sig=",
	} {
		baseline, err := report.ReadBaseline(strings.NewReader(
			`{"format": "linkvet-baseline", "version": 1, "entries": [{"file": "a.md", "address": "` + stored + `", "status": "broken"}]}`))
		must(t, err)
		r := report.Report{Findings: []check.Finding{finding("a.md", 1, address, notFound)}}
		if baseline.Mark(&r); r.Failed() || len(baseline.Stale(&r, []string{"a.md"})) > 0 {
			t.Errorf("the entry %s does not match %s", stored, address)
		}
	}
}

func TestDriftFailsARunUntilTheBaselineListsIt(t *testing.T) {
	run := func(status verdict.Status, drift verdict.Drift) *report.Report {
		return &report.Report{
			FailOn: []verdict.Status{verdict.Suspect}, FailOnDrift: []verdict.Drift{verdict.Changed, verdict.Removed},
			Findings: []check.Finding{finding("a.md", 1, "https://github.com/o/r/blob/main/a#L1", verdict.Verdict{Status: status, Drift: drift})},
		}
	}
	assertEqual(t, run(verdict.OK, verdict.Changed).Failed(), true)
	var baseline report.Baseline
	baseline.Update(run(verdict.OK, verdict.Changed), nil)
	for _, c := range []struct {
		status       verdict.Status
		drift        verdict.Drift
		fails, stale bool
	}{
		{verdict.OK, verdict.Changed, false, false},
		{verdict.Archived, verdict.Changed, false, false},
		{verdict.Suspect, verdict.Changed, true, false},
		{verdict.OK, verdict.Removed, true, true},
		{verdict.OK, verdict.Shifted, false, true},
		{verdict.OK, "", false, false},
	} {
		r := run(c.status, c.drift)
		baseline.Mark(r)
		if fails, stale := r.Failed(), len(baseline.Stale(r, []string{"a.md"})) > 0; fails != c.fails || stale != c.stale {
			t.Errorf("%+v: fails is %t, and stale %t", c, fails, stale)
		}
	}
}

func TestUncheckedLinksNeverReachTheBaseline(t *testing.T) {
	var baseline report.Baseline
	r := report.Report{FailOn: []verdict.Status{verdict.Unverified}, Findings: []check.Finding{
		finding("a.md", 1, "https://a.org/1", verdict.For(verdict.NoNetwork, "")),
		finding("a.md", 2, "https://a.org/2", verdict.For(verdict.Interrupted, "")),
		finding("a.md", 3, "https://a.org/3", timedOut),
	}}
	baseline.Update(&r, nil)
	baseline.Mark(&r)
	assertEqual(t, []bool{r.Findings[0].Known, r.Findings[1].Known, r.Findings[2].Known}, []bool{false, false, true})
}
