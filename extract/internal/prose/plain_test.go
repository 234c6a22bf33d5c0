package prose_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestScrapsOfMarkdownInText(t *testing.T) {
	extracttest.Run(t, "a.txt", extracttest.WithRepo, extracttest.Cases{
		{"label yields nothing", "[#14](https://a.org/14)", "https://a.org/14"},
		{"address as label", "[https://a.org/old](https://a.org/new)", "https://a.org/new"},
		{"HTML label", `<a href="https://a.org/long">#12 https://a.org/l...</a>`, "https://a.org/long"},
		{"signs in an HTML label", `<a href="https://a.org/x">#12 <<</a> <a href="https://a.org/y">#13`,
			"https://a.org/x | https://a.org/y | #13 -> https://github.com/o/r/issues/13"},
		{"Slack and Jira", "<https://a.org/x|see #12> [see #13|https://a.org/y]", "https://a.org/x | https://a.org/y"},
		{"no local links", "[a](docs/a.md)", ""},
		{"fence hides references only", "```\n#12 https://a.org/x\n```", "https://a.org/x"},
		{"fence ends at a blank line", "```\n#12\n\n#13", "#13 -> https://github.com/o/r/issues/13"},
		{"late closing fence", "```\na\n\nb\n```\n#13", "#13 -> https://github.com/o/r/issues/13"},
		{
			"label with markup", `<a href="https://a.org/x"><code>1a2b3c4</code><img src="https://a.org/i"></a>`,
			"https://a.org/x | https://a.org/i",
		},
		{"badge", "[![#1](https://a.org/i)](https://a.org/x)", "https://a.org/i | https://a.org/x"},
		{
			"no real destination", "[https://a.org/x](url) [#13]() [#14](#part)",
			"https://a.org/x | #13 -> https://github.com/o/r/issues/13",
		},
	})
}

// inValue returns the links in a text that is one value of a record.
func inValue(t *testing.T, text string, opts extract.Options) []extract.Link {
	t.Helper()
	record, err := json.Marshal(map[string]string{"body": text})
	if err != nil {
		t.Fatal(err)
	}
	return extracttest.Read(t, "a.jsonl", string(record), opts)
}

func TestWholeValues(t *testing.T) {
	for text, want := range map[string]string{
		"```\na\n\n#1 1a2b3c4\n```\n#2":               "#2",
		"~~~sh\na\n\n#1\n```\n#2\n~~~\n#3":            "#3",
		"````\n```\n\n#1\n```\n#2\n````\n#3":          "#3",
		"Type ``` and wait\n\n#1\n\n```\n#2\n```\n#3": "#1 #3",
		"```\n#1\n\n#2":                               "#2",
		"```\n#1\n\n#2\n```go\n#3\n\n#4\n```\n#5":     "#2 #5",
		"a ```#1``` #2\n~~~~~^^^\n#3":                 "#2 #3",
		"```[tasklist]\n- [ ] #1\n```\n#2":            "#1 #2",
		"```\nCommit: 1a2b3c4\nid 2a2b3c4\n```":       "1a2b3c4",
		"since `1a2b3c4`, the cache has `2a2b3c4`":    "1a2b3c4",
		"1a2b3c4\n\nis the cause":                     "1a2b3c4",
		" 1a2b3c4\n":                                  "",
		"[see #1\nand #2](https://a.org/x) #3":        "https://a.org/x #3",
		"[#1\n\n#2](https://a.org/x)":                 "#1 #2 https://a.org/x",
		"<a\nhref='https://a.org/x'>#1\n#2</a> (#3)":  "https://a.org/x #3",
	} {
		var got []string
		for _, link := range inValue(t, text, extract.Options{}) {
			got = append(got, link.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has %q, want %q", text, got, want)
		}
	}
}

func TestLabelsAreGivenWhenAskedFor(t *testing.T) {
	const text = "[the `go`\ntool](https://a.org/1) [![CI](https://a.org/2)](<https://a.org/3>) " +
		"<a href='https://a.org/4'>R&amp;<b>D</b></a> https://a.org/5"
	for describe, want := range map[bool][]string{true: {"the go tool", "CI", "CI", "R&D", ""}, false: make([]string, 5)} {
		var got []string
		for _, link := range inValue(t, text, extract.Options{Describe: describe}) {
			got = append(got, link.Label)
		}
		extracttest.Equal(t, got, want)
	}
}

func TestSourceCode(t *testing.T) {
	extracttest.Run(t, "a.go", extracttest.WithRepo, extracttest.Cases{
		{"string", `get("https://a.org/x\n")`, "https://a.org/x"},
		{"list", `[https://a.org/x]`, "https://a.org/x"},
		{
			"whole string", `"https://a.org/Inc." 'https://a.org/?f=A|B' "see https://a.org/x."`,
			"https://a.org/Inc. | https://a.org/?f=A|B | https://a.org/x",
		},
		{
			"tight syntax", `/*https://a.org/x*/ <!--https://a.org/y--> https://a.org/z~\cite`,
			"https://a.org/x | https://a.org/y | https://a.org/z",
		},
		{"star in a path", "https://a.org/web/*/https://b.org", "https://a.org/web/*/https://b.org"},
		{"no prose links", "// #12 www.a.org github.com/o/r", ""},
		{"escaped letter", `"https://a.org/G\u00f6del"`, `https://a.org/G\u00f6del -> https://a.org/Gödel`},
		{"escaped last letter", `https://a.org/caf\u00e9.`, `https://a.org/caf\u00e9 -> https://a.org/café`},
		{"escaped ampersand", `https://a.org/?a=1\u0026b=2`, `https://a.org/?a=1\u0026b=2 -> https://a.org/?a=1&b=2`},
		{"escaped tag", `https://a.org/a\u003cbr\u003e`, `https://a.org/a`},
		{"escaped sentence", `https://a.org/a.html\u3092`, `https://a.org/a.html`},
		{"LaTeX", `\href{https://a.org/a\_b\#c}{label}`, `https://a.org/a\_b\#c -> https://a.org/a_b#c`},
		{
			"ignored", "a() // https://a.org/x // linkvet-ignore\nhttps://a.org/y",
			"https://a.org/x (ignored) | https://a.org/y",
		},
	})
}

func TestXML(t *testing.T) {
	extracttest.Run(t, "a.xml", extract.Options{}, extracttest.Cases{
		{"entity", "<loc>https://a.org/?a&amp;b</loc>", "https://a.org/?a&amp;b -> https://a.org/?a&b"},
		{"namespaces", `<feed xmlns='https://a.org/ns' xsi:schemaLocation="https://a.org/ns https://a.org/s"/>`, ""},
		{
			"HTML in a value", `<row Body="&lt;a href=&quot;https://a.org/?a&amp;amp;b&quot;&gt;https://a.o&lt;/a&gt;"/>`,
			"https://a.org/?a&amp;amp;b -> https://a.org/?a&b",
		},
	})
}

func TestPastedNULsLoseNoText(t *testing.T) {
	links := extracttest.Read(t, "a.txt",
		"The log at https://a.org/x has "+strings.Repeat("a\x00", 200), extract.Options{})
	extracttest.Equal(t, len(links), 1)
}
