package output

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/testkit"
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
		known, err := readBaseline(strings.NewReader(
			`{"format": "linkvet-baseline", "version": 1, "entries": [{"file": "a.md", "address": "` +
				stored + `", "status": "broken"}]}`))
		testkit.Must(t, err)
		r := report.Report{Findings: []check.Finding{finding("a.md", 1, address, notFound)}}
		if stale := compare(known, &r, false).staleEntries([]string{"a.md"}); fails(&r) || len(stale) > 0 {
			t.Errorf("the entry %s does not match %s", stored, address)
		}
	}
}

func TestAddressesThatAreMaskedAlikeAreToldApart(t *testing.T) {
	for _, pair := range [][2]string{
		{"https://a.org/?key=Zq7Kd2Lm9Xw4Rt6Yb8Nc", "https://a.org/?key=Yb8NcZq7Kd2Lm9Xw4Rt6"},
		{"https://u:hunter1@a.org/", "https://u:hunter2@a.org/"},
	} {
		run := func(first, second verdict.Verdict) *report.Report {
			return &report.Report{Findings: []check.Finding{
				finding("a.md", 1, pair[0], first), finding("a.md", 2, pair[1], second), finding("a.md", 3, pair[1], second),
			}}
		}
		known := entrySet{}
		compare(known, run(fine, notFound), true).update(known, nil)
		for _, c := range []struct {
			first, second verdict.Verdict
			fails, stale  bool
		}{{fine, notFound, false, false}, {notFound, notFound, true, false}, {fine, timedOut, false, false}, {fine, fine, false, true}} {
			r := run(c.first, c.second)
			if stale := len(compare(known, r, false).staleEntries([]string{"a.md"})) > 0; fails(r) != c.fails || stale != c.stale {
				t.Errorf("%s, %s and %s: fails is %t, and stale %t", pair[0], c.first.Status, c.second.Status, fails(r), stale)
			}
		}
	}
}

func TestDriftFailsARunUntilTheBaselineListsIt(t *testing.T) {
	run := func(status verdict.Status, drift verdict.Drift) *report.Report {
		return &report.Report{
			FailOn: []report.Failure{"suspect", "changed", "removed"},
			Findings: []check.Finding{
				finding("a.md", 1, "https://github.com/o/r/blob/main/a#L1", verdict.Verdict{Status: status, Drift: drift}),
			},
		}
	}
	testkit.Equal(t, fails(run(verdict.OK, verdict.Changed)), true)
	known := entrySet{}
	compare(known, run(verdict.OK, verdict.Changed), true).update(known, nil)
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
		stale := len(compare(known, r, false).staleEntries([]string{"a.md"})) > 0
		if fails := fails(r); fails != c.fails || stale != c.stale {
			t.Errorf("%+v: fails is %t, and stale %t", c, fails, stale)
		}
	}
}

func TestUncheckedLinksNeverReachTheBaseline(t *testing.T) {
	known := entrySet{}
	r := report.Report{FailOn: []report.Failure{"unverified"}, Findings: []check.Finding{
		finding("a.md", 1, "https://a.org/1", verdict.For(verdict.NoNetwork, "")),
		finding("a.md", 2, "https://a.org/2", verdict.For(verdict.Interrupted, "")),
		finding("a.md", 3, "https://a.org/3", timedOut),
	}}
	compare(known, &r, true).update(known, nil)
	compare(known, &r, false)
	testkit.Equal(t, []bool{r.Findings[0].Known, r.Findings[1].Known, r.Findings[2].Known}, []bool{false, false, true})
}

func TestStaleEntries(t *testing.T) {
	const dead = "https://a.org/dead"
	root := t.TempDir()
	testkit.Files{filepath.Join(root, "a.md"): ""}.Write(t)
	for name, c := range map[string]struct {
		file  string
		today []check.Finding
		whole []string
		stale bool
	}{
		"still broken, on another line": {
			"a.md", []check.Finding{finding("a.md", 9, dead, notFound)}, []string{"a.md"}, false,
		},
		"mended": {"a.md", []check.Finding{finding("a.md", 1, dead, fine)}, nil, true},
		"unverified today": {
			"a.md", []check.Finding{finding("a.md", 1, dead, timedOut)}, []string{"a.md"}, false,
		},
		"skipped today": {
			"a.md", []check.Finding{finding("a.md", 1, dead, verdict.For(verdict.Offline, ""))}, []string{"a.md"}, false,
		},
		"removed from its file":       {"a.md", nil, []string{"a.md"}, true},
		"outside a partial run":       {"a.md", nil, nil, false},
		"in a file that was not read": {"a.md", nil, []string{"b.md"}, false},
		"in a deleted file":           {"gone.md", nil, []string{"a.md"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			known := entrySet{}
			compare(known, &report.Report{Findings: []check.Finding{finding(c.file, 1, dead, notFound)}},
				true).update(known, nil)
			testkit.Equal(t,
				len(compare(known, &report.Report{Root: root, Findings: c.today}, false).staleEntries(c.whole)) == 1, c.stale)
		})
	}
}

func TestAReferenceWithoutItsRepositoryKeepsItsEntry(t *testing.T) {
	known := entrySet{{File: "a.md", Address: "https://github.com/o/r/issues/12", Status: verdict.Broken}: true}
	for text, stale := range map[string]int{"#12": 0, "GH-12": 0, "#13": 1} {
		f := finding("a.md", 1, "", verdict.For(verdict.NoRepository, ""))
		f.Text = text
		c := compare(known, &report.Report{Findings: []check.Finding{f}}, false)
		testkit.Equal(t, len(c.staleEntries([]string{"a.md"})), stale)
	}
}

func TestBaselineOfVersion1OpensWhole(t *testing.T) {
	saved := testkit.ReadFile(t, "testdata/baseline-v1.json")
	known, err := readBaseline(strings.NewReader(saved))
	testkit.Must(t, err)
	var written strings.Builder
	testkit.Must(t, known.write(&written))
	testkit.Equal(t, written.String(), saved)
}

var (
	fine     = verdict.Verdict{Status: verdict.OK}
	notFound = verdict.For(verdict.NotFound, "")
	timedOut = verdict.For(verdict.Timeout, "")
)

func finding(file string, line int, address string, v verdict.Verdict) check.Finding {
	return check.Finding{Link: extract.Link{File: file, Line: line, Text: address, URL: address}, Verdict: v}
}

// compare marks all the report's findings.
func compare(known entrySet, r *report.Report, accept bool) *comparison {
	c := newComparison(known, r, accept)
	for i := range r.Findings {
		c.mark(&r.Findings[i])
	}
	return c
}

func fails(r *report.Report) bool {
	return slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return r.Fails(&f) })
}
