package input

import (
	"bytes"
	"unicode/utf8"
)

// A Position is a place in an input.
type Position struct {
	Offset int64 // in bytes
	// Line and Column count from 1. Columns are Unicode code points.
	Line, Column int
}

// Advance moves the position past the text.
func (p *Position) Advance(text []byte) {
	p.Offset += int64(len(text))
	if breaks := bytes.Count(text, []byte{'\n'}); breaks > 0 {
		p.Line, p.Column = p.Line+breaks, 1
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Column += utf8.RuneCount(text)
}
