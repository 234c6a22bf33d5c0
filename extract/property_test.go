package extract_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/linkvet/linkvet/extract"
)

// TestMain fixes the seed. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// checkRanges says what is wrong with the links' order, ranges or positions, if anything.
func checkRanges(source string, links []extract.Link) string {
	var previous int64
	for _, link := range links {
		if link.Start < previous || link.End <= link.Start || link.End > int64(len(source)) {
			return fmt.Sprintf("%q has the range %d to %d, after one from %d", link.Text, link.Start, link.End, previous)
		}
		previous = link.Start
		if sliced := source[link.Start:link.End]; sliced != link.Text {
			return fmt.Sprintf("the range of %q holds %q", link.Text, sliced)
		}
		before := strings.TrimPrefix(source[:link.Start], "\ufeff")
		line, column := 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		if link.Line != line || link.Column != column {
			return fmt.Sprintf("%q is at %d:%d, not %d:%d", link.Text, line, column, link.Line, link.Column)
		}
	}
	return ""
}

// scraps joins pieces of every format's syntax at random.
var scraps = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"https://a.org/x", "https://a.org/é?a=1&amp;b", "www.a.org", "github.com/o/r", "#12", "o/r#3", "1a2b3c4", "a.md",
		" ", " ", "\n", "\n", "\n\n", "\n\n", "\r\n", "\t", "  ", "    ", "word", "é😀", "\xff", ",", ";", `"`, "'", `\`, "...", "_", "*", "=",
		"[", "]", "(", ")", "[a]", "[A]: ", "[a]: b.md\n", "[a](", "[a](c.md)", "![", "[^1]", "[^1]: ", "`", "```", "\n```\n", "\n~~~\n",
		"# ", "> ", "- ", "\n- ", "1. ", "---", "|", "\n-|-\n",
		"<", ">", "<a href=", `<img src="d.png">`, "</a>", "<!--", "-->", "<pre>", "</pre>", "<div>", "<img srcset=", "{{", "}}",
		".. _a: ", "::", ">`_", "link:", "\n----\n", "&#39;", "&amp;", "$", "’s", "<Tab>", "\n.. raw:: html\n ", ".. image:: ",
	}), 1, 40).Draw(t, "scraps"), "")
})

func TestEveryRangeSlicesBackToItsText(t *testing.T) {
	for name := range samples {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			source := scraps.Draw(t, "source")
			if quoted, err := json.Marshal(source); err == nil && name == "a.ipynb" {
				source = `{"cells": [{"cell_type": "markdown", "source": ` + string(quoted) + `}]}`
			} else if err == nil && strings.HasPrefix(name, "a.json") {
				source = string(quoted)
			}
			source = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "BOM") + source
			links, _ := collect(extract.Read(strings.NewReader(source), name, withRepo))
			if problem := checkRanges(source, links); problem != "" {
				t.Fatal(problem)
			}
		}))
	}
}

// The ignore marker anywhere in a document turns off the skipping of link-free stretches.
func TestSkippingLosesNoLink(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := scraps.Draw(t, "body")
		linksAfter := func(opening string) string {
			links, _ := collect(extract.Read(strings.NewReader(opening+"\n\n"+body), "a.md", withRepo))
			return strings.Join(positions(links), "\n")
		}
		if skipping, whole := linksAfter("no marker here"), linksAfter("linkvet-ignore"); skipping != whole {
			t.Fatalf("with skipping:\n%s\nwithout:\n%s", skipping, whole)
		}
	})
}
