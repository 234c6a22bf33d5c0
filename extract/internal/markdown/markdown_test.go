package markdown_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/document"
)

func TestMarkdown(t *testing.T) {
	extracttest.Run(t, "a.md", extracttest.WithRepo, extracttest.Cases{
		{"inline", `[a](https://a.org/x "title") ![b](b.png)`, "https://a.org/x | b.png"},
		{"angle brackets", "[a](<my file.md>)", "my file.md"},
		{"escapes", `[a](https://a.org/\(x\)?a=1&amp;b=2)`, `https://a.org/\(x\)?a=1&amp;b=2 -> https://a.org/(x)?a=1&b=2`},
		{"autolinks", "<https://a.org/x> <me@a.org>", "https://a.org/x"},
		{"bare with underscores", "https://a.org/a_b_c and _x_", "https://a.org/a_b_c"},
		{"protocol-relative", "[a](//a.org/x)", "//a.org/x -> https://a.org/x"},
		{"other schemes", "[a](mailto:me@a.org) [b](javascript:x)", ""},
		{"label yields nothing", "[#14 `https://a.org/l`](https://a.org/14)", "https://a.org/14"},
		{"badge", "[![b](https://a.org/b.svg)](https://a.org/)", "https://a.org/b.svg | https://a.org/"},
		{"one row at the definition", "[a] and [b][A]\n\n[a]: https://a.org/x", "https://a.org/x"},
		{"label folded beyond ASCII", "[ẞ]\n\n[SS]: a.md", "a.md"},
		{"unused definition", "x[i]\n\n[a]: https://a.org/x", "https://a.org/x (unused)"},
		{"footnote", "a[^1]\n\n[^1]: [b](b.md)", "b.md"},
		{"table", "a | b\n-|-\nhttps://a.org/x|[b](b.md)", "https://a.org/x | b.md"},
		{"code", "`https://a.org/x #1`\n\n    https://a.org/y", "https://a.org/x (code) | https://a.org/y (code)"},
		{"unclosed fence", "```\n[a](b.md)\n\nhttps://a.org/x", "https://a.org/x (code)"},
		{"comment", "<!--\n\nhttps://a.org/x\n-->", "https://a.org/x (comment)"},
		{"definition as a comment", "[//]: # (was https://a.org/x)", "# (unused) | https://a.org/x (comment)"},
		{"script in a sentence", "Use <script>, see https://a.org/x", "https://a.org/x"},
		{"references around text", "&#39;https://a.org/x&#39; https://a.org/y&rdquo;", "https://a.org/x | https://a.org/y"},
		{"formulas", "$E[X](t)$\n\n$$\nf[x](y)\n$$\n\n$5 for [a](LICENSE) or $6", "LICENSE"},
		{"inline HTML", `a <a href="b.md">https://a.org/l</a> <img src='c.png'>`, "b.md | c.png"},
		{"HTML in a quote", "> <a\n> href=\"b.md\">b</a>", "b.md"},
		{"front matter", "---\nimage: https://a.org/i.png\nid: '#12'\n---\n[a](a.md)", "https://a.org/i.png | a.md"},
		{"reference", "See #12.", "#12 -> https://github.com/o/r/issues/12"},
	})
}

