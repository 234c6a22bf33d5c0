package markdown

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

// OpenFence returns the line of a fence that its author forgot to close and that hides a link, or 0.
// It runs to the end of the document, or through what was meant to open the next block of code.
func OpenFence(text scan.Text) (line int) {
	for offset := 0; ; {
		opening, fence := nextFence(text, offset)
		if fence == nil {
			return 0
		}
		end, isClosed := fenceEnd(text, opening, fence)
		code := text[opening.End:end]
		if isClosed {
			next, nextMark := nextFence(code, 0)
			namesLanguage := ascii.IsLetter(code.ByteAt(next.Start + len(nextMark)))
			if !bytes.Equal(nextMark, fence) || !namesLanguage {
				next.Start = 0
			}
			code = code[:next.Start]
		}
		if bytes.Contains(code, []byte("](")) {
			return 1 + bytes.Count(text[:opening.Start], []byte("\n"))
		}
		offset = end
	}
}

// nextFence returns the first line from offset on that starts with a fence, and its backticks or tildes.
func nextFence(text scan.Text, offset int) (line scan.Span, fence []byte) {
	for line = text.LineAt(offset); line.Start < line.End; line = text.LineAt(line.End) {
		if fence = fenceOpening(text, line); fence != nil {
			break
		}
	}
	return line, fence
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
func fenceEnd(text scan.Text, opening scan.Span, fence []byte) (end int, isClosed bool) {
	const maxIndent = 3
	for line := text.LineAt(opening.End); line.Start < line.End; line = text.LineAt(line.End) {
		start := text.Skip(line.Start, min(line.Start+maxIndent, line.End), func(c byte) bool { return c == ' ' })
		end := text.Skip(start, line.End, func(c byte) bool { return c == fence[0] })
		if end-start >= len(fence) && text.Skip(end, line.End, isBlank) == line.End {
			return line.End, true
		}
	}
	return len(text), false
}
