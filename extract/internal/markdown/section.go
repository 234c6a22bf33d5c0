package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	extensionast "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// sectionBytes bounds the syntax tree, which takes some ten times the memory of its text.
const sectionBytes = 256 << 10

// sections parses a large document a section at a time. The last block of each may have been
// cut short, so it is left for the next, which starts there.
func (w *walker) sections(source []byte) {
	whole := w.Scanner
	defer func() { w.Scanner = whole }()
	section := &scan.Scanner{Describe: whole.Describe}
	w.Scanner = section
	for start, size := 0, w.sectionBytes; start < len(source); {
		end := scan.Text(source).LineAt(min(start+size, len(source))).End
		root := w.parse(source[start:end])
		if end < len(source) && !isLongRun(root, end-start) {
			end = start + removeLastBlock(root, source[start:end])
		}
		if end == start {
			size *= 2
			continue
		}
		section.Reset(whole.Text[start:])
		section.Floor = max(0, whole.Floor-start)
		w.blocks(root)
		whole.Append(section, start)
		start = end
		size = w.sectionBytes
	}
}

// removeLastBlock returns the start of the line on which that began. Of a list it removes only the last
// item. Other blocks go back to a blank line, since a later line can make a paragraph a heading or a table.
func removeLastBlock(root ast.Node, source []byte) (lineStart int) {
	for root.HasChildren() {
		last := root.LastChild()
		if last.Kind() == ast.KindList && last.HasChildren() {
			last = last.LastChild()
		}
		last.Parent().RemoveChild(last)
		lineStart = bytes.LastIndexByte(source[:startOf(last)], '\n') + 1
		above := source[len(bytes.TrimRight(source[:lineStart], " \t\r\n")):lineStart]
		followsBlankLine := bytes.Count(above, []byte("\n")) > 1
		sharesLine := root.HasChildren() && startOf(root.LastChild()) >= lineStart // Both were one paragraph.
		isClean := followsBlankLine && !sharesLine
		if isClean || last.Kind() == ast.KindListItem {
			return lineStart
		}
	}
	return 0
}

// startOf returns 0 for a block that does not know its place.
func startOf(block ast.Node) int {
	if paragraph, ok := block.(*ast.Paragraph); ok {
		return max(0, paragraph.BaseNode.Pos()) // Its own Pos goes by its lines, which the parser has dropped.
	}
	return max(0, block.Pos())
}

// isLongRun reports whether a section ends in a paragraph or a table that is longer than any that people write.
// That is a program's list, which can be cut at any line.
func isLongRun(root ast.Node, size int) bool {
	last := root.LastChild()
	if last == nil || size-startOf(last) < sectionBytes {
		return false
	}
	return last.Kind() == ast.KindParagraph || last.Kind() == extensionast.KindTable
}
