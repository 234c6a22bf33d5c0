package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/mdparser"
)

// Most of a document has no links, and building a tree for it would be most of the work.

// nextWanted returns the start of the first stretch from start that needs parsing.
func (c *cursor) nextWanted(start int) int {
	for start < len(c.Text) {
		end, isWanted := c.stretch(c.LineAt(start))
		if isWanted {
			c.resume = end
			break
		}
		start = end
	}
	return start
}

// stretch looks at the blocks from first up to the next line that is sure to
// start afresh: a fence at the margin, or text at the margin after a blank line.
func (c *cursor) stretch(first scan.Span) (end int, isWanted bool) {
	if fence := fenceOpening(c.Text, first); fence != nil {
		end = fenceEnd(c.Text, first, fence)
		code := c.Text[first.Start:end]
		hasLinks := bytes.Contains(code, []byte("://")) || bytes.Contains(code, []byte("]("))
		return end, hasLinks || mdparser.ProseFence(c.Slice(first)) != nil
	}
	line, afterBlank := first, false
	for ; line.Start < line.End; line = c.LineAt(line.End) {
		content := c.Skip(line.Start, line.End, isBlank)
		isAtMargin := line != first && content == line.Start
		startsAfresh := afterBlank || fenceOpening(c.Text, line) != nil
		if isAtMargin && startsAfresh {
			break
		}
		afterBlank = content == line.End
		// These may open a block that runs on past blank lines.
		if c.HasAt(content, "<") || c.HasAt(content, "```") || c.HasAt(content, "~~~") {
			return line.End, true
		}
	}
	return line.Start, c.wants(scan.Between(first.Start, line.Start))
}

// isBlank is Markdown's white space, which has no form feed.
func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// skipInlines spares the inline parser the paragraphs, mostly in lists, that
// share a stretch with a link but have none of their own.
type skipInlines struct{}

func (skipInlines) Transform(paragraph *ast.Paragraph, _ text.Reader, pc parser.Context) {
	c, _ := pc.Get(cursorKey).(*cursor)
	if lines := paragraph.Source(); c.wants != nil && len(lines) > 0 && !c.wants(spanOfLines(lines)) {
		// With no line at all, an underline after it would not make it a heading.
		lines[0].Stop = lines[0].Start
		paragraph.SetSource(lines[:1])
	}
}

// mayHaveLinks returns a test of a document's stretches.
func mayHaveLinks(source scan.Text, hasDefinitions bool) func(scan.Span) bool {
	var trial scan.Scanner
	return func(at scan.Span) bool {
		content := source.Slice(at)
		has := func(mark string) bool { return bytes.Contains(content, []byte(mark)) }
		hasLink := has("]") && (hasDefinitions || has("](") || has("]["))
		_, afterTag, _ := bytes.Cut(content, []byte("<"))
		hasAttribute := bytes.Contains(afterTag, []byte("="))
		// Character references may spell any part of an address.
		hasEntity := has("&") && (has("&#") || has(":&"))
		if hasLink || hasAttribute || hasEntity || has("://") {
			return true
		}
		trial.Reset(source)
		trial.ScanText(at, scan.Style{Prose: true})
		return len(trial.Hits) > 0
	}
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
