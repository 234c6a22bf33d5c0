package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/mdparser"
)

var (
	markdownOutliner = outlineParser(mdparser.Markdown)
	mdxOutliner      = outlineParser(mdparser.MDX)
)

// outlineParser reads emphasis too, since a heading's slug is made without its markup.
func outlineParser(syntax mdparser.Syntax) parser.Parser {
	return mdparser.New(syntax,
		parser.WithInlineParsers(util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithExtensions(extension.NewStrikethroughParser()))
}

// Outline returns that of a document in Markdown or MDX.
func Outline(source []byte, isMDX bool) document.Outline {
	outliner := markdownOutliner
	if isMDX {
		outliner = mdxOutliner
	}
	source = source[document.FrontMatterOf(source).End:]
	var page bytes.Buffer
	_ = renderer.New(renderer.WithUnsafe(), renderer.WithExtensions( // A buffer does not fail.
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
	)).Render(&page, source, outliner.Parse(source))
	outline := html.RenderedOutline(page.Bytes())
	outline.AddListedIDs(source, isMDX)
	return outline
}
