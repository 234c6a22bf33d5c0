package data_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestMain(m *testing.M) { extracttest.Main(m) }

var issueFields = extract.Options{
	TextFields: []string{"body"}, IDFields: []string{"id"}, RepoFields: []string{"repo"}, DateFields: []string{"at"},
}

// rows gives each link as its record, field, address and day.
func rows(links []extract.Link) (all []string) {
	for _, link := range links {
		row := fmt.Sprintf("%s %s %s", link.Record, link.Field, strings.TrimPrefix(link.URL, "https://github.com/"))
		if !link.Date.IsZero() {
			row += link.Date.Format(" 2006-01-02")
		}
		all = append(all, row)
	}
	return all
}

var issueRows = []string{
	"x body a/b/issues/1 2020-01-02", "x body https://a.org/x 2020-01-02", "7 body c/d/issues/2", "3 body ",
}

func TestEveryFormatGivesTheSameRecords(t *testing.T) {
	records := []string{
		`{"body": "See #1 \"now\"\nhttps://a.org/x", "id": "x", "repo": "a/b", "at": "2020-01-02", "other": "#9"}`,
		`{"id": 7, "repo": "https://api.github.com/repos/c/d/issues/5", "body": "See #2", "at": null}`,
		`{"body": "See #3", "repo": "none"}`,
	}
	const table = "body,id,repo,at,other\n\"See #1 \"\"now\"\"\nhttps://a.org/x\",x,a/b,2020-01-02,#9\n" +
		"\nSee #2,7,github.com/c/d,,\nSee #3,,none\n"
	for name, source := range map[string]string{
		"a.jsonl":         strings.Join(records, "\n\n"),
		"lines.json":      strings.Join(records, "\n"),
		"array.json":      "[\n" + strings.Join(records, ",\n") + "\n]",
		"pages.json":      "[" + records[0] + "][" + records[1] + "," + records[2] + "]",
		"pretty.json":     strings.ReplaceAll(strings.Join(records, "\n"), `, "`, ",\n\""),
		"a.csv":           table,
		"titled.csv":      "Exported issues\n,,,\n" + table,
		"pretty.jsonl":    "[\n" + strings.Join(records, ",\n") + "\n]",
		"mac.csv":         strings.Replace(strings.ReplaceAll(table, "\n", "\r"), "\rhttps", "\nhttps", 1),
		"titled-mac.csv":  "Exported issues\r" + strings.ReplaceAll(table, "\n", "\r"),
		"german.csv":      strings.ReplaceAll(table, ",", ";"),
		"a.tsv":           strings.ReplaceAll(table, ",", "\t"),
		"escaped.tsv":     "body\tid\trepo\tat\n\"See\" #1\\nhttps://a.org/x\tx\ta/b\t2020-01-02\nSee #2\t7\tc/d\nSee #3\n",
		"a.jsonl.gz":      extracttest.Gzip(records[0]+"\n") + extracttest.Gzip(records[1]+"\n"+records[2]),
		"a.csv.zst":       extracttest.Zstd(table),
		"unpacked.csv.gz": table,
	} {
		t.Run(name, func(t *testing.T) {
			extracttest.Equal(t, rows(extracttest.Read(t, name, source, issueFields)), issueRows)
		})
	}
}

var threadFields = extract.Options{
	TextFields: []string{"title", "comments.body"}, IDFields: []string{"comments.id"},
	RepoFields: []string{"meta.repo"}, DateFields: []string{"comments.at"},
}

var threadRows = []string{
	"1 title a/b/issues/1", "c1 comments.body a/b/issues/2 2020-01-02",
	"1 comments.body a/b/issues/3", "c3 comments.body a/b/issues/4",
}

func TestFactsHoldForTheirOwnElement(t *testing.T) {
	const thread = `{"title": "See #1", "comments": [{"body": "See #2", "id": "c1", "at": "2020-01-02"}, ` +
		`{"body": "See #3"}, {"id": "c3", "body": "See #4"}], "meta": {"repo": "a/b"}}`
	for _, name := range []string{"a.json", "a.jsonl"} {
		extracttest.Equal(t, rows(extracttest.Read(t, name, thread, threadFields)), threadRows)
	}
}

func TestNamingAnObjectReadsAllOfIt(t *testing.T) {
	links := extracttest.Read(t, "a.json", `{"a": {"b": ["https://a.org/x"]}, "ab": "https://a.org/y"}`,
		extract.Options{TextFields: []string{"a"}})
	extracttest.Equal(t, rows(links), []string{"1 a.b https://a.org/x"})
}

func TestTableWithoutAHeader(t *testing.T) {
	const table = "https://a.org/x,https://a.org/y\n1,https://a.org/z\n"
	extracttest.Equal(t, rows(extracttest.Read(t, "a.csv", table, extract.Options{TextFields: []string{"column2"}})),
		[]string{"1 column2 https://a.org/y", "2 column2 https://a.org/z"})
}

