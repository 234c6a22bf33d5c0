package data

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// A value is one field's text, with where it came from. Unlike a scan.Decoded
// it keeps no table of its escapes, which in a dump can outweigh the text.
type value struct {
	text []byte // with the escapes resolved
	// isCut means that the input may have ended within the value.
	isCut bool
	// isOneLine means that its line breaks count as columns, as in Parquet.
	isOneLine bool

	source  []byte
	start   int // of the value in source, which ends with it
	escapes *escaping
	// locate returns the position of an offset in source. Offsets never decrease.
	locate func(offset int) input.Position

	buffer []byte // reused for the next value
}

// set makes v the value that a span of the source spells. escapes may be nil.
func (v *value) set(source []byte, at scan.Span, escapes *escaping) {
	v.source, v.start, v.escapes, v.text = source[:at.End], at.Start, escapes, source[at.Start:at.End]
	if escapes == nil || bytes.IndexByte(v.text, escapes.mark) < 0 {
		v.escapes = nil
		return
	}
	v.buffer = v.buffer[:0]
	for rest := v.text; len(rest) > 0; {
		var size int
		v.buffer, size = escapes.appendPiece(v.buffer, rest)
		rest = rest[size:]
	}
	v.text = v.buffer
}

// clone returns a value that outlasts the input's buffers. It cannot be located.
func (v *value) clone() value {
	kept := value{source: bytes.Clone(v.source[v.start:]), escapes: v.escapes, isOneLine: v.isOneLine, isCut: v.isCut}
	kept.text = kept.source
	if v.escapes != nil {
		kept.text = bytes.Clone(v.text)
	}
	return kept
}

// A cursor finds where in the source the offsets of a value's text are, from left to right.
type cursor struct {
	*value
	textOffset, sourceOffset int
}

func (v *value) cursor() cursor { return cursor{v, 0, v.start} }

// seek moves on to an offset in the text, and returns that in the source.
func (c *cursor) seek(offset int) int {
	if c.escapes == nil {
		return c.start + offset
	}
	for c.textOffset < offset {
		rest := c.source[c.sourceOffset:]
		textSize, sourceSize := c.escapes.pieceSize(rest, offset-c.textOffset)
		c.textOffset, c.sourceOffset = c.textOffset+textSize, c.sourceOffset+sourceSize
	}
	return c.sourceOffset
}
