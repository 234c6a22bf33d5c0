package fix

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A label is text that shows a link's address to the reader, in full or shortened.
type label struct {
	start, end int
	shorten    func(address string) string
}

// shortenings are the ways in which people shorten an address for a label.
var shortenings = []func(string) string{
	func(address string) string { return address },
	withoutScheme,
	withoutFragment,
	func(address string) string { return strings.TrimSuffix(withoutFragment(withoutScheme(address)), "/") },
	func(address string) string {
		return strings.TrimPrefix(strings.TrimSuffix(withoutScheme(address), "/"), "www.")
	},
	// Other escapes stay, since what they stand for may be markup.
	func(address string) string { return strings.ReplaceAll(withoutScheme(address), "%20", " ") },
}

func withoutScheme(address string) string {
	if _, rest, ok := strings.Cut(address, "//"); ok && strings.HasPrefix(address, "http") {
		return rest
	}
	return strings.TrimPrefix(address, "./")
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// Each pattern's first group is a label. Markdown's may be in emphasis or a code span.
const markdownLabel = "\\[[`*_]*([^\\n\\[\\]`]+?)[`*_]*\\]"

var (
	labelsBefore = []lazyregexp.Regexp{
		lazyregexp.New(markdownLabel + `\(<?\z`), // [label](address)
		lazyregexp.New(`\[([^\s\[\]|]+)\|\z`),    // [label|address]
		lazyregexp.New("`([^\\s`]+)\\s+<\\z"),    // `label <address>`_
	}
	labelsAfter = []lazyregexp.Regexp{
		lazyregexp.New(`\A["' ]?[^<>]*>\s*(?:<\w+>)*([^\n<>]+?)\s*(?:</\w+>)*</[aA]>`), // <a href="address">label</a>
		lazyregexp.New(`\A\[([^\s\[\]]+)\]`),                                           // address[label]
		lazyregexp.New(`\A\|([^\s<>|]+)>`),                                             // <address|label>
	}
	definitionBefore = lazyregexp.New(`\[([^\[\]\n]+)\]:\s*<?\z`)         // [name]: address
	referenceUse     = lazyregexp.New(markdownLabel + `\[([^\[\]\n]+)\]`) // [label][name]
)

// A labelFinder finds the labels in one file.
type labelFinder struct {
	content []byte
	format  extract.Format
	// uses holds the labels of Markdown's reference links, by their names in lower case. It is filled on first use.
	uses map[string][][2]int
}

// of returns the labels of a link that repeat its address.
func (l *labelFinder) of(f check.Finding) (labels []label) {
	const markupBytes = 256
	start, end, reach := int(f.Start), int(f.End), len(f.Text)+markupBytes
	from := max(0, start-reach)
	before, after := l.content[from:start], l.content[end:min(len(l.content), end+reach)]

	var places [][2]int
	for _, pattern := range labelsBefore {
		if match := pattern().FindSubmatchIndex(before); match != nil {
			places = append(places, [2]int{from + match[2], from + match[3]})
		}
	}
	for _, pattern := range labelsAfter {
		if match := pattern().FindSubmatchIndex(after); match != nil {
			places = append(places, [2]int{end + match[2], end + match[3]})
		}
	}
	if match := definitionBefore().FindSubmatch(before); match != nil {
		places = append(places, l.usesOf(match[1])...)
	}

	for _, place := range places {
		for _, shorten := range shortenings {
			if string(l.content[place[0]:place[1]]) == shorten(f.Text) {
				labels = append(labels, label{place[0], place[1], shorten})
				break
			}
		}
	}
	return labels
}

// usesOf finds none outside Markdown. In a notebook, a name holds for one cell only.
func (l *labelFinder) usesOf(name []byte) [][2]int {
	if l.uses == nil && l.format.IsMarkdown() {
		l.uses = map[string][][2]int{}
		code := document.CodeOf(l.content, l.format)
		for _, match := range referenceUse().FindAllSubmatchIndex(l.content, -1) {
			for len(code) > 0 && code[0].End <= match[0] {
				code = code[1:]
			}
			if len(code) == 0 || code[0].Start > match[0] {
				key := string(bytes.ToLower(l.content[match[4]:match[5]]))
				l.uses[key] = append(l.uses[key], [2]int{match[2], match[3]})
			}
		}
	}
	return l.uses[string(bytes.ToLower(name))]
}
