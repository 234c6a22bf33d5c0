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

// markdownBlocks are the blocks that MDX reads differently.
func markdownBlocks() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized[parser.BlockParser](markdownInHTML{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized[parser.BlockParser](shallow{indentedContainer{}}, 950),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)
}

// New returns a parser that leaves out emphasis, which cannot change where a
// link is and would cut bare addresses at their underscores.
func New(syntax Syntax, more ...parser.Option) parser.Parser {
	blocks := markdownBlocks()
	if syntax == MDX {
		blocks = mdxBlocks()
	}
	return parser.New(append([]parser.Option{
		parser.WithDefaultParsers(false),
		blocks,
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized[parser.BlockParser](shallow{fencedContainer{}}, 650),
			util.Prioritized[parser.BlockParser](shallow{parser.NewBlockquoteParser()}, 800),
			util.Prioritized[parser.BlockParser](definitionBreaker{parser.NewParagraphParser()}, 1100),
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
