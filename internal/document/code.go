package document

import (
	"slices"

	"github.com/yuin/goldmark/v2/ast"
)

// A Span is a half-open range of a document's bytes.
type Span struct{ Start, End int }

// CodeOf returns the code blocks and code spans of a document in Markdown or MDX, in order.
func CodeOf(source []byte, format Format) (code []Span) {
	var walk func(ast.Node)
	walk = func(parent ast.Node) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			switch node := node.(type) {
			case *ast.CodeBlock:
				if lines := node.Value.Segments(); len(lines) > 0 {
					code = append(code, Span{lines[0].Start, lines[len(lines)-1].Stop})
				}
			case *ast.CodeSpan:
				if parts := node.Value.Indices(); len(parts) > 0 && !node.Value.IsOwned() {
					code = append(code, Span{parts[0].Start, parts[len(parts)-1].Stop})
				}
			default:
				walk(node)
			}
		}
	}
	walk(parsers[format]().Parse(WithoutFrontMatter(source)))
	slices.SortFunc(code, func(a, b Span) int { return a.Start - b.Start }) // Footnotes come last in the tree.
	return code
}