func TestRepositoryOfARecord(t *testing.T) {
	opts := extract.Options{
		RepoFields: []string{"repo"}, TextFields: []string{"body"}, Repos: []extract.RepoRule{{Repo: "fall/back"}},
	}
	for value, want := range map[string]string{
		"a/b/": "a/b", "a/b.git": "a/b", "https://github.com/a/b/pull/1#top": "a/b", "api.github.com/repos/a/b": "a/b",
		"git@github.com:a/b.git": "a/b", "git://github.com/a/b.git": "a/b", "git+https://github.com/a/b": "a/b",
		"": "fall/back", "b": "fall/back", "github.com/a": "fall/back", "https://gitlab.com/a/b": "fall/back",
	} {
		links := extracttest.Read(t, "a.jsonl", fmt.Sprintf(`{"body": "See #1 and e/f#2", "repo": %q}`, value), opts)
		extracttest.Equal(t, rows(links), []string{"1 body " + want + "/issues/1", "1 body e/f/issues/2"})
	}
}

func TestDates(t *testing.T) {
	const noon, midnight = "2020-03-04T12:00:00Z", "2020-03-04T00:00:00Z"
	for want, forms := range map[string][]string{
		noon: {
			`"2020-03-04T12:00:00Z"`, `"2020-03-04T14:00:00.000+02:00"`, `"2020-03-04 12:00:00"`, `"2020-03-04 12:00:00 UTC"`,
			`"2020-03-04 12:00:00+00"`, `"2020-03-04T12:00"`, `"2020/03/04 04:00:00 -0800"`, `"2020-03-04 12:00:00 +0000 UTC"`,
			`"Wed Mar 4 13:00:00 2020 +0100"`, `"Wed, 04 Mar 2020 12:00:00 GMT"`, `"Wed Mar 04 12:00:00 +0000 2020"`,
			`1583323200`, `"1583323200"`, `1583323200.0`, `1583323200000`, `1583323200000000`, `1.5833232e18`,
		},
		midnight: {
			`"2020-03-04"`, `"2020/3/4"`, `20200304`, `"4 Mar 2020"`, `"04.03.2020"`, `"March 4, 2020"`, `"4-Mar-20"`,
		},
		"2021-03-14T00:00:00Z": {`"14/03/2021"`, `"3/14/2021"`},
		"0001-01-01T00:00:00Z": {`"03/04/2020"`, `"yesterday"`, `2020`, `"2020-13-01"`, `""`, `null`},
	} {
		for _, form := range forms {
			link := extracttest.Read(t, "a.jsonl", `{"a": "https://a.org/x", "at": `+form+`}`,
				extract.Options{DateFields: []string{"at"}})[0]
			if got := link.Date.Format(time.RFC3339); got != want {
				t.Errorf("%s is read as %s", form, got)
			}
		}
	}
}

func TestEachKindOfTroubleIsToldOnce(t *testing.T) {
	const malformed = "{\"body\": \"\"}\n{\"body\": ]\n{\n{\"body\": \"See #1\"}"
	for name, c := range map[string]struct{ source, want string }{
		"a.jsonl": {
			malformed,
			`a.jsonl: line 2 is read as text, as it is not JSON: unexpected "]", expected a value (and 1 more like it)`,
		},
		"a.json": {malformed, "a.json: line 2 is read as text"},
		"a.csv":  {"body,at\nSee #1,1/2/2020\n", `a.csv: the date "1/2/2020" of record 1 is not used`},
		"b.csv":  {"body,at\nSee #1,,\nOh,,no\n", "b.csv: the row on line 3 has more cells than the header"},
	} {
		var warnings []string
		opts := extract.Options{
			TextFields: []string{"body"}, Warn: func(message string) { warnings = append(warnings, message) },
		}
		if strings.HasSuffix(name, ".csv") {
			opts.DateFields = []string{"at"}
		}
		if links := extracttest.Read(t, name, c.source, opts); len(links) != 1 ||
			len(warnings) != 1 || !strings.HasPrefix(warnings[0], c.want) {
			t.Errorf("%s: %d links, and the warnings %q", name, len(links), warnings)
		}
	}
}

func TestFieldThatNoRecordHas(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"a.jsonl": `{"body": null, "user": {"login": "x"}, "labels": []}`, "b.csv": "title\n", "c.md": "text",
	})
	for _, c := range []struct {
		input string
		opts  extract.Options
		want  string
	}{
		{".", extract.Options{TextFields: []string{"body", "title", "labels", "user"}}, ""},
		{
			".", extract.Options{TextFields: []string{"bdoy"}},
			`no record has the field "bdoy": the fields are "body", "labels", "title", "user.login"`,
		},
		{
			"a.jsonl", extract.Options{IDFields: []string{"user"}},
			`no record has the field "user": the fields are "body", "labels", "user.login"`,
		},
		{
			"c.md", extract.Options{RepoFields: []string{"repo"}},
			`no record has the field "repo": the inputs are empty, or were not read as JSON, CSV, TSV or Parquet`,
		},
	} {
		_, errs := extracttest.Collect(extract.Files(t.Context(), []string{c.input}, c.opts))
		got := ""
		if err := errors.Join(errs...); err != nil {
			got = err.Error()
		}
		extracttest.Equal(t, got, c.want)
	}
}

