package report_test

import (
	"encoding/csv"
	"encoding/xml"
	"flag"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	// HTML has the browser test, and SARIF its schema.
	for _, format := range []report.Format{
		report.Text, report.CSV, report.JSON, report.Markdown, report.JUnit, report.GitHub,
	} {
		name, got := "testdata/golden/"+string(format)+".golden", render(t, format, sample())
		if *update {
			writeFile(t, name, got)
		}
		assertEqual(t, got, readFile(t, name))
	}
}

const hostileText = "=1+1 \x1b[2J\u202e ##[error]x\n" +
	"::error::x\r\u00a0 ::error::x ``@team [a](javascript:x) </script><img src=x onerror=alert(1)> {0} ]]> \xff"

func hostile() report.Report {
	v := verdict.For(verdict.NotFound, hostileText)
	v.Title, v.Suggestion, v.ResolvedURL = hostileText, "https://me:hunter2@a.org/new", "https://me:hunter2@a.org/new"
	return report.Report{Problems: []string{hostileText}, Verbose: true, Findings: []check.Finding{
		finding("::error::a,b.md", 1, "https://me:hunter2@a.org/", v),
		finding(hostileText, 1, "javascript:alert(1)//"+hostileText, v),
	}}
}

func TestNoFormatShowsAPasswordOrAControlCharacter(t *testing.T) {
	for _, format := range formats {
		out := render(t, format, hostile())
		if strings.Contains(out, "hunter2") || strings.Contains(out, "\x1b") || strings.Contains(out, "\xff") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestLogsGetNoWorkflowCommandButOurs(t *testing.T) {
	for format, own := range map[report.Format]int{
		report.HTML: 0, report.Text: 0, report.CSV: 0, report.JSON: 0, report.Markdown: 0,
		report.SARIF: 0, report.JUnit: 0, report.GitHub: 3,
	} {
		commands := 0
		for line := range strings.FieldsFuncSeq(render(t, format, hostile()),
			func(r rune) bool { return r == '\n' || r == '\r' }) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				commands++
			}
		}
		assertEqual(t, commands, own)
	}
	const escaped = `::error file=\%3A%3Aerror%3A%3Aa%2Cb.md,line=1,`
	if out := render(t, report.GitHub, hostile()); !strings.HasPrefix(out, escaped) {
		t.Errorf("the file's name is not escaped:\n%s", out)
	}
}

func TestCSVGuardsFormulas(t *testing.T) {
	for _, title := range []string{"=A1", "+1", "-1", "@A1", "\tx", "\rx"} {
		r := report.Report{
			Findings: []check.Finding{finding("a.md", 1, "https://a.org/", verdict.Verdict{Status: verdict.OK, Title: title})},
		}
		rows, err := csv.NewReader(strings.NewReader(render(t, report.CSV, r))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		const titleColumn = 12
		assertEqual(t, rows[1][titleColumn], "'"+title)
	}
}

func TestMarkdownKeepsForeignTextInCodeSpans(t *testing.T) {
	source := []byte(render(t, report.Markdown, hostile()))
	var prose strings.Builder
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Link, *ast.RawHTML:
			t.Errorf("the report has a %s", n.Kind())
		case *ast.Text:
			prose.WriteString(n.Value.Value(source))
		}
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			visit(child)
		}
	}
	visit(parser.New().Parse(source))
	if !strings.Contains(prose.String(), "2 broken") || strings.Contains(prose.String(), "@") {
		t.Errorf("the prose is %q", prose.String())
	}
}

func TestMarkdownFitsItsLimit(t *testing.T) {
	out := renderWith(t, report.Markdown, many(1000), func(w *report.Writer) { w.MaxBytes = 5000 })
	if len(out) > 5000 || !strings.HasSuffix(out, "more findings did not fit here.\n") {
		t.Errorf("%d bytes:\n%s", len(out), out)
	}
}

func TestJUnitIsWellFormed(t *testing.T) {
	var suites struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
	}
	if err := xml.Unmarshal([]byte(render(t, report.JUnit, hostile())), &suites); err != nil ||
		suites.Failures != 2 || suites.Errors != 1 {
		t.Errorf("got %+v, %v", suites, err)
	}
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("testdata/sarif-schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for results, r := range map[int]report.Report{0: {}, 2: hostile(), 7: sample()} {
		out := render(t, report.SARIF, r)
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(log); err != nil {
			t.Error(err)
		}
		// Code scanning needs these too, though the schema does not.
		for _, member := range []string{`"partialFingerprints"`, `"endColumn"`, `"uri"`} {
			assertEqual(t, strings.Count(out, member), results)
		}
		// upload-sarif warns of every such hash that is not its own.
		assertEqual(t, strings.Contains(out, "primaryLocationLineHash"), false)
	}
}

func TestSARIFKeepsToTheLimitOnResults(t *testing.T) {
	out := render(t, report.SARIF, many(25_001))
	assertEqual(t, strings.Count(out, `"ruleId"`), 25_000)
	assertEqual(t, strings.Contains(out, "1 finding did not fit"), true)
}

func TestColourOnlyOnRequest(t *testing.T) {
	out := renderWith(t, report.Text, sample(), func(w *report.Writer) { w.Color = true })
	assertEqual(t, strings.Contains(out, "\x1b[1;31mbroken\x1b[0m"), true)
}

