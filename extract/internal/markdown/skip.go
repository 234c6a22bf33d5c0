package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/mdparser"
)

var linkParser = sync.OnceValue(func() parser.Parser {
	return mdparser.New(mdparser.Markdown,
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](skipParser{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](skipInlines{}, 1000)),
	)
})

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

// skipInlines spares the inline parser the paragraphs, mostly in lists, that
// share a stretch with a link but have none of their own.
type skipInlines struct{}

func (skipInlines) Transform(paragraph *ast.Paragraph, _ text.Reader, pc parser.Context) {
	sk, ok := pc.Get(skipperKey).(*skipper)
	if lines := paragraph.Source(); ok && len(lines) > 0 &&
		!sk.mayHaveLinks(scan.Between(lines[0].Start, lines[len(lines)-1].Stop)) {
		// With no line at all, an underline after it would not make it a heading.
		lines[0].Stop = lines[0].Start
		paragraph.SetSource(lines[:1])
	}
}

// A skipper tells which stretches of one document can be left unparsed.
type skipper struct {
	scan.Scanner
	labels definedLabels
	// resume is past what is known to need parsing, so that nothing is looked at twice.
	resume int
}

func newSkipper(source []byte) *skipper {
	return &skipper{Scanner: scan.Scanner{Text: source}, labels: labelsDefinedIn(source)}
}

// linklessUntil returns the start of the first stretch from start that needs parsing.
func (sk *skipper) linklessUntil(start int) int {
	for start < len(sk.Text) {
		end, linkless := sk.stretch(sk.LineAt(start))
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
func (sk *skipper) stretch(first scan.Span) (end int, linkless bool) {
	if fence := fenceOpening(sk.Text, first); fence != nil {
		end, _ = fenceEnd(sk.Text, first, fence)
		return end, !bytes.Contains(sk.Text[first.Start:end], []byte("://")) && !mdparser.OpensProseFence(sk.Slice(first))
	}
	line, afterBlank := first, false
	for ; line.Start < line.End; line = sk.LineAt(line.End) {
		content := sk.Skip(line.Start, line.End, isBlank)
		isAtMargin := line != first && content == line.Start
		startsAfresh := afterBlank || fenceOpening(sk.Text, line) != nil
		if isAtMargin && startsAfresh {
			break
		}
		afterBlank = content == line.End
		// These may open a block that runs on past blank lines.
		if sk.HasAt(content, "<") || sk.HasAt(content, "```") || sk.HasAt(content, "~~~") {
			return line.End, false
		}
	}
	return line.Start, !sk.mayHaveLinks(scan.Between(first.Start, line.Start))
}

func (sk *skipper) mayHaveLinks(at scan.Span) bool {
	content := sk.Slice(at)
	if bytes.IndexByte(content, '[') >= 0 {
		if bytes.Contains(content, []byte("](")) || sk.labels.mayBeUsedIn(content) {
			return true
		}
		if _, _, ok := nextReference(sk.Text, at); ok {
			return true
		}
	}
	if _, afterTag, ok := bytes.Cut(content, []byte("<")); ok && bytes.IndexByte(afterTag, '=') >= 0 {
		return true
	}
	// Character references may spell any part of an address.
	hasEntity := bytes.Contains(content, []byte("&#")) || bytes.Contains(content, []byte(":&"))
	if hasEntity || bytes.Contains(content, []byte("://")) {
		return true
	}
	sk.Reset(sk.Text)
	sk.ScanText(at, scan.Style{Prose: true})
	return len(sk.Hits) > 0
}

// isBlank is Markdown's white space, which has no form feed.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }
