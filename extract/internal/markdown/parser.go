package markdown

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// linkParser leaves out emphasis, which cannot change where a link is and
// would cut bare addresses at their underscores.
var linkParser = sync.OnceValue(func() parser.Parser {
	return newParser(
		markdownBlocks(),
		parser.WithBlockParsers(util.Prioritized[parser.BlockParser](skipParser{}, 0)),
		parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](skipInlines{}, 1000)),
	)
})

// headingParser reads emphasis too, since a heading's slug is made without its markup.
var headingParser = sync.OnceValue(func() parser.Parser { return newParser(markdownBlocks(), emphasis()...) })

func emphasis() []parser.Option {
	return []parser.Option{
		parser.WithInlineParsers(util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithExtensions(extension.NewStrikethroughParser()),
	}
}

// markdownBlocks are the blocks that MDX reads differently.
func markdownBlocks() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)
}

// newParser returns a parser for GitHub's Markdown that takes linear time.
func newParser(blocks parser.Option, more ...parser.Option) parser.Parser {
	return parser.New(append([]parser.Option{
		parser.WithDefaultParsers(false),
		blocks,
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized[parser.BlockParser](shallow{parser.NewListParser()}, 300),
			util.Prioritized(parser.NewListItemParser(), 400),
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

var frontMatter = regexp.MustCompile(`(?s)\A(?:---[ \t\r]*\n\s*(?:#|[^\n:]+:).*?\n(?:---|\.\.\.)|\+\+\+[ \t\r]*\n.*?\n\+\+\+)[ \t\r]*(?:\n|\z)`)

// frontMatterEnd returns the length of a document's YAML or TOML front matter.
func frontMatterEnd(source []byte) int { return len(frontMatter.Find(source)) }

// withoutFrontMatter blanks the front matter, so that offsets stay as they are.
func withoutFrontMatter(source []byte) []byte {
	end := frontMatterEnd(source)
	if end == 0 {
		return source
	}
	return append(bytes.Repeat([]byte{'\n'}, end), source[end:]...)
}
