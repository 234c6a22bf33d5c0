package mdparser

import (
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// mdxBlocks differ from Markdown's in that components hold Markdown, and indent it.
func mdxBlocks() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized[parser.BlockParser](anyIndent{parser.NewATXHeadingParser()}, 600),
		util.Prioritized[parser.BlockParser](anyIndent{parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized[parser.BlockParser](opaqueHTML{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized[parser.BlockParser](anyIndent{parser.NewParagraphParser()}, 1000),
	)
}

// anyIndent lets a block open and close however deep it is indented.
type anyIndent struct{ parser.BlockParser }

func (anyIndent) CanAcceptIndentedLine() bool { return true }

func (a anyIndent) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if line, _ := reader.PeekLine(); !util.IsBlank(line) {
		reader.Advance(util.TrimLeftSpaceLength(line))
	}
	return a.BlockParser.Continue(node, reader, pc)
}

// opaqueHTML opens only the HTML blocks that can hold no Markdown.
type opaqueHTML struct{ parser.BlockParser }

var opaqueTag = lazyregexp.New(`^\s*<(?:!--|(?:script|style|pre)\b)`)

func (o opaqueHTML) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !opaqueTag().Match(line) {
		return nil, parser.NoChildren
	}
	return o.BlockParser.Open(parent, reader, pc)
}
