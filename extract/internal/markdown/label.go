package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// labelOf returns the text that a reader sees for a link, or an image's description.
func (w *walker) labelOf(link ast.Node) string {
	if !w.Describe {
		return ""
	}
	var label strings.Builder
	w.writeText(&label, link)
	return withoutEmphasis(label.String())
}

func (w *walker) writeText(label *strings.Builder, parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch inline := node.(type) {
		case *ast.Text:
			label.WriteString(inline.Value.Value(w.Text))
			if inline.SoftLineBreak() || inline.HardLineBreak() {
				label.WriteByte(' ')
			}
		case *ast.CodeSpan:
			label.WriteString(inline.Value.Value(w.Text))
		default:
			w.writeText(label, node)
		}
	}
}

// withoutEmphasis removes the marks around a whole label, which the parser leaves in.
func withoutEmphasis(label string) string {
	for len(label) > 2 && label[0] == label[len(label)-1] {
		isEmphasis := label[0] == '*' || label[0] == '_' && label[1] != '_' // __init__ is a name.
		if !isEmphasis {
			break
		}
		label = label[1 : len(label)-1]
	}
	return label
}
