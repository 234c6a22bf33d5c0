package site

import (
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var labelDefinition = lazyregexp.New(`\[([^\[\]\n]+)\]:`)

func (c *contents) addLabels(text []byte) {
	for _, match := range labelDefinition().FindAllSubmatch(text, -1) {
		c.labels[labelKey(string(match[1]))] = true
		c.incomplete = c.incomplete || templateVariable().Match(match[1])
	}
}

// labelKey is the same for labels that Markdown takes to be the same.
func labelKey(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// CheckLabel looks beyond the page for the definition of a [text][label].
// It returns false unless the generator makes sense of the link's flaw.
func (p *Page) CheckLabel(link extract.Link) (Result, bool) {
	s := p.site
	s.announce()
	if link.Flaw == extract.EmptyAddress && p.file == s.tableOfContents {
		return Result{Verdict: verdict.For(verdict.Placeholder, "it marks a draft chapter")}, true
	}
	if link.Flaw != extract.UndefinedLabel {
		return Result{}, false
	}
	written := strings.TrimSuffix(link.Text, "[]")
	label := labelKey(strings.TrimSuffix(written[strings.LastIndexByte(written, '[')+1:], "]"))
	for _, whole := range append([]*Page{p}, s.includersOf(p)...) {
		if s.contentsOf(whole).labels[label] {
			return Result{Verdict: verdict.Verdict{Status: verdict.OK, Detail: "an include defines the label"}}, true
		}
	}
	switch {
	case s.labelResolver != "":
		return NeedsBuild("%s may resolve the label", s.labelResolver), true
	case p.address == "" || s.contentsOf(p).incomplete:
		return NeedsBuild("the build adds to the page, and may define the label"), true
	}
	return Result{}, false
}
