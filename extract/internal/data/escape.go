package data

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// endsInEscape reports whether a quote after the text would be an escaped one.
func endsInEscape(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}

// unescapeJSON appends source[start:end] with JSON's escapes resolved. A
// backslash that starts no escape stays, so any text will do.
func unescapeJSON(source []byte, start, end int, out *scan.Decoded) {
	unescape(source, start, end, out, '\\', jsonEscape)
}

// unescape appends source[start:end], in which each escape starts with the mark.
// resolve returns what the escape at the start of its argument stands for, and its size.
func unescape(source []byte, start, end int, out *scan.Decoded, mark byte, resolve func([]byte) (rune, int)) {
	for {
		n := bytes.IndexByte(source[start:end], mark)
		if n < 0 {
			out.Add(source[start:end], scan.Between(start, end))
			return
		}
		out.Add(source[start:start+n], scan.Between(start, start+n))
		start += n
		r, size := resolve(source[start:end])
		var encoded [utf8.UTFMax]byte
		out.Add(utf8.AppendRune(encoded[:0], r), scan.Between(start, start+size))
		start += size
	}
}

func jsonEscape(text []byte) (r rune, size int) {
	const unitSize = len(`\u0000`)
	if len(text) > 1 {
		if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), len(`\n`)
		}
	}
	r, ok := codeUnit(text)
	if !ok {
		return '\\', 1
	}
	if low, ok := codeUnit(text[unitSize:]); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), 2 * unitSize
	}
	return r, unitSize
}

// codeUnit parses the \u0000 at the start of text.
func codeUnit(text []byte) (rune, bool) {
	if len(text) < len(`\u0000`) || string(text[:len(`\u`)]) != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[len(`\u`):len(`\u0000`)]), 16, 16)
	return rune(unit), err == nil
}