func TestDialects(t *testing.T) {
	extracttest.Run(t, "a.md", extract.Options{}, extracttest.Cases{
		{
			"admonition", "!!! note \"See [t](t.md)\"\n\n    [a](a.md)\n\n        [code](no.md)\n\ntext\n\n    [code](no.md)",
			"t.md | a.md",
		},
		{"nested, with CRLF", "???+ tip\r\n\r\n    === \"One\"\r\n\r\n        [a][b]\r\n\r\n    [b]: b.md\r\n", "b.md"},
		{"in a list, with tabs", "- !!! note\n\n  \t\t\t[code](no.md)\n\n!!! note\n\t[a](a.md)", "a.md"},
		{"fence in an admonition", "!!! note\n    ```\n    [a](no.md) https://a.org/x\n    ```", "https://a.org/x (code)"},
		{"exclamation", "!!! \n\n    [a](no.md)", ""},
		{"definition list", "term\n:   text\n\n    [a](a.md)", "a.md"},
		{"directive", "```{note} [t](t.md)\n[a](a.md)\n```\n\n    [code](no.md)", "t.md | a.md"},
		{"code in a directive", "````{tab} Linux\n```sh\n[a](no.md)\n```\n[b](b.md)\n````\n[c](c.md)", "b.md | c.md"},
		{"directives of code", "```{code-block} md\n[a](no.md)\n```\n```{r}\nx[1](y)\n```", ""},
		{
			"Markdown in HTML",
			"<figure class=\"a\" markdown=\"span\">\n![a](a.png)\n</figure>\n\n<div class=\"a markdown\">\n[a](no.md)", "a.png",
		},
	})
}

func TestTemplateTags(t *testing.T) {
	extracttest.Run(t, "a.md", extract.Options{}, extracttest.Cases{
		{"Liquid", "[a]({{ site.baseurl }}{% link a.md %}#b \"title\")", "{{ site.baseurl }}{% link a.md %}#b"},
		{"filter in a table", "a | b\n-|-\n[a]({{ '/a' | relative_url }}) | c", "{{ '/a' | relative_url }}"},
		{"shortcode in a definition", "[a]\n\n[a]: {{< ref \"a.md\" >}}", `{{< ref "a.md" >}}`},
		{"no path", "[a]({{ page.next }})", ""},
		{"in code", "`[a]({% link a.md %})`", ""},
		{"highlighted", "{% highlight md %}\n[a](a.md)\n{% endhighlight %}\n[b](b.md)", "a.md (code) | b.md"},
		{"comment", "{% comment %}\n\n[a](a.md)\n\n{% endcomment %}", "a.md (comment)"},
	})
}

func TestLabels(t *testing.T) {
	const source = "[The `io`\npackage](a.md) [![Build &amp; " +
		"test](b.svg)](c.md) [**bold**][d] [again][d] <https://a.org/>\n\n[d]: d.md"
	for describe, want := range map[bool][]string{
		true:  {"The io package", "Build & test", "Build & test", "", "bold"},
		false: {"", "", "", "", ""},
	} {
		var labels []string
		for _, link := range extracttest.Read(t, "a.md", source, extract.Options{Describe: describe}) {
			labels = append(labels, link.Label)
		}
		extracttest.Equal(t, labels, want)
	}
}

