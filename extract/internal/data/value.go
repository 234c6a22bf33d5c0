package data

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/input"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// endsInEscape reports whether a quote after the text would be an escaped one.
func endsInEscape(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}

var (
	jsonEscapes   = &scan.Escapes{Mark: '\\', Resolve: jsonEscape}
	tsvEscapes    = &scan.Escapes{Mark: '\\', Resolve: tsvEscape}
	doubledQuotes = &scan.Escapes{Mark: '"', Resolve: doubledQuote}
)

func doubledQuote(text []byte) (rune, int) {
	if bytes.HasPrefix(text, []byte(`""`)) {
		return '"', len(`""`)
	}
	return '"', 1
}

// tsvEscape resolves what databases and jq write for the characters that a cell cannot hold.
func tsvEscape(text []byte) (rune, int) {
	if len(text) > 1 && bytes.ContainsAny(text[1:2], `\nrt`) {
		return jsonEscape(text)
	}
	return '\\', 1
}

func jsonEscape(text []byte) (r rune, size int) {
	const unitSize = len(`\u0000`)
	if len(text) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), len(`\n`)
		}
	}
	r, ok := scan.CodeUnit(text)
	if !ok {
		return '\\', 1
	}
	if low, ok := scan.CodeUnit(text[unitSize:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), 2 * unitSize
	}
	return r, unitSize
}

// A value is one field's text, with where it came from.
type value struct {
	text []byte // with the escapes resolved
	// isCut means that the input may have ended within the value.
	isCut bool
	// isOneLine means that its line breaks count as columns, as in Parquet.
	isOneLine bool

	source  []byte
	escapes *scan.Escapes
	// locate returns the position of start, the value's offset in the input's buffer. Offsets never decrease.
	locate func(offset int) input.Position
	start  int
	buffer []byte // reused for the next value
}

// set makes v the value that a span of the input's buffer spells. escapes may be nil.
func (v *value) set(source scan.Text, at scan.Span, escapes *scan.Escapes) {
	v.source = source.Slice(at)
	v.start = at.Start
	v.text = v.source
	v.escapes = nil
	if escapes != nil && bytes.IndexByte(v.source, escapes.Mark) >= 0 {
		v.escapes = escapes
		v.buffer = escapes.Append(v.buffer[:0], v.source)
		v.text = v.buffer
	}
}

// clone returns a value that outlasts the input's buffers. It cannot be located.
func (v *value) clone() value {
	kept := value{source: bytes.Clone(v.source), escapes: v.escapes, isOneLine: v.isOneLine, isCut: v.isCut}
	kept.text = kept.source
	if v.escapes != nil {
		kept.text = bytes.Clone(v.text)
	}
	return kept
}
