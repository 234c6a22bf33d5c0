package report_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

func TestReportOfVersion1OpensWhole(t *testing.T) {
	want := sample()
	want.Shard, want.Problems = check.Shard{Index: 1, Count: 2}, []string{"interrupted"}
	stored := readFile(t, "testdata/report-v1.json")
	for _, saved := range []string{stored, "\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n")} {
		got, err := report.Read(strings.NewReader(saved))
		if err != nil {
			t.Fatal(err)
		}
		assertEqual(t, got, want)
	}
}

func TestBaselineOfVersion1OpensWhole(t *testing.T) {
	stored := readFile(t, "testdata/baseline-v1.json")
	baseline, err := report.ReadBaseline(strings.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	r := sample()
	baseline.Mark(&r)
	for _, f := range r.Findings {
		assertEqual(t, f.Known, f.Status.NeedsAttention() && f.Status != verdict.Unverified)
	}
	var written strings.Builder
	if err := baseline.Write(&written); err != nil {
		t.Fatal(err)
	}
	assertEqual(t, written.String(), stored)
}

func TestWhatCannotBeReadIsRefusedClearly(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": "linkvet-%", "version": 2}`: "version 2, and this linkvet reads up to 1: upgrade linkvet",
		`{"format": "other", "version": 1}`:     "not a linkvet-",
		`{"format": "linkvet-%", "vers`:         "not a linkvet-",
	} {
		_, err := report.Read(strings.NewReader(strings.Replace(content, "%", "report", 1)))
		assertError(t, err, want)
		_, err = report.ReadBaseline(strings.NewReader(strings.Replace(content, "%", "baseline", 1)))
		assertError(t, err, want)
	}
}

func TestStaleEntries(t *testing.T) {
	const dead = "https://a.org/dead"
	root := t.TempDir()
	writeFile(t, filepath.Join(root, "a.md"), "")
	for name, c := range map[string]struct {
		file  string
		today []check.Finding
		whole []string
		stale bool
	}{
		"still broken, on another line": {"a.md", []check.Finding{finding("a.md", 9, dead, notFound)}, []string{"a.md"}, false},
		"mended":                        {"a.md", []check.Finding{finding("a.md", 1, dead, fine)}, nil, true},
		"unverified today":              {"a.md", []check.Finding{finding("a.md", 1, dead, timedOut)}, []string{"a.md"}, false},
		"skipped today":                 {"a.md", []check.Finding{finding("a.md", 1, dead, verdict.For(verdict.Offline, ""))}, []string{"a.md"}, false},
		"removed from its file":         {"a.md", nil, []string{"a.md"}, true},
		"outside a partial run":         {"a.md", nil, nil, false},
		"in a file that was not read":   {"a.md", nil, []string{"b.md"}, false},
		"in a deleted file":             {"gone.md", nil, []string{"a.md"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			var baseline report.Baseline
			baseline.Update(&report.Report{Findings: []check.Finding{finding(c.file, 1, dead, notFound)}}, nil)
			assertEqual(t, len(baseline.Stale(&report.Report{Root: root, Findings: c.today}, c.whole)) == 1, c.stale)
		})
	}
}

func TestMergeRefusesAnIncompleteSet(t *testing.T) {
	for want, shards := range map[string][]check.Shard{
		"shard 2/3 is missing":     {{Index: 3, Count: 3}, {Index: 1, Count: 3}},
		"shard 2/2 is missing":     {{Index: 1, Count: 2}},
		"shard 1/2 is given twice": {{Index: 1, Count: 2}, {Index: 2, Count: 2}, {Index: 1, Count: 2}},
		"not of the same run":      {{Index: 1, Count: 2}, {Index: 2, Count: 3}},
		"is not a shard":           {{}, {}},
	} {
		var parts []report.Report
		for _, shard := range shards {
			parts = append(parts, report.Report{Shard: shard})
		}
		_, err := report.Merge(parts)
		assertError(t, err, want)
	}
}
