package mdparser

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// The parser takes quadratic time on a few shapes that no real document has.
// The wrappers here read what is past their limits as text, whose addresses
// are still found.
const (
	maxOpenBlocks   = 64
	maxOpenBrackets = 256
	maxBackticks    = 64
	// maxCellsPerByte limits the empty cells that fill up a table's short rows.
	maxCellsPerByte = 4
	// definitionsAtOnce is how many lines of definitions are parsed as one paragraph.
	definitionsAtOnce = 256
)

// shallow limits how deep lists, quotes and other containers nest.
func shallow(container parser.BlockParser) parser.BlockParser {
	return guard{container, func(_ []byte, pc parser.Context) bool { return len(pc.OpenedBlocks()) < maxOpenBlocks }}
}

// definitionBreaker starts a new paragraph in a long run of definitions.
type definitionBreaker struct{ parser.BlockParser }

func (definitionBreaker) Trigger() []byte             { return []byte{'['} }
func (definitionBreaker) CanInterruptParagraph() bool { return true }

func (d definitionBreaker) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	open, ok := pc.LastOpenedBlock().Node.(*ast.Paragraph)
	if !ok || len(open.Source()) < definitionsAtOnce {
		return nil, parser.NoChildren
	}
	first := open.Source()[0]
	line, _ := reader.PeekLine()
	if !bytes.Contains(line, []byte("]:")) || !bytes.Contains(reader.Source()[first.Start:first.Stop], []byte("]:")) {
		return nil, parser.NoChildren
	}
	return d.BlockParser.Open(parent, reader, pc)
}

// sparseTableGuard keeps a paragraph from becoming a table of mostly empty cells.
type sparseTableGuard struct{}

func (sparseTableGuard) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	lines := paragraph.Source()
	if len(lines) <= maxCellsPerByte {
		return
	}
	widest, size := 0, 0
	for _, line := range lines {
		widest = max(widest, bytes.Count(reader.Source()[line.Start:line.Stop], []byte{'|'}))
		size += line.Len()
	}
	if widest*len(lines) > maxCellsPerByte*size {
		// Any block of text will do, as only a paragraph can become a table.
		block := ast.NewHeading(6, ast.HeadingKindATX)
		block.SetSource(lines)
		paragraph.Parent().ReplaceChild(paragraph, block)
	}
}

// shallowLinks limits how many brackets can be open in a block.
type shallowLinks struct{ parser.InlineParser }

var openBracketsKey = parser.NewContextKey()

func (s shallowLinks) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	open, _ := pc.Get(openBracketsKey).(int)
	closes := block.Peek() == ']'
	if !closes && open >= maxOpenBrackets {
		return nil
	}
	node := s.InlineParser.Parse(parent, block, pc)
	if closes {
		pc.Set(openBracketsKey, max(open-1, 0))
	} else if node != nil && node.Kind() != ast.KindLink && node.Kind() != ast.KindImage {
		pc.Set(openBracketsKey, open+1)
	}
	return node
}

func (s shallowLinks) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	pc.Set(openBracketsKey, 0)
	if inner, ok := s.InlineParser.(parser.CloseBlocker); ok {
		inner.CloseBlock(parent, block, pc)
	}
}

// shortCodeSpans limits the run of backticks that opens a code span.
type shortCodeSpans struct{ parser.InlineParser }

func (s shortCodeSpans) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, at := block.PeekLine()
	run := len(line) - len(bytes.TrimLeft(line, "`"))
	if run <= maxBackticks {
		return s.InlineParser.Parse(parent, block, pc)
	}
	block.Advance(run)
	return ast.NewText(text.NewSingleLineValueFromSegment(at.WithStop(at.Start+run), block.Decoder()))
}
