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
		got = slices.DeleteFunc(got, func(row string) bool { return strings.Contains(row, "issues/9") }) // Only one has a milestone.
		extracttest.Equal(t, got, []string{
			"11 https://github.com/a/b/issues/3 01-02", "11 https://a.org/x 01-02", "12 https://github.com/a/b/issues/7 01-03",
		})
		if len(errs) > 0 || len(notes) != 1 || !strings.Contains(notes[0], "url") {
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
	extracttest.Equal(t, links[3].Kept, nil)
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
		"sep=;\nrepo;text\na/b;See #1\n":                      {"1 text a/b/issues/1"},
		"Our threads,\nrepo,text\na/b,See #1\n":               {"1 text a/b/issues/1"},
		"# From: x\n# By: y\nid,repo,text\n7,a/b,See #1\n":    {"7 text a/b/issues/1"},
		"A,,\nBy,y,\n\nid,n,x,repo,text\n7,,,a/b,#1\n8,,,,\n": {"7 text a/b/issues/1"},
		"text\nWell, no\nSee a/b#1\n":                         {"2 text a/b/issues/1"},
		"Repo,Text\na/b,See #1\n":                             {"1 Text a/b/issues/1"},
		"url,text\nhttps://github.com/a/b/pull/2,See #1\n":    {"1 url a/b/pull/2", "1 text a/b/issues/1"},
		"url,text\nhttps://github.com/a/b,See #1\n":           {"1 url a/b", "1 text "},
		"title,url\nA,https://github.com/a/b/pull/2\n":        {"1 url a/b/pull/2"},
	} {
		extracttest.Equal(t, rows(extracttest.Read(t, "a.csv", table, extract.Options{})), want)
	}
}

func TestNamesMatchInAnyCase(t *testing.T) {
	opts := extract.Options{TextFields: []string{"body"}}
	extracttest.Equal(t, rows(extracttest.Read(t, "a.tsv", "ID,Body\n1,See a/b#1\n", opts)),
		[]string{"1 Body a/b/issues/1"})
}

