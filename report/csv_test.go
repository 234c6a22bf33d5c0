package report_test

import (
	"io"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/report"
)

func local(file, address string, v verdict.Verdict) check.Finding {
	f := finding(file, 1, address, v)
	f.Kind = extract.KindLocal
	return f
}

func TestWriterGivesTheBytesOfWrite(t *testing.T) {
	for _, format := range []report.Format{report.Text, report.CSV, report.JSON} {
		whole, head := sample(), sample()
		head.Findings, head.Files = nil, 0
		var out strings.Builder
		w, err := report.NewWriter(&out, format, &head)
		must(t, err)
		for _, f := range whole.Findings {
			must(t, w.Write(&f))
		}
		must(t, w.Flush())
		assertEqual(t, strings.Contains(out.String(), "docs/b.md"), true)
		head.Files = whole.Files
		must(t, w.Close())
		assertEqual(t, out.String(), render(t, format, whole))
	}
}

func TestChosenColumnsSurviveAJSONReport(t *testing.T) {
	f := finding("a.jsonl", 1, "https://A.org:8080/x", fine)
	f.Record, f.Field, f.Label, f.Context = "w-1", "body", "=this", "see ##[this]"
	r, err := read(render(t, report.JSON, report.Report{Findings: []check.Finding{f}}))
	must(t, err)
	assertEqual(t, r.Findings[0], f)
	r.Columns = []report.Column{"record", "field", "host", "label", "context", "status"}
	assertEqual(t, render(t, report.CSV, r),
		"record,field,host,label,context,status\nw-1,body,a.org,'=this,see ## [this],ok\n")
	r.Columns = []report.Column{"reason"}
	assertEqual(t, render(t, report.CSV, r), "reason\n\"\"\n")
	r.Columns = []report.Column{"colour"}
	assertError(t, report.Write(io.Discard, report.CSV, r), `unknown column "colour"`)
}

func TestGroups(t *testing.T) {
	renamed := verdict.Verdict{Status: verdict.Moved, Repo: "o/new"}
	r := report.Report{Findings: []check.Finding{
		finding("a.md", 1, "https://github.com/o/old", renamed),
		finding("a.md", 2, "https://github.com/O/New/issues", verdict.For(verdict.Offline, "")),
		finding("a.md", 3, "https://github.com/o/old", renamed),
		finding("a.md", 4, "https://a.org/dead", verdict.For(verdict.InCode, "")),
		finding("a.md", 5, "https://a.org/dead", verdict.For(verdict.NotFound, "")),
		local("a.md", "x.md#y", verdict.Verdict{Status: verdict.OK}),
		local("docs/b.md", "../x.md#y", verdict.Verdict{Status: verdict.OK}),
		local("docs/b.md", "x.md#y", verdict.For(verdict.MissingPath, "")),
	}}
	const counts = ",links,broken,suspect,archived,unverified,moved,ok,skipped\n"
	for by, want := range map[report.Grouping]string{
		report.ByHost: "host" + counts + "a.org,2,1,0,0,0,0,0,1\ngithub.com,3,0,0,0,0,2,0,1\n",
		report.ByRepo: "repo" + counts + "o/new,3,0,0,0,0,2,0,1\n",
		report.ByTarget: `url,links,status,reason,http_status,resolved_url,repo,archived_at,title,state,drift,suggestion,known,detail
https://a.org/dead,2,broken,not-found,,,,,,,,,false,
docs/x.md,1,broken,missing-path,,,,,,,,,false,
https://github.com/o/old,2,moved,,,,o/new,,,,,,false,
x.md#y,2,ok,,,,,,,,,,false,
https://github.com/O/New/issues,1,skipped,offline,,,,,,,,,false,
`,
	} {
		r.GroupBy = by
		assertEqual(t, render(t, report.CSV, r), want)
	}
}

func TestNoFormatShowsASecretThatIsQuotedElsewhere(t *testing.T) {
	const address = "https://u:hunter1/hunter2@h.example/?token=hunter3"
	v := verdict.For(verdict.NotFound, `invalid port ":hunter1" after host`)
	v.Title = "No such token: hunter3"
	v.DriftURL, v.Excerpt = "https://h.example/?sig=hunter5", &verdict.Excerpt{
		Then: verdict.Passage{Text: "get('https://u:hunter6@h.example')"},
	}
	f := finding("https://p.example/?sig=hunter4", 1, address, v)
	f.Text = strings.ReplaceAll(address, ":", "&#58;")
	f.Label, f.Context = "hunter2@h.example", "see "+f.Text
	r := report.Report{Findings: []check.Finding{f}, Columns: report.AllColumns(), Problems: []string{address}}
	for _, format := range formats {
		if out := render(t, format, r); strings.Contains(out, "hunter") {
			t.Errorf("%s shows a secret:\n%s", format, out)
		}
	}
}

func TestWriterTellsOfAnOutputThatHasFailed(t *testing.T) {
	reader, out := io.Pipe()
	reader.Close()
	w, err := report.NewWriter(out, report.Text, new(report.Report))
	must(t, err)
	must(t, w.Write(new(finding("a.md", 1, "https://a.org/", notFound))))
	assertError(t, w.Flush(), "closed pipe")
	// The text format writes nothing for this one.
	assertError(t, w.Write(new(finding("a.md", 2, "https://a.org/", fine))), "closed pipe")
}