func TestWhatFails(t *testing.T) {
	r := sample()
	dead := &r.Findings[1]
	assertEqual(t, r.Fails(dead), true)
	r.FailOn = []report.Failure{"archived"}
	assertEqual(t, r.Fails(dead), false)
	r.FailOn, dead.Known = nil, true
	assertEqual(t, r.Fails(dead), false)
}

func TestLinkLists(t *testing.T) {
	for format, want := range map[report.Format]string{
		report.Text: "a.md:1:3: [web] https://a.org/\n",
		report.CSV:  "file,line,column,text,kind,url\na.md,1,3,https://a.org/,web,https://a.org/\n",
		report.JSON: "{\n  \"format\": \"linkvet-links\",\n  \"version\": 1,\n  \"links\": [\n" +
			`    {"file":"a.md","line":1,"column":3,"text":"https://a.org/","kind":"web","url":"https://a.org/"}` + "\n  ]\n}\n",
	} {
		var out strings.Builder
		list, err := report.NewLinkWriter(&out, format, new(report.Report))
		must(t, err)
		must(t, list.Write(new(finding("a.md", 1, "https://a.org/", verdict.Verdict{}))))
		must(t, list.Close())
		assertEqual(t, out.String(), want)
	}
	_, err := report.NewLinkWriter(io.Discard, report.SARIF, new(report.Report))
	assertError(t, err, "use text, csv or json")
}

func BenchmarkWrite(b *testing.B) {
	r := many(50_000)
	for _, format := range formats {
		b.Run(string(format), func(b *testing.B) {
			for b.Loop() {
				if err := report.Write(io.Discard, format, r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestDriftShowsInEveryFormat(t *testing.T) {
	drifted := verdict.Verdict{Status: verdict.OK, Drift: verdict.Shifted, Detail: "the lines are now elsewhere"}
	r := report.Report{Findings: []check.Finding{finding("a.md", 1, "https://github.com/o/r/blob/1a2b3c4/a#L1", drifted)}}
	for _, format := range formats {
		var out strings.Builder
		if err := report.Write(&out, format, r); err != nil || !strings.Contains(out.String(), drifted.Detail) {
			t.Errorf("%s lacks the drift; the error is %v", format, err)
		}
	}
}

func TestEveryFormatIsKnownAsLinkvetsOwn(t *testing.T) {
	grouped, wide := sample(), sample()
	grouped.GroupBy = report.ByHost
	wide.Columns = report.AllColumns()
	wide.PassedOver = report.PassedOver{Files: 2, Causes: "source code (2 .go)"}
	for _, r := range []report.Report{{}, sample(), many(1000), grouped, wide} {
		for _, format := range formats {
			if out := render(t, format, r); stored.RoleOf([]byte(out), extract.ReadTable) != stored.ReportRole {
				t.Errorf("%s is not known as a report:\n%.400s", format, out)
			}
		}
	}
}

func TestCitationsAreTheLinksThatCiteLines(t *testing.T) {
	const file = "https://github.com/o/r/blob/main/a.go"
	lacksDate := verdict.Verdict{Status: verdict.Broken, Uncompared: verdict.LacksDate}
	pinned := verdict.Verdict{Status: verdict.OK, Suggestion: "https://github.com/o/r/blob/0123abc/a.go#L2"}
	var citations report.Citations
	for address, v := range map[string]verdict.Verdict{
		file + "#L1": lacksDate,
		file + "#L2": pinned,
		file:         lacksDate,
		"https://raw.githubusercontent.com/o/r/main/a.go#L1": lacksDate,
	} {
		citations.Add(new(finding("a.md", 1, address, v)))
	}
	want := "1 of 2 citations could not be compared, since " + verdict.LacksDate.Cause()
	if notes := citations.Notes(); !slices.Equal(notes, []string{want}) {
		t.Errorf("got %q, want %q", notes, want)
	}
}

func TestEveryFormatSaysWhyCitationsWereNotCompared(t *testing.T) {
	const cited = "https://github.com/o/r/blob/main/a.go#L"
	lacksToken := verdict.Verdict{Status: verdict.OK, Uncompared: verdict.LacksToken}
	saved := render(t, report.JSON, report.Report{Findings: []check.Finding{
		finding("a.md", 1, cited+"1", lacksToken), finding("a.md", 2, cited+"2", lacksToken),
		finding("a.md", 3, cited+"3", verdict.Verdict{Status: verdict.OK, Drift: verdict.Current}),
	}})
	r, err := read(saved)
	must(t, err)
	for _, format := range formats {
		want := "2 of 3 citations could not be compared, since there is no GitHub token"
		if format == report.CSV {
			want = "the cited lines were not compared, since there is no GitHub token"
		}
		out := render(t, format, r)
		if !strings.Contains(out, want) || stored.RoleOf([]byte(out), extract.ReadTable) != stored.ReportRole {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestOptionalVerdictColumns(t *testing.T) {
	v := verdict.Verdict{Status: verdict.OK, PushedAt: "2019-04-01", DriftURL: shiftedToURL}
	r := report.Report{
		Findings: []check.Finding{finding("a.md", 1, shiftedURL, v)}, Columns: []report.Column{"pushed_at", "drift_url"},
	}
	assertEqual(t, render(t, report.CSV, r), "pushed_at,drift_url\n2019-04-01,"+shiftedToURL+"\n")
	_, err := report.NewLinkWriter(io.Discard, report.CSV, &r)
	assertError(t, err, `no column "pushed_at"`)
}
