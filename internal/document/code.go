package document

import (
	"github.com/yuin/goldmark/v2/ast"

	"github.com/linkvet/linkvet/internal/mdparser"
)

// A Span is a half-open range of a document's bytes.
type Span struct{ Start, End int }

// CodeOf returns the code blocks and code spans of a document in Markdown or MDX, in order.
func CodeOf(source []byte, format Format) (code []Span) {
	start := FrontMatterOf(source).End
	var walk func(ast.Node)
	walk = func(parent ast.Node) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			switch node := node.(type) {
			case *ast.CodeBlock:
				if lines := node.Value.Segments(); len(lines) > 0 {
					code = append(code, Span{start + lines[0].Start, start + lines[len(lines)-1].Stop})
				}
			case *ast.CodeSpan:
				if parts := node.Value.Indices(); len(parts) > 0 && !node.Value.IsOwned() {
					code = append(code, Span{start + parts[0].Start, start + parts[len(parts)-1].Stop})
				}
			default:
				walk(node)
			}
		}
	}
	syntax := mdparser.Markdown
	if format == MDX {
		syntax = mdparser.MDX
	}
	walk(mdparser.New(syntax).Parse(source[start:]))
	return code
}