// repeating yields its text for ever.
type repeating struct {
	text   string
	offset int
}

func (r *repeating) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.offset:])
	r.offset = (r.offset + n) % len(r.text)
	return n, nil
}

func TestArraysAndObjectsAreStreamed(t *testing.T) {
	const record = `{"body": "See #1", "repo": "a/b"},`
	for opening, opts := range map[string]extract.Options{
		`[`:                        {RepoFields: []string{"repo"}},
		`{"items": [`:              {RepoFields: []string{"items.repo"}},
		`{"of": "a/b", "items": [`: {RepoFields: []string{"of"}},
		`{"a": {"b": [`:            {Repos: []extract.RepoRule{{Repo: "a/b"}}},
	} {
		endless := io.MultiReader(strings.NewReader(opening), io.LimitReader(&repeating{text: record}, 2<<20),
			iotest.ErrReader(errors.New("read too far")))
		counted := &counter{Reader: endless}
		for link, err := range extract.Read(counted, "a.json", opts) {
			if err != nil || link.URL != "https://github.com/a/b/issues/1" || counted.bytes > 1<<20 {
				t.Errorf("%s: the first result is %q, %v, after %d bytes", opening, link.URL, err, counted.bytes)
			}
			break
		}
	}
}

// Sorted keys put a thread's comments before its repository.
func TestLongThreadWaitsForItsRepository(t *testing.T) {
	const comments = 2500
	comment := `{"body": "See #1. ` + strings.Repeat("word ", 400) + `"},`
	dump := `{"repo": "a/outer", "threads": [{"comments": [` + strings.Repeat(comment, comments) + `{}], "repo": "a/inner"}]}`
	links, errs := extracttest.Collect(extract.Read(strings.NewReader(dump), "a.json", extract.Options{}))
	if len(links) != comments || len(errs) > 0 {
		t.Fatalf("%d links, and %v", len(links), errs)
	}
	for i, link := range links {
		if link.URL != "https://github.com/a/inner/issues/1" {
			t.Fatalf("link %d leads to %s", i, link.URL)
		}
	}
}

type counter struct {
	io.Reader
	bytes int
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += n
	return n, err
}

func TestOneValueOverTheLimit(t *testing.T) {
	for _, name := range []string{"a.json", "a.jsonl", "a.csv"} {
		source := io.MultiReader(strings.NewReader("\"https://a.org/x\"\n\""), &repeating{text: strings.Repeat("a", 1<<16)})
		links, errs := extracttest.Collect(extract.Read(source, name, extract.Options{}))
		if err := errors.Join(errs...); len(links) != 1 || !errors.Is(err, extract.ErrTooLarge) ||
			!strings.Contains(err.Error(), "line 2") {
			t.Errorf("%s: %d links, and %v", name, len(links), err)
		}
	}
}

// The padding moves the records across the edge of the reader's window.
func TestAValueReadsAlikeInEveryContainer(t *testing.T) {
	opts := extract.Options{TextFields: []string{"b"}, Repos: extracttest.WithRepo.Repos}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ToValidUTF8(extracttest.Scraps.Draw(t, "text"), "?")
		padding := strings.Repeat("é", rapid.IntRange(4000, 4100).Draw(t, "padding"))
		object, err := json.Marshal(map[string]string{"a": padding, "b": text})
		if err != nil {
			t.Fatal(err)
		}
		read := func(name, source string) string {
			links, errs := extracttest.Collect(extract.Read(strings.NewReader(source), name, opts))
			if problem := extracttest.CheckRanges(source, links); problem != "" || len(errs) > 0 {
				t.Fatalf("%s: %s %v", name, problem, errs)
			}
			return strings.Join(rows(links), "\n")
		}
		want, cell := read("a.jsonl", string(object)), `"`+strings.ReplaceAll(text, `"`, `""`)+`"`
		for _, c := range [][2]string{
			{"a.json", "[" + string(object) + "]"}, {"a.csv", "a,b\n" + padding + "," + cell},
			{"a.tsv", "a\tb\n" + padding + "\t" + cell},
		} {
			if got := read(c[0], c[1]); got != want {
				t.Fatalf("%s gives\n%s\nand JSON Lines\n%s", c[0], got, want)
			}
		}
	})
}

func TestWhatIsMalformedMatchesTheStandardLibrary(t *testing.T) {
	tokens := rapid.SampledFrom([]string{
		"{", "}", "[", "]", ",", ":", `"a"`, `"a":`, `"`, "1", "-1.5e3", "1.", "null", "x", " ",
	})
	rapid.Check(t, func(t *rapid.T) {
		source := `{"a":` + strings.Join(rapid.SliceOfN(tokens, 1, 6).Draw(t, "tokens"), " ") + "}"
		isMalformed := false
		extracttest.Collect(extract.Read(strings.NewReader(source), "a.jsonl",
			extract.Options{Warn: func(string) { isMalformed = true }}))
		if isMalformed == json.Valid([]byte(source)) {
			t.Fatalf("%s is taken for malformed: %t", source, isMalformed)
		}
	})
}
