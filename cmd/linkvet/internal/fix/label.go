package fix

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

// A label is text that shows a link's address to the reader, in full or shortened.
type label struct {
	start, end int64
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

// maxLabelReach is how far from its link a label is looked for.
const maxLabelReach = 2 << 10

var errEncoding = errors.New("the file is UTF-16, or declares a charset other than UTF-8")

// findLabels reads all of the original, and checks that each link is where the extractor found it.
func (p *Patch) findLabels(original io.Reader) error {
	finder := labelFinder{format: p.format}
	if isDocument(p.format) {
		var err error
		if finder.content, err = io.ReadAll(original); err != nil {
			return err
		}
		if p.format == extract.FormatHTML && !bytes.Equal(textio.HTMLFile(finder.content), finder.content) {
			return errEncoding
		}
		original = bytes.NewReader(finder.content)
	}
	const windowBytes = 1 << 20
	window := bufio.NewReaderSize(original, windowBytes)
	if head, _ := window.Peek(len(textio.UTF8BOM)); !bytes.HasSuffix(head, textio.Decode(head)) {
		return errEncoding
	}
	offset := int64(0)
	for i := range p.edits {
		e := &p.edits[i]
		skipped, _ := window.Discard(int(max(0, e.start-maxLabelReach-offset))) // An error comes again below.
		offset += int64(skipped)
		start, end := int(e.start-offset), int(e.end()-offset)
		around, _ := window.Peek(end + maxLabelReach)
		if end > len(around) || string(around[start:end]) != e.text {
			return errChanged
		}
		e.labels = finder.of(e, around[:start], around[end:])
	}
	_, err := io.Copy(io.Discard, window)
	return err
}

// A labelFinder finds the labels in one file.
type labelFinder struct {
	// content is that of a document, and nil for a file that is streamed.
	content []byte
	format  extract.Format
	// uses holds the labels of Markdown's reference links, by their names in lower case. It is filled on first use.
	uses map[string][][2]int
}

// of returns the labels of a link that repeat its address. before and after are the text around the link.
func (l *labelFinder) of(e *edit, before, after []byte) (labels []label) {
	const markupBytes = 256
	reach := len(e.text) + markupBytes
	before = before[max(0, len(before)-reach):]
	after = after[:min(len(after), reach)]
	add := func(text []byte, textStart int64, at []int) {
		for _, shorten := range shortenings {
			if string(text[at[0]:at[1]]) == shorten(e.text) {
				labels = append(labels, label{textStart + int64(at[0]), textStart + int64(at[1]), shorten})
				return
			}
		}
	}
	for _, pattern := range labelsAfter {
		if match := pattern().FindSubmatchIndex(after); match != nil {
			add(after, e.end(), match[2:])
		}
	}
	// The other patterns are slow, and most addresses follow a word.
	if last, _ := utf8.DecodeLastRune(bytes.TrimSpace(before)); !strings.ContainsRune("(<|:", last) {
		return labels
	}
	for _, pattern := range labelsBefore {
		if match := pattern().FindSubmatchIndex(before); match != nil {
			add(before, e.start-int64(len(before)), match[2:])
		}
	}
	if match := definitionBefore().FindSubmatch(before); match != nil {
		for _, use := range l.usesOf(match[1]) {
			add(l.content, 0, use[:])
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
