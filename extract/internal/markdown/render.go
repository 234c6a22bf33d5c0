package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
)

// Render returns a Markdown document as HTML, with its own HTML left in.
func Render(source []byte) ([]byte, error) { return render(headingParser(), source) }

// RenderMDX is Render for MDX.
func RenderMDX(source []byte) ([]byte, error) { return render(mdxHeadingParser(), source) }

func render(markup parser.Parser, source []byte) ([]byte, error) {
	source = withoutFrontMatter(source)
	var page bytes.Buffer
	err := renderer.New(renderer.WithUnsafe(), renderer.WithExtensions(
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewFootnoteHTMLRenderer(),
	)).Render(&page, source, markup.Parse(source))
	return page.Bytes(), err
}
