package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

// isLeftOpen reports whether a block of code hides a link because its author forgot to close the fence.
// It then runs to the end of the document, or through what was meant to open the next block.
func isLeftOpen(text scan.Text, block *ast.CodeBlock, code scan.Span) bool {
	if block.CodeBlockKind != ast.CodeBlockKindFenced || block.Parent().Kind() != ast.KindDocument {
		return false
	}
	if code.End < len(text) {
		fence := fenceOpening(text, text.LineAt(block.Pos()))
		before, after, _ := bytes.Cut(text.Slice(code), slices.Concat([]byte("\n"), fence))
		namesLanguage := ascii.IsLetter(scan.Text(after).ByteAt(0))
		return namesLanguage && bytes.Contains(before, []byte("]("))
	}
	return bytes.Contains(text.Slice(code), []byte("]("))
}

// fenceOpening returns the backticks or tildes with which a line opens a fence at the margin, or nil.
func fenceOpening(text scan.Text, line scan.Span) []byte {
	if !text.HasAt(line.Start, "```") && !text.HasAt(line.Start, "~~~") {
		return nil
	}
	mark := text[line.Start]
	end := text.Skip(line.Start, line.End, func(c byte) bool { return c == mark })
	if mark == '`' && bytes.IndexByte(text[end:line.End], '`') >= 0 {
		return nil
	}
	return text[line.Start:end]
}

// fenceEnd returns the end of the line that closes the fence, or of the text.
func fenceEnd(text scan.Text, opening scan.Span, fence []byte) int {
	const maxIndent = 3
	for line := text.LineAt(opening.End); line.Start < line.End; line = text.LineAt(line.End) {
		start := text.Skip(line.Start, min(line.Start+maxIndent, line.End), func(c byte) bool { return c == ' ' })
		end := text.Skip(start, line.End, func(c byte) bool { return c == fence[0] })
		if end-start >= len(fence) && text.Skip(end, line.End, isBlank) == line.End {
			return line.End
		}
	}
	return len(text)
}
