package extract

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// Most of a document has no links, and building a tree for it would be most of
// the work. skipParser steps over such stretches. It does so only at the top
// level with no block open, and only up to a line where that holds again, so
// the rest parses as it would have.
type skipParser struct{}

// skipperKey holds a *skipper. A parse without one skips nothing.
var skipperKey = parser.NewContextKey()

func (skipParser) Trigger() []byte {
	var notSpace []byte
	for c := byte('!'); c != 0; c++ {
		notSpace = append(notSpace, c)
	}
	return notSpace
}

func (skipParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	sk, ok := pc.Get(skipperKey).(*skipper)
	_, line := reader.PeekLine()
	if !ok || parent.Kind() != ast.KindDocument || line.Start < sk.resume || line.Padding > 0 {
		return nil, parser.NoChildren
	}
	end := sk.linklessUntil(line.Start)
	if end == line.Start {
		return nil, parser.NoChildren
	}
	for ; line.Stop < end; _, line = reader.Position() {
		reader.AdvanceLine()
	}
	return ast.NewThematicBreak(), parser.NoChildren
}

func (skipParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (skipParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (skipParser) CanInterruptParagraph() bool                                 { return false }
func (skipParser) CanAcceptIndentedLine() bool                                 { return false }

// definitionFinder is the parser's own, spared the paragraphs that cannot be definitions.
type definitionFinder struct{}

func (definitionFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if lines := paragraph.Source(); len(lines) > 0 && bytes.IndexByte(reader.Source()[lines[0].Start:lines[0].Stop], '[') >= 0 {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// skipInlines spares the inline parser the paragraphs, mostly in lists, that
// share a stretch with a link but have none of their own.
type skipInlines struct{}

func (skipInlines) Transform(paragraph *ast.Paragraph, _ text.Reader, pc parser.Context) {
	sk, ok := pc.Get(skipperKey).(*skipper)
	if lines := paragraph.Source(); ok && len(lines) > 0 && !sk.mayHaveLinks(span{lines[0].Start, lines[len(lines)-1].Stop}) {
		// With no line at all, an underline after it would not make it a heading.
		lines[0].Stop = lines[0].Start
		paragraph.SetSource(lines[:1])
	}
}

// A skipper tells which stretches of one document can be left unparsed.
type skipper struct {
	scanner
	labels definedLabels
	// resume is past what is known to need parsing, so that nothing is looked at twice.
	resume int
}

func newSkipper(source []byte) *skipper {
	return &skipper{scanner: scanner{text: source}, labels: labelsDefinedIn(source)}
}

// linklessUntil returns the start of the first stretch from start that needs parsing.
func (sk *skipper) linklessUntil(start int) int {
	for start < len(sk.text) {
		end, linkless := sk.stretch(sk.lineAt(start))
		if !linkless {
			sk.resume = end
			break
		}
		start = end
	}
	return start
}

// stretch looks at the blocks from first up to the next line that is sure to
// start afresh: a fence at the margin, or text at the margin after a blank line.
func (sk *skipper) stretch(first span) (end int, linkless bool) {
	if fence := sk.fenceOpening(first); fence != nil {
		end = sk.fenceEnd(first, fence)
		return end, !bytes.Contains(sk.text[first.start:end], []byte("://"))
	}
	line, afterBlank := first, false
	for ; line.start < line.end; line = sk.lineAt(line.end) {
		content := sk.skip(line.start, line.end, isBlank)
		if line != first && content == line.start && (afterBlank || sk.fenceOpening(line) != nil) {
			break
		}
		afterBlank = content == line.end
		// These may open a block that runs on past blank lines.
		if !afterBlank && (sk.hasAt(content, "<") || sk.hasAt(content, "```") || sk.hasAt(content, "~~~")) {
			return line.end, false
		}
	}
	return line.start, !sk.mayHaveLinks(span{first.start, line.start})
}

func (sk *skipper) mayHaveLinks(at span) bool {
	content := sk.slice(at)
	if bytes.IndexByte(content, '[') >= 0 && (bytes.Contains(content, []byte("](")) || sk.labels.mayBeUsedIn(content)) {
		return true
	}
	if _, afterTag, ok := bytes.Cut(content, []byte("<")); ok && bytes.IndexByte(afterTag, '=') >= 0 {
		return true
	}
	if bytes.Contains(content, []byte("://")) {
		return true
	}
	sk.reset(sk.text)
	sk.running(at, style{prose: true})
	return len(sk.hits) > 0
}

// fenceOpening returns the backticks or tildes with which a line opens a fence at the margin, or nil.
func (s *scanner) fenceOpening(line span) []byte {
	if !s.hasAt(line.start, "```") && !s.hasAt(line.start, "~~~") {
		return nil
	}
	mark := s.text[line.start]
	end := s.skip(line.start, line.end, func(c byte) bool { return c == mark })
	if mark == '`' && bytes.IndexByte(s.text[end:line.end], '`') >= 0 {
		return nil
	}
	return s.text[line.start:end]
}

// fenceEnd returns the end of the line that closes the fence, or of the text.
func (s *scanner) fenceEnd(opening span, fence []byte) int {
	const maxIndent = 3
	for line := s.lineAt(opening.end); line.start < line.end; line = s.lineAt(line.end) {
		start := s.skip(line.start, min(line.start+maxIndent, line.end), func(c byte) bool { return c == ' ' })
		end := s.skip(start, line.end, func(c byte) bool { return c == fence[0] })
		if end-start >= len(fence) && s.skip(end, line.end, isBlank) == line.end {
			return line.end
		}
	}
	return len(s.text)
}

// isBlank is Markdown's white space, which has no form feed.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
