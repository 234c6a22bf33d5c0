package data_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestGitHubsRecordsNeedNoFieldsNamed(t *testing.T) {
	for _, name := range []string{"rest.jsonl", "events.jsonl", "gh.json", "table.csv"} {
		var notes, got []string
		opts := extract.Options{Note: func(note string) { notes = append(notes, note) }}
		links, errs := extracttest.Collect(extract.Files(t.Context(), []string{"testdata/" + name}, opts))
		for _, link := range links {
			got = append(got, link.Record+" "+link.URL+link.Date.Format(" 01-02"))
		}
		extracttest.Equal(t, got, []string{
			"11 https://github.com/a/b/issues/3 01-02", "11 https://a.org/x 01-02", "12 https://github.com/a/b/issues/7 01-03",
		})
		if len(errs) > 0 || len(notes) != 1 || !strings.Contains(notes[0], "body, ") {
			t.Errorf("%s: the errors are %v, and the notes %q", name, errs, notes)
		}
	}
}

func readFile(t *testing.T, name string, opts extract.Options) []extract.Link {
	t.Helper()
	links, errs := extracttest.Collect(extract.Files(t.Context(), []string{name}, opts))
	extracttest.Equal(t, len(errs), 0)
	return links
}

func TestNamedFieldsAndRepositoriesWinOverGitHubs(t *testing.T) {
	const name = "testdata/rest.jsonl"
	opts := extract.Options{TextFields: []string{"milestone"}, Repos: []extract.RepoRule{{Repo: "c/d"}}}
	extracttest.Equal(t, rows(readFile(t, name, opts)), []string{"11 milestone.title c/d/issues/9 2020-01-02"})
	extracttest.Equal(t, len(readFile(t, name, extract.Options{TextFields: []string{"*"}})), 7)
}

func TestKeptFields(t *testing.T) {
	links := readFile(t, "testdata/rest.jsonl", extract.Options{KeepFields: []string{"user.login", "labels.name"}})
	extracttest.Equal(t, links[0].Kept, map[string]string{"user.login": "someone", "labels.name": "bug, easy"})
	extracttest.Equal(t, links[2].Kept, nil)
}

func TestFolderYieldsOnlyTheJSONThatIsGitHubs(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"1.json": `{"url": "https://api.github.com/repos/a/b/issues/1", "body": "See #1"}`, "1-comments.json": "[]\n",
		"package.json": `{"repository": "a/b", "url": "https://github.com/a/b", "message": "See #1"}`,
	})
	var skipped []string
	opts := extract.Options{OnSkip: func(name string, _ extract.SkipReason) { skipped = append(skipped, name) }}
	extracttest.Equal(t, extracttest.FilesWithLinks(t, opts, "."), []string{"1.json"})
	extracttest.Equal(t, skipped, []string{"package.json"})
}

func TestGitHubsBodyIsMarkdown(t *testing.T) {
	const record = `{"url": "https://github.com/a/b/pull/1", "body": ` +
		`"[a](x.md) <!-- #2 https://a.org/c -->\n\n    #3 https://a.org/d"}`
	links := extracttest.Read(t, "a.jsonl", record, extract.Options{})
	extracttest.Equal(t, rows(links), []string{"1 body https://a.org/c", "1 body https://a.org/d"})
	extracttest.Equal(t, []extract.Place{links[0].Place, links[1].Place},
		[]extract.Place{extract.InComment, extract.InCode})
}

func TestOtherRecordsGiveTheirRepository(t *testing.T) {
	for table, want := range map[string][]string{
		"sep=;\nrepo;text\na/b;See #1\n":                   {"1 text a/b/issues/1"},
		"Our threads,\nrepo,text\na/b,See #1\n":            {"1 text a/b/issues/1"},
		"text\nWell, no\nSee a/b#1\n":                      {"2 text a/b/issues/1"},
		"Repo,Text\na/b,See #1\n":                          {"1 Text a/b/issues/1"},
		"url,text\nhttps://github.com/a/b/pull/2,See #1\n": {"1 url a/b/pull/2", "1 text a/b/issues/1"},
		"url,text\nhttps://github.com/a/b,See #1\n":        {"1 url a/b", "1 text "},
		"title,url\nA,https://github.com/a/b/pull/2\n":     {"1 url a/b/pull/2"},
	} {
		extracttest.Equal(t, rows(extracttest.Read(t, "a.csv", table, extract.Options{})), want)
	}
}

func TestNamesMatchInAnyCaseUnlessThatIsAmbiguous(t *testing.T) {
	opts := extract.Options{TextFields: []string{"body"}}
	extracttest.Equal(t, rows(extracttest.Read(t, "a.tsv", "ID,Body\n1,See a/b#1\n", opts)),
		[]string{"1 Body a/b/issues/1"})
	extracttest.Equal(t, rows(extracttest.Read(t, "a.jsonl", `{"Body": "a/b#1", "body": "a/b#2"}`, opts)),
		[]string{"1 body a/b/issues/2"})
	_, errs := extracttest.Collect(extract.Read(strings.NewReader("Body,BODY\na,b\n"), "a.csv", opts))
	extracttest.Equal(t, len(errs), 1)
}

func TestValueIsReadByItsMarkup(t *testing.T) {
	for value, want := range map[string]string{
		`<p><a href="https://a.org/?a=1&amp;b=2">x</a></p>`:                   "https://a.org/?a=1&b=2",
		`see <a href="https:&#x2F;&#x2F;a.org&#x2F;x">https://a.o...</a> now`: "https://a.org/x",
		"<p>Undo:</p><pre><code>git reset 1a2b3c4</code></pre>":               "",
		"[it](https://a.org/?q=**b**) <!-- 1a2b3c4 -->":                       "https://a.org/?q=**b**",
		"[it](www.a.org) and [https://a.org/x](url)":                          "https://www.a.org https://a.org/x",
		"<https://a.org/x?a&amp;b|https://a.org/…>":                           "https://a.org/x?a&b",
		"{quote}[https://a.org/o|https://a.org/x] https://a.org/y{quote}":     "https://a.org/x https://a.org/y",
	} {
		var got []string
		for _, link := range extracttest.Read(t, "a.jsonl", fmt.Sprintf(`{"text": %q}`, value), extract.Options{}) {
			got = append(got, cmp.Or(link.URL, link.Text))
		}
		extracttest.Equal(t, strings.Join(got, " "), want)
	}
}

func TestCommentsThatAScraperAddedAreRead(t *testing.T) {
	for field, rest := range map[string]string{
		"comments":           `"comments": ["See #2"]`,
		"comments.text":      `"comments": [{"avatar": "https://a.org/me.png", "text": "See #2"}]`,
		"comments_data.body": `"comments_url": "https://a.org/c", "comments_data": [{"body": "See #2"}]`,
	} {
		record := `{"url": "https://github.com/a/b/issues/1", "body": "", ` + rest + `}`
		extracttest.Equal(t, rows(extracttest.Read(t, "a.jsonl", record, extract.Options{})),
			[]string{"1 " + field + " a/b/issues/2"})
	}
}

func TestEventWhosePayloadIsAStringIsReadWhole(t *testing.T) {
	const event = `{"type": "IssuesEvent", "repo": {"url": "https://api.github.com/repos/a/b"}, ` +
		`"payload": "{\"issue\": {\"body\": \"See https://a.org/x\"}}"}`
	got := rows(extracttest.Read(t, "a.jsonl", event, extract.Options{}))
	extracttest.Equal(t, slices.Contains(got, "1 payload https://a.org/x"), true)
}