func TestValueIsReadByItsMarkup(t *testing.T) {
	for value, want := range map[string]string{
		`<p><a href="https://a.org/?a=1&amp;b=2">x</a></p>`:                   "https://a.org/?a=1&b=2",
		`see <a href="https:&#x2F;&#x2F;a.org&#x2F;x">https://a.o...</a> now`: "https://a.org/x",
		"<p>Undo:</p><pre><code>git reset 1a2b3c4</code></pre>":               "",
		"[it](https://a.org/?q=**b**) <!-- 1a2b3c4 -->":                       "https://a.org/?q=**b**",
		"[it](www.a.org) and [https://a.org/x](url)":                          "https://www.a.org https://a.org/x",
		"<https://a.org/x?a&amp;b|https://a.org/…>":                           "https://a.org/x?a&b",
		"<https://a.org/x|it> <!-- y -->":                                     "https://a.org/x",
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
		"comments_data.body": `"comments_url": "https://api.github.com/repos/a/b/issues/1/comments", "comments_data": [{"body": "See #2"}]`,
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

func TestOnlyWhatAnExporterMadeIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		record string
		want   []string
	}{
		"a forum's post": {
			`{"post_id": 4711, "link": "https://f.org/p/4711/x", "board_url": "https://f.org/b", "body": "https://f.org/p/1",
			  "by": {"avatar": "https://c.org/1.png", "site_url": "https://me.org"}, "thumbnail": "https://c.org/2.png"}`,
			[]string{"1 body https://f.org/p/1", "1 by.site_url https://me.org"},
		},
		"the page that a post submits": {
			`{"id": "x9y8", "selftext": "", "url": "https://a.org/x"}`, []string{"x9y8 url https://a.org/x"},
		},
		"a tracker's issue": {
			`{"id": "100", "self": "https://t.org/rest/api/issue/100", "fields": {"description": "See https://a.org/x",
			  "status": {"self": "https://t.org/rest/api/status/open"}}}`,
			[]string{"100 fields.description https://a.org/x"},
		},
		"an entry in a list": {
			`{"slug": "kettle", "url": "https://a.org/kettle", "description": "Boils", "image": "https://a.org/k.png"}`,
			[]string{"1 url https://a.org/kettle", "1 image https://a.org/k.png"},
		},
		"an id that is also a month": {
			`{"id": 11, "url": "https://a.org/2012/11/x", "text": "A post"}`, []string{"11 url https://a.org/2012/11/x"},
		},
		"a list of links in a post": {
			`{"url": "https://github.com/a/b/pull/1", "body": "", "links": ["https://github.com/c/d"]}`,
			[]string{"1 links c/d"},
		},
		"a numbered list": {`{"id": 1, "url": "https://a.org/1/", "text": "x"}`, []string{"1 url https://a.org/1/"}},
		"a list by name": {
			`{"id": "jq", "url": "https://a.org/jq", "text": "x", "date": "0"}`, []string{"jq url https://a.org/jq"},
		},
		"a post's only link": {
			`{"text": "", "embeds": [{"url": "https://a.org/x"}]}`, []string{"1 embeds.url https://a.org/x"},
		},
		"an activity": {
			`{"id": "https://m.org/1", "actor": "https://m.org/me", "to": ["https://www.w3.org/ns/a#Public"],
			  "content": "https://a.org/x", "contentMap": {"en": "https://a.org/x"}, "color": "#123456"}`,
			[]string{"https://m.org/1 content https://a.org/x"},
		},
		"a reply in linked data": {
			`{"@context": "https://www.w3.org/ns/activitystreams", "cc": ["https://n.org/you"], "object": {
			  "inReplyTo": "https://n.org/you/1", "content": "https://a.org/x", "attachment": [{"href": "https://a.org/y"}],
			  "tag": [{"href": "https://n.org/you"}]}}`,
			[]string{"1 object.content https://a.org/x", "1 object.attachment.href https://a.org/y"},
		},
		"a redirect": {`{"id": "https://a.org/1", "to": "https://b.org"}`, []string{"https://a.org/1 id https://a.org/1", "https://a.org/1 to https://b.org"}},
		"a bookmark of a vocabulary": {
			`{"marks": [{"uri": "https://www.w3.org/ns/activitystreams"}, {"uri": "https://a.org/x"}]}`,
			[]string{"1 marks.uri https://a.org/x"},
		},
		"quoted JSON": {`{"a": "{\"b\": \"https:\\/\\/a.org\\/x\"}"}`, []string{"1 a https://a.org/x"}},
		"a signed commit": {
			`{"payload": "tree ` + strings.Repeat("1a", 20) + `\n\nSee a/b#1", "message": "See a/b#1"}`,
			[]string{"1 message a/b/issues/1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			extracttest.Equal(t, rows(extracttest.Read(t, "a.json", c.record, extract.Options{})), c.want)
		})
	}
}

func TestNearestObjectGivesRepositoryIDAndDate(t *testing.T) {
	const dump = `{"threads": [{"talk": {"all": [
		{"said": "#1", "id": 2, "createdAt": "2020-01-02"},
		{"said": "#2", "quoted": {"said": "#3", "url": "https://github.com/c/d/pull/9", "id": 3}}
	]}, "id": 1, "created_at": "2020-01-01", "user": {"id": 5}}], "repo": "a/b"}`
	want := []string{
		"2 threads.talk.all.said a/b/issues/1 2020-01-02", "1 threads.talk.all.said a/b/issues/2 2020-01-01",
		"3 threads.talk.all.quoted.said c/d/issues/3 2020-01-01",
	}
	opts := extract.Options{TextFields: []string{"threads.talk.all.said", "threads.talk.all.quoted.said"}}
	extracttest.Equal(t, rows(extracttest.Read(t, "a.json", dump, opts)), want)

	const wrapped = `{"replies": [{"said": "#1"}], "issue": {"url": "https://github.com/a/b/issues/7", "body": ""}}`
	extracttest.Equal(t, rows(extracttest.Read(t, "a.json", wrapped, extract.Options{})),
		[]string{"1 replies.said a/b/issues/1"})
}

