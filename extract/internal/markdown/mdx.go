package markdown

import (
	"regexp"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

var (
	mdxComment = regexp.MustCompile(`(?s)\{/\*.*?\*/\}`)
	// mdxScript matches an expression, or a block of imports and exports.
	mdxScript = regexp.MustCompile(`\{[^{}\n]*\}|(?m:^)(?:import|export) (?:[^\r\n]+\r?\n?)+`)
)

// ScanMDX reads a document in MDX. It never fails.
func ScanMDX(s *scan.Scanner) error {
	(&document{Scanner: s, parser: mdxParser(), parseAll: true}).scan()
	dropCalls(s, mdxScript)
	comments := outsideCode(s, mdxComment)
	for i, found := range s.Hits {
		if comments.Cover(found.Start) {
			s.Hits[i].Place = scan.InComment
		}
	}
	return nil
}

var (
	mdxParser        = sync.OnceValue(func() parser.Parser { return newParser(mdxBlocks()) })
	mdxHeadingParser = sync.OnceValue(func() parser.Parser { return newParser(mdxBlocks(), emphasis()...) })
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

var opaqueTag = regexp.MustCompile(`^\s*<(?:!--|(?:script|style|pre)\b)`)

func (o opaqueHTML) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !opaqueTag.Match(line) {
		return nil, parser.NoChildren
	}
	return o.BlockParser.Open(parent, reader, pc)
}