func TestFlawedLinks(t *testing.T) {
	for source, want := range map[string]string{
		"See [the guide][guide] and _[`io`][]_.":        "[the guide][guide] [`io`][]",
		"- a\n  [two\n  lines][1]":                      "[two\n  lines][1]",
		"[text]() ![logo]( ) [b](<>)":                   "[text]() ![logo]( ) [b](<>)",
		"x[i][j], m_[row][col], f(x)[ab][cd], g[key]()": "",
		"* [ann][update] on the plan":                   "",
		"* [the plan][plna] is here\n\n[plan]: a.md":    "[the plan][plna]",
		"[i][j] [1][2] [a-z][0-9] [note][^1]":           "",
		"[ui][bug][p1] \\[not][this] `[in][code]`":      "",
		"$A [row][col]$ and\n\n    [in][code]":          "",
		"[](){#id} [![badge](https://a.org/b.svg)]()":   "",
		"[defined][here]\n\n[here]: a.md":               "",
	} {
		var got []string
		for _, link := range extracttest.Read(t, "a.md", source, extract.Options{Flawed: true}) {
			if link.Flaw != extract.NoFlaw {
				got = append(got, link.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the flawed links %q, want %q", source, got, want)
		}
	}
}

func TestMDX(t *testing.T) {
	extracttest.Run(t, "a.mdx", extract.Options{}, extracttest.Cases{
		{"comment", "{/* https://a.org/x */}", "https://a.org/x (comment)"},
		{"indented content", "<Tab>\n\n    https://a.org/x\n\n</Tab>", "https://a.org/x"},
		{"Markdown in a component", "<Note>\n      [a](a.md) `https://a.org/x`\n</Note>", "a.md | https://a.org/x (code)"},
		{
			"indented fence", "<Tab>\n    ```\n    https://a.org/x\n\n    ```\n    [a](a.md)\n</Tab>",
			"https://a.org/x (code) | a.md",
		},
		{"script", "export const a = f[0](b)\n\n{g[x](y)} [a](c)", "c"},
		{
			"properties", `<Link to="https://a.org/x" name="a"> <a href={"https://a.org/y"}>`,
			"https://a.org/x | https://a.org/y",
		},
		{"HTML comment", "<!--\n\n[a](a.md) https://a.org/x\n\n-->", "https://a.org/x (comment)"},
	})
}

func TestLinksSurviveTheParsersLimits(t *testing.T) {
	const address = "https://a.org/x"
	for name, source := range map[string]string{
		"quotes":    strings.Repeat("> ", 5000) + address,
		"lists":     strings.Repeat("- ", 5000) + address,
		"brackets":  strings.Repeat("[", 5000) + "[a](" + address + ")",
		"backticks": strings.Repeat("`", 500) + " `x` " + address,
		"table": strings.Repeat("a|", 500) + "\n" + strings.Repeat("-|", 500) +
			"\n" + strings.Repeat("x\n", 500) + "[a](" + address + ")",
	} {
		t.Run(name, func(t *testing.T) {
			extracttest.Equal(t, extracttest.Describe(extracttest.Read(t, "a.md", source, extract.Options{})), []string{address})
		})
	}
}

func TestLongRunOfDefinitions(t *testing.T) {
	const count = 1000
	source := fmt.Sprintf("[label %d]\n\n", count-1)
	var want []string
	for i := range count {
		source += fmt.Sprintf("[label %d]: %[1]d.md\n", i)
		want = append(want, fmt.Sprintf("%d.md (unused)", i))
	}
	want[count-1] = fmt.Sprintf("%d.md", count-1)
	extracttest.Equal(t, extracttest.Describe(extracttest.Read(t, "a.md", source, extract.Options{})), want)
}

func TestOpenFenceIsWarnedOf(t *testing.T) {
	for source, line := range map[string]int{
		"text\n\n```\ncode\n\n[a](a.md)":                 3,
		"```sh\ncode\n\n[a](a.md)\n\n```go\ncode\n```\n": 1,
		"<div>\n```\n\ncode\n```\n\n[a](a.md)":           5,
		"```md\n[a](a.md)\n```\n":                        0,
		"````md\n[a](a.md)\n```go\n```\n````":            0,
		" ```\ncode\n```\n\n[a](a.md)":                   0,
		"<!--\n```\n-->\n\n[a](a.md)":                    0,
		"```{note}\n[a](a.md)":                           0,
		"```\nno link":                                   0,
	} {
		var got, want []string
		extracttest.Read(t, "a.md", source, extract.Options{Warn: func(message string) { got = append(got, message) }})
		if line > 0 {
			want = []string{fmt.Sprintf("a.md:%d: this code fence is not closed, so the links after it are shown as code", line)}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the warnings %q, want %q", source, got, want)
		}
	}
}

func TestOutlineHasHeadingsAndIDs(t *testing.T) {
	const source = "---\ntitle: Oven\n---\n# The *big* `door`\n\n```\n# Code\n" +
		"```\n\n<h3 id=\"tray\">Tray</h3>\n\nHeat {#warm}\n---\n"
	got := extract.OutlineOf([]byte(source), document.Markdown)
	want := []document.Heading{
		{Text: "The big door"}, {Text: "Tray"}, {Text: "Heat {#warm}"},
	}
	if !slices.Equal(got.Headings, want) {
		t.Errorf("the headings are %v, want %v", got.Headings, want)
	}
	if ids := slices.Compact(got.IDs); !slices.Equal(ids, []string{"tray", "warm"}) {
		t.Errorf("the ids are %q", ids)
	}
}
