// Package mdparser sets up the one Markdown parser that links and anchors are
// both read with.
//
// It is goldmark with GitHub's extensions, kept to linear time. It also reads
// the blocks of other dialects that CommonMark would take for code, such as
// MkDocs' admonitions and MyST's directives. Those are known by their syntax
// alone, whatever site a file belongs to.
package mdparser

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// Syntax is a family of dialects that one parser can read.
type Syntax uint8

// The syntaxes.
const (
	Markdown Syntax = iota
	MDX
)

// New returns a parser that leaves out emphasis, which cannot change where a
// link is and would cut bare addresses at their underscores.
func New(syntax Syntax, more ...parser.Option) parser.Parser {
	heading, fence, paragraph := parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewParagraphParser()
	blocks := parser.WithBlockParsers(
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(heading, 600),
		util.Prioritized(fence, 700),
		util.Prioritized[parser.BlockParser](guard{parser.NewHTMLBlockParser(), lacksMarkdownAttribute}, 900),
		util.Prioritized(shallow(indentedContainer{}), 950),
		util.Prioritized(paragraph, 1000),
	)
	if syntax == MDX {
		blocks = parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](anyIndent{heading}, 600),
			util.Prioritized[parser.BlockParser](anyIndent{fence}, 700),
			util.Prioritized[parser.BlockParser](guard{parser.NewHTMLBlockParser(), holdsNoMarkdown}, 900),
			util.Prioritized[parser.BlockParser](anyIndent{paragraph}, 1000),
		)
	}
	return parser.New(append([]parser.Option{
		parser.WithDefaultParsers(false),
		blocks,
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(shallow(parser.NewListParser()), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(shallow(fencedContainer{}), 650),
			util.Prioritized(shallow(parser.NewBlockquoteParser()), 800),
			util.Prioritized[parser.BlockParser](definitionBreaker{paragraph}, 1100),
		),
		parser.WithInlineParsers(
			util.Prioritized[parser.InlineParser](shortCodeSpans{parser.NewCodeSpanParser()}, 100),
			util.Prioritized[parser.InlineParser](shallowLinks{parser.NewLinkParser()}, 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
		parser.WithParagraphTransformers(
			util.Prioritized[parser.ParagraphTransformer](definitionFinder{}, 100),
			util.Prioritized[parser.ParagraphTransformer](sparseTableGuard{}, 150),
		),
		parser.WithExtensions(extension.NewTableParser(), extension.NewFootnoteParser()),
	}, more...)...)
}

// definitionFinder is the parser's own, spared the paragraphs that cannot be definitions.
type definitionFinder struct{}

func (definitionFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := paragraph.Source()
	if len(lines) == 0 {
		return
	}
	content := bytes.TrimSpace(reader.Source()[lines[0].Start:lines[len(lines)-1].Stop])
	if bytes.HasPrefix(content, []byte("[")) && bytes.Contains(content, []byte("]:")) {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// A guard opens its block only on the lines that it allows.
type guard struct {
	parser.BlockParser
	allows func(line []byte, pc parser.Context) bool
}

func (g guard) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !g.allows(line, pc) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}
