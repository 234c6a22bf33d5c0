package extract

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// linkParser reads GitHub's Markdown, less the emphasis, which cannot change
// where a link is and would cut bare addresses at their underscores.
var linkParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](skipParser{}, 0),
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewHTMLBlockParser(), 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
		),
		parser.WithParagraphTransformers(
			util.Prioritized[parser.ParagraphTransformer](definitionFinder{}, 100),
			util.Prioritized[parser.ParagraphTransformer](skipInlines{}, 1000),
		),
		parser.WithExtensions(extension.TableParser, extension.FootnoteParser),
	)
})

func checkNesting([]byte) error { return nil }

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
