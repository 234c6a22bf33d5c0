package report_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/report"
)

func TestReportOfVersion1OpensWhole(t *testing.T) {
	want := sample()
	want.Shard, want.Problems = check.Shard{Index: 1, Count: 2}, []string{"interrupted"}
	stored := readFile(t, "testdata/report-v1.json")
	for _, saved := range []string{stored, "\ufeff" + strings.ReplaceAll(stored, "\n", "\r\n")} {
		got, err := read(saved)
		if err != nil {
			t.Fatal(err)
		}
		assertEqual(t, got, want)
	}
}

func TestWhatCannotBeReadIsRefusedClearly(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": "linkvet-%", "version": 2}`: "version 2, and this linkvet reads up to 1: upgrade linkvet",
		`{"format": "other", "version": 1}`:     "not a linkvet-",
		`{"format": "linkvet-%", "vers`:         "not a linkvet-",
	} {
		_, err := read(strings.Replace(content, "%", "report", 1))
		assertError(t, err, want)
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
		var parts []*report.Saved
		for _, shard := range shards {
			parts = append(parts, &report.Saved{Report: report.Report{Shard: shard}})
		}
		_, err := report.Merge(parts)
		assertError(t, err, want)
	}
}

// read returns a saved report with its findings.
func read(saved string) (report.Report, error) {
	opened, err := report.Open(strings.NewReader(saved))
	if err != nil {
		return report.Report{}, err
	}
	r := opened.Report
	r.Findings = slices.Collect(opened.All)
	return r, opened.Err()
}

func TestMergeKeepsTheOrderOfACrawl(t *testing.T) {
	var whole report.Report
	shards := []report.Report{{Shard: check.Shard{Index: 1, Count: 2}}, {Shard: check.Shard{Index: 2, Count: 2}}}
	for i, page := range []string{"z.md", "https://a.org/", "https://a.org/z", "https://a.org/b", "https://a.org/a"} {
		f := finding(page, 1, "https://b.org/", fine)
		f.CrawlOrder = i
		whole.Findings = append(whole.Findings, f)
		shards[i%2].Findings = append(shards[i%2].Findings, f)
	}
	var parts []*report.Saved
	for _, shard := range shards {
		part, err := report.Open(strings.NewReader(render(t, report.JSON, shard)))
		must(t, err)
		parts = append(parts, part)
	}
	merged, err := report.Merge(parts)
	must(t, err)
	merged.Findings = slices.Collect(merged.All)
	assertEqual(t, render(t, report.JSON, merged.Report), render(t, report.JSON, whole))
}

func TestAFindingThatCannotBeDecodedIsAnError(t *testing.T) {
	_, err := read(`{"format": "linkvet-report", "version": 1, "findings": [{"status": "ok", "line": "one"}]}`)
	assertError(t, err, "a damaged linkvet-report file")
}
