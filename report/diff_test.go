package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/report"
)

func diffOf(t *testing.T, settings report.Report, reports ...string) *report.Diff {
	t.Helper()
	var history report.History
	defer history.Close()
	for _, saved := range reports {
		_, err := history.Add(strings.NewReader(saved))
		must(t, err)
	}
	diff, err := history.Diff(&settings)
	must(t, err)
	t.Cleanup(diff.Close)
	return diff
}

func renderDiff(t *testing.T, diff *report.Diff, format report.Format) string {
	t.Helper()
	var out strings.Builder
	must(t, diff.Write(&out, format))
	return out.String()
}

// changesIn gives the change and the target of each row, and then "fails" if the diff does.
func changesIn(t *testing.T, diff *report.Diff) string {
	t.Helper()
	var parts []string
	for _, row := range slices.Collect(strings.Lines(renderDiff(t, diff, report.CSV)))[1:] {
		parts = append(parts, strings.Split(row, ",")[:2]...)
	}
	if diff.Fails {
		parts = append(parts, "fails")
	}
	return strings.ReplaceAll(strings.Join(parts, " "), "https://a.org/", "")
}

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
	second := render(t, report.JSON, week("new.md", map[string]verdict.Verdict{
		"dies": notFound, "revives": fine, "unknown": slow, "moves": moved, "same": notFound, "fresh": fine,
	}))
	for _, format := range []report.Format{report.JSON, report.CSV} {
		saved := "\ufeff" + render(t, format, first)
		diff := diffOf(t, report.Report{}, saved, second)
		assertEqual(t, renderDiff(t, diff, report.CSV), `change,url,old_status,status,reason,links,places
died,https://a.org/dies,ok,broken,not-found,1,new.md:1
revived,https://a.org/revives,broken,ok,,1,new.md:1
changed,https://a.org/unknown,broken,unverified,timeout,1,new.md:1
changed,https://a.org/moves,ok,moved,permanent-redirect,1,new.md:1
added,https://a.org/fresh,,ok,,1,new.md:1
removed,https://a.org/dropped,ok,,,1,old.md:1
`)
		assertEqual(t, diff.Fails, true)
		assertEqual(t, diffOf(t, report.Report{FailOn: []report.Failure{"archived"}}, saved, second).Fails, false)
	}
}

// weeklyTables has a CSV for each word. A word lists its links as ANCHOR=VERDICT, or has just the
// verdict on the page. With a "!" after it, the run was interrupted.
func weeklyTables(weeks string) (tables []string) {
	cells := map[string]string{
		"ok": "ok,,", "dead": "broken,not-found,", "slow": "unverified,timeout,", "error": "unverified,server-error,",
		"wall": "unverified,bot-wall,", "limit": "unverified,rate-limited,", "skip": "skipped,offline,",
		"lost": "suspect,missing-anchor,", "past": "broken,line-out-of-range,", "drifted": "ok,,changed",
		"private": "suspect,private-repository,", "guessed": "suspect,guessed-redirect,",
	}
	for week := range strings.FieldsSeq(weeks) {
		table := "url,status,reason,drift\nhttps://b.org/,ok,,\n"
		week, wasInterrupted := strings.CutSuffix(week, "!")
		if wasInterrupted {
			table += "https://b.org/,unverified,interrupted,\n"
		}
		for link := range strings.SplitSeq(week, ",") {
			at := strings.IndexByte(link, '=')
			if link != "absent" {
				table += "https://a.org/p" + link[:max(at, 0)] + "," + cells[link[at+1:]] + "\n"
			}
		}
		tables = append(tables, table)
	}
	return tables
}

