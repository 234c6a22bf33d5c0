package data

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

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
