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

// checkLabel looks beyond a file for the definition of its [text][label].
func (s *site) checkLabel(from *page, link extract.Link) Result {
	if link.Flaw == extract.EmptyAddress && from.file == s.tableOfContents {
		return Result{Verdict: verdict.For(verdict.Placeholder, "it marks a draft chapter")}
	}
	if link.Flaw != extract.UndefinedLabel {
		return plainRules
	}
	written := strings.TrimSuffix(link.Text, "[]")
	label := labelKey(strings.TrimSuffix(written[strings.LastIndexByte(written, '[')+1:], "]"))
	for _, p := range append([]*page{from}, s.includersOf(from)...) {
		if s.contentsOf(p).labels[label] {
			return Result{Verdict: verdict.Verdict{Status: verdict.OK, Detail: "an include defines the label"}}
		}
	}
	switch {
	case s.labelResolver != "":
		return needsBuild("%s may resolve the label", s.labelResolver)
	case from.address == "" || s.contentsOf(from).incomplete:
		return needsBuild("the build adds to the page, and may define the label")
	}
	return plainRules
}