func TestDiffRemembers(t *testing.T) {
	for weeks, want := range map[string]string{
		"dead slow dead":     "",
		"dead skip dead":     "",
		"ok slow ok":         "",
		"ok slow dead":       "died p fails",
		"dead wall ok":       "revived p",
		"ok absent dead":     "died p fails",
		"dead absent dead":   "added p",
		"dead absent absent": "",
		"dead absent! dead":  "",
		"ok dead! dead":      "",

		"ok slow":                            "changed p",
		"ok slow error":                      "",
		"ok slow error slow":                 "died p fails",
		"slow slow slow":                     "died p fails",
		"ok slow slow slow slow":             "",
		"slow slow slow slow":                "",
		"ok slow slow slow dead":             "changed p",
		"ok slow slow slow ok":               "revived p",
		"slow slow slow wall slow slow slow": "",
		"dead slow slow slow":                "",
		"ok slow slow ok slow":               "changed p",
		"ok wall wall wall":                  "",
		"ok slow limit slow slow":            "",
		"ok slow slow! slow":                 "",
		"ok slow slow! slow slow":            "died p fails",

		"#a=ok,#b=ok #a=dead,#b=dead":                 "died p fails",
		"#a=ok,#b=ok #a=private,#b=private":           "died p",
		"#a=guessed,#b=guessed #a=ok,#b=ok":           "revived p",
		"#a=ok #b=dead":                               "died p fails",
		"#a=dead #a=dead,#b=dead":                     "",
		"#a=dead,#b=dead #a=ok,#b=lost":               "revived p changed p#b",
		"dead #a=ok,#b=past":                          "revived p added p#b fails",
		"#a=ok,#b=ok #a=past,#b=ok":                   "died p#a fails",
		"#a=past,#b=ok #a=past,#b=past":               "died p#b fails",
		"#a=past #a=dead":                             "died p fails",
		"#a=past,#b=ok #a=slow,#b=slow #a=past,#b=ok": "",
		"#a=ok #a=slow #b=slow #a=slow,#b=slow":       "died p fails",

		"#a=ok #a=drifted":            "",
		"#a=drifted #a=ok #a=drifted": "",
	} {
		if got := changesIn(t, diffOf(t, report.Report{}, weeklyTables(weeks)...)); got != want {
			t.Errorf("%s: got %q, want %q", weeks, got, want)
		}
	}
}

func TestDiffTakesAFileForOneTargetHoweverItIsSpelt(t *testing.T) {
	missing := verdict.For(verdict.MissingPath, "")
	// A week lists the links of site/b.md. Those with a "-" before them are dead.
	week := func(links string) (r report.Report) {
		for link := range strings.FieldsSeq(links) {
			f := local("site/b.md", link, fine)
			if address, isDead := strings.CutPrefix(link, "-"); isDead {
				f = local("site/b.md", address, missing)
			}
			f.Root = "site"
			r.Findings = append(r.Findings, f)
		}
		return r
	}
	for _, c := range []struct{ old, now, want string }{
		{"/a.md a.md", "-/a.md -a.md", "died site/a.md fails"},
		{"-/a.md /c.md", "-a.md /c.md", ""},
		{"-a.md", "/a.md#x", "revived site/a.md"},
		{"/a.md", "-/a.md", "died /a.md fails"},
		// The site's "/" is another folder, so the dead link must not hide the other's death.
		{"/a.md -a.md", "-/a.md -a.md", "died /a.md fails"},
	} {
		for _, format := range []report.Format{report.JSON, report.CSV} {
			diff := diffOf(t, report.Report{}, render(t, format, week(c.old)), render(t, report.JSON, week(c.now)))
			if got := changesIn(t, diff); got != c.want {
				t.Errorf("%+v in %s: got %q", c, format, got)
			}
		}
	}
	tables := diffOf(t, report.Report{}, "url,status\n/a.md,broken\n", "url,status\na.md,broken\n")
	assertEqual(t, changesIn(t, tables), "")
}

func TestDiffSaysWhereATargetIsCited(t *testing.T) {
	week := func(format report.Format, v verdict.Verdict) string {
		r := report.Report{Columns: report.AllColumns()}
		for line := range 7 {
			r.Findings = append(r.Findings, finding("@a.jsonl", line+1, "https://a.org/x", v))
		}
		r.Findings[0].Record = "77"
		return render(t, format, r)
	}
	const places = "@a.jsonl:1 (record 77), @a.jsonl:2, @a.jsonl:3, @a.jsonl:4, @a.jsonl:5, and 2 more"
	const summary = "Targets: 1 died, 0 revived, 0 changed, 0 added, 0 removed\n"
	for _, format := range []report.Format{report.JSON, report.CSV} {
		diff := diffOf(t, report.Report{}, week(format, fine), week(format, notFound))
		assertEqual(t, renderDiff(t, diff, report.Text),
			summary+"died https://a.org/x\n    was ok, now broken [not-found]; 7 links\n    at "+places+"\n")
		assertEqual(t, renderDiff(t, diff, report.Markdown), "<!-- linkvet report -->\n## Changes to links\n\n"+summary+
			"\n### Died\n\n- `https://a.org/x`\n  - `was ok, now broken [not-found]; 7 links`\n  - at `"+places+"`\n")
	}
}

func TestMarkdownDiffFitsInAnIssue(t *testing.T) {
	diff := diffOf(t, report.Report{}, "url,status\n", render(t, report.CSV, many(2000)))
	out := renderDiff(t, diff, report.Markdown)
	assertEqual(t, len(out) <= 65_536 && strings.HasSuffix(out, " more targets did not fit here.\n"), true)
}