func TestRenderedCopyIsNotCountedTwice(t *testing.T) {
	const record = `{"repo": "a/b", "posts": [
		{"cooked": "<p><img src=\"https://f.org/emoji/x.png\"><a href=\"https://a.org/x\">x</a> <a href=\"https://a.org/y\">y</a>` +
		` <a href=\"https://github.com/a/b/pull/3\">#3</a></p>", "raw": "https://a.org/x #3", "index": [{"url": "https://a.org/x"}]},
		{"cooked": "<p><a href=\"https://a.org/x\">x</a></p>"}]}`
	extracttest.Equal(t, rows(extracttest.Read(t, "a.json", record, extract.Options{})), []string{
		"1 posts.cooked https://a.org/y", "1 posts.raw https://a.org/x", "1 posts.raw a/b/issues/3",
		"1 posts.cooked https://a.org/x",
	})
	extracttest.Equal(t, len(extracttest.Read(t, "a.json", record, extract.Options{Repeats: true})), 7)
}

func TestFieldThatIsNamedAsACopyRepeatsItsOriginal(t *testing.T) {
	for record, want := range map[string][]string{
		`{"body_text": "https://a.org/x, a/b#4 (comment) and https://a.org/y",
		  "body": "https://a.org/x, https://github.com/a/b/issues/4#issuecomment-5"}`: {
			"1 body_text https://a.org/y", "1 body https://a.org/x", "1 body a/b/issues/4#issuecomment-5",
		},
		`{"body": "<p>https://a.org/x</p>", "bodyHTML": "<div>https://a.org/x</div>"}`: {"1 body https://a.org/x"},
		`{"body": "<p>https://a.org/x</p>", "body_markdown": "See https://a.org/x"}`:   {"1 body_markdown https://a.org/x"},
		`{"repo": "e/f", "body": "a/b#1 and #2", "body_text": "c/d#1 and e/f#2"}`:      {"1 body a/b/issues/1", "1 body e/f/issues/2", "1 body_text c/d/issues/1"},
		`{"body": "a/b#1 and #2", "body_text": "#1 and e/f#2"}`:                        {"1 body a/b/issues/1", "1 body ", "1 body_text e/f/issues/2"},
		`{"x": {"repo": "a/b", "note": "#7"}, "y": {"repo": "c/d", "note": "#7"}}`:     {"1 x.note a/b/issues/7", "1 y.note c/d/issues/7"},
		`{"id": 1, "x": {"body": "a/b#7"}, "y": {"body": "a/b#7"}}`:                    {"1 x.body a/b/issues/7", "1 y.body a/b/issues/7"},
		`{"title": "On https://a.org/x", "body_text": "See https://a.org/x"}`: {
			"1 title https://a.org/x", "1 body_text https://a.org/x",
		},
	} {
		extracttest.Equal(t, rows(extracttest.Read(t, "a.json", record, extract.Options{})), want)
	}
}

func TestReferenceInAnotherForgesRecordIsNotGitHubs(t *testing.T) {
	const text = `"text": "See g/p#4, #5 and https://github.com/a/b/pull/6"`
	for rest, want := range map[string][]string{
		`"web_url": "https://git.a.org/g/q/-/issues/1"`: {"", ""},
		`"issue_iid": 1`: {"", ""},
		`"user_iid": 1, "url": "https://weekly.org/posts/go/issues/42"`: {"g/p/issues/4", ""},
		`"html_url": "https://codeberg.org/g/q/pulls/1", "repo": "g/q"`: {"", ""},
		`"url": "https://forum.org/t/1"`:                                {"g/p/issues/4", ""},
		`"cites": {"url": "https://gitlab.com/g/q/-/issues/1"}`:         {"g/p/issues/4", ""},
		`"iid": 1, "url": "https://github.com/c/d/pull/1", "body": ""`:  {"g/p/issues/4", "c/d/issues/5"},
	} {
		links := extracttest.Read(t, "a.json", "{"+text+", "+rest+"}", extract.Options{})[:3]
		extracttest.Equal(t, rows(links), []string{"1 text " + want[0], "1 text " + want[1], "1 text a/b/pull/6"})
	}
	placed := extracttest.Read(t, "a.json", `{"iid": 1, "in": "c/d", `+text+"}", extract.Options{RepoFields: []string{"in"}})
	extracttest.Equal(t, rows(placed)[:2], []string{"1 text g/p/issues/4", "1 text c/d/issues/5"})
}
