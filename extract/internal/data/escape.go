package data

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// endsInEscape reports whether a quote after the text would be an escaped one.
func endsInEscape(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}

// An escaping is a format's way to write the characters that would end a value.
// A piece of such text is one escape, or a run that has none.
type escaping struct {
	mark byte // starts each escape
	// resolve returns what the escape at the start of the text stands for, and
	// its size. A mark that starts no escape stands for itself, so any text will do.
	resolve func(text []byte) (rune, int)
}

var (
	jsonEscapes   = &escaping{'\\', jsonEscape}
	tsvEscapes    = &escaping{'\\', tsvEscape}
	doubledQuotes = &escaping{'"', doubledQuote}
)

// appendPiece appends the first piece of the source, and returns its size there.
func (e *escaping) appendPiece(text, source []byte) ([]byte, int) {
	if source[0] == e.mark {
		r, size := e.resolve(source)
		return utf8.AppendRune(text, r), size
	}
	run, _, _ := bytes.Cut(source, []byte{e.mark})
	return append(text, run...), len(run)
}

// pieceSize measures the first piece of the source, and no more than limit bytes of a run.
func (e *escaping) pieceSize(source []byte, limit int) (inText, inSource int) {
	if source[0] == e.mark {
		r, size := e.resolve(source)
		var encoded [utf8.UTFMax]byte
		return utf8.EncodeRune(encoded[:], r), size
	}
	run, _, _ := bytes.Cut(source[:min(len(source), limit)], []byte{e.mark})
	return len(run), len(run)
}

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