func TestDiffSeesADeathAmongLinksThatAreMaskedAlike(t *testing.T) {
	table := func(statuses string) string {
		table := "url,status\n"
		for status := range strings.FieldsSeq(statuses) {
			table += "https://a.org/?key=***," + status + "\n"
		}
		return table
	}
	for now, fails := range map[string]bool{
		"broken ok": false, "ok ok broken": false, "broken broken": true, "ok broken": true, "ok broken broken": true,
	} {
		assertEqual(t, diffOf(t, report.Report{}, table("broken ok"), table(now)).Fails, fails)
	}
	both := table("broken broken")
	assertEqual(t, diffOf(t, report.Report{}, table("broken suspect"), both).Fails, true)
	assertEqual(t, diffOf(t, report.Report{}, both, table("broken unverified"), both).Fails, false)
}

func TestDiffReadsAReportThatWasSavedAgain(t *testing.T) {
	const before = "url,status,reason\nhttps://a.org/x,ok,\nhttps://a.org/café,broken,not-found\nhttps://a.org/y,ok,\n"
	after := strings.Replace(before, "x,ok,", "x,broken,gone", 1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(after, ",", "\t"))
	must(t, err)
	for name, saved := range map[string]string{
		"CR":           strings.ReplaceAll(after, "\n", "\r"),
		"CRLF":         strings.ReplaceAll(after, "\n", "\r\n"),
		"semicolons":   "sep=;\n" + strings.ReplaceAll(after, ",", ";"),
		"Unicode text": utf16,
		"a title":      "Links of week 3,,\n\n" + after,
		"cleared row":  after + ",,\n",
		"capitals":     strings.Replace(after, "url,status,reason", "URL,Status,Reason", 1),
		"short row":    strings.TrimSuffix(after, ",\n"),
	} {
		if got := changesIn(t, diffOf(t, report.Report{}, before, saved)); got != "died x fails" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestACSVShowsThatItsRunCannotBeTrusted(t *testing.T) {
	for _, c := range []struct {
		host, reason     string
		unverified, fine int
		want             string
	}{
		{"a.org", "no-network", 3, 0, "it left 3 of 3 remote targets unverified"},
		{"a.org", "no-network", 3, 100, ""},
		{"github.com", "rate-limited", 30, 100, "it left 30 of 130 remote targets unverified"},
		{"github.com", "bot-wall", 30, 100, "it left 30 of 130 remote targets unverified"},
		{"gist.github.com", "rate-limited", 30, 100, "it left 30 of 130 remote targets unverified"},
		{"a.org", "too-large", 30, 10, ""},
		{"a.org", "timeout", 30, 100, ""},
		{"a.org", "timeout", 30, 10, "it left 30 of 40 remote targets unverified"},
		{"a.org", "interrupted", 1, 100, "interrupted"},
	} {
		var table strings.Builder
		table.WriteString("url,status,reason\n")
		for i := range c.unverified {
			fmt.Fprintf(&table, "https://%s/acme/%d,unverified,%s\n", c.host, i, c.reason)
		}
		for i := range c.fine {
			fmt.Fprintf(&table, "https://b.org/%d,ok,\n", i)
		}
		problems, err := new(report.History).Add(strings.NewReader(table.String()))
		must(t, err)
		assertEqual(t, strings.Join(problems, ""), c.want)
	}
}

func TestACSVShowsThatOnlyGitHubCouldBeReached(t *testing.T) {
	var table strings.Builder
	table.WriteString("url,status,reason\n")
	for i := range 5 {
		fmt.Fprintf(&table, "https://site%d.org/,unverified,timeout\nhttps://github.com/acme/%[1]d,ok,\n", i)
	}
	problems, err := new(report.History).Add(strings.NewReader(table.String()))
	must(t, err)
	assertEqual(t, strings.Join(problems, ""), "it left 5 of 10 remote targets unverified")
}

func TestDiffRefusesWhatIsNoReport(t *testing.T) {
	for content, want := range map[string]string{
		"": "columns url and status", "url,title\n": "columns url and status", "url;status\na;dead\n": "line 2",
		"url,status\nx.md,ok\nx.md,broken\n":                       "line 3: x.md means several files",
		"url,status\nhttps://a.org/caf\xe9,ok\n":                   "line 2: the text is not UTF-8",
		`{"format": "linkvet-report", "version": 1, "findings": [`: "damaged",
	} {
		_, err := new(report.History).Add(strings.NewReader(content))
		assertError(t, err, want)
	}
}
