package extract_test

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
	"github.com/linkvet/linkvet/internal/document"
)

func FuzzText(f *testing.F)      { fuzz(f, "a.txt") }
func FuzzSource(f *testing.F)    { fuzz(f, "a.yaml") }
func FuzzMarkdown(f *testing.F)  { fuzz(f, "a.md", "a.mdx") }
func FuzzHTML(f *testing.F)      { fuzz(f, "a.html") }
func FuzzXML(f *testing.F)       { fuzz(f, "a.xml") }
func FuzzCSS(f *testing.F)       { fuzz(f, "a.css") }
func FuzzRST(f *testing.F)       { fuzz(f, "a.rst") }
func FuzzAsciiDoc(f *testing.F)  { fuzz(f, "a.adoc") }
func FuzzNotebook(f *testing.F)  { fuzz(f, "a.ipynb") }
func FuzzJSON(f *testing.F)      { fuzz(f, "a.json", "a.jsonl") }
func FuzzDelimited(f *testing.F) { fuzz(f, "a.csv", "a.tsv") }

func fuzz(f *testing.F, names ...string) {
	f.Helper()
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Add(`"\ud83d\ude00 <a srcset='a 1x' href=https://a.org/{{x}}/<y>> ` +
		`o/r@1a2b3c4 GH-1 www.a.org <!-- linkvet-ignore -->"`)
	f.Add(`<?xml version="1.0"?><a href="https://a.org/?a&amp;b"><![CDATA[https://b.org]]><!-- https://c.org --></a>`)
	opts := extracttest.WithRepo
	opts.Describe = true
	f.Fuzz(func(t *testing.T, source string) {
		// Ranges in UTF-16, in an archive, and in a file whose lines end in CR, are into the decoded text.
		if strings.HasPrefix(source, "\xff\xfe") || strings.HasPrefix(source, "\xfe\xff") ||
			document.IsPacked([]byte(source)) {
			t.Skip()
		}
		if strings.Contains(source, "\r") {
			source = "\n" + source
		}
		for _, name := range names {
			links, _ := extracttest.Collect(extract.Read(strings.NewReader(source), name, opts))
			if problem := extracttest.CheckRanges(source, links); problem != "" {
				t.Errorf("%s: %s", name, problem)
			}
			if _, err := extract.ReadAnchors(strings.NewReader(source), document.FormatOf(name)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}
