package scan

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Logs, code and cells quote JSON, whose encoders write "é" as \u00e9 and "&" as \u0026.

const unicodeEscapeBytes = len(`\u0000`)

var unicodeEscape = lazyregexp.New(`\\u[[:xdigit:]]{4}`)

// escapesPartOfAddress reports whether an escape at i stands for what goes on with the address that began at start.
func (t *tokenizer) escapesPartOfAddress(start, i int) bool {
	r, isEscape := CodeUnit(t.Text[i:])
	if !isEscape {
		return false
	}
	if r < utf8.RuneSelf {
		return strings.ContainsRune("&=+/", r)
	}
	return unicode.In(r, unicode.Letter, unicode.Mark) && (!isUnspaced(r) || !endsInASCIIName().Match(t.Text[start:i]))
}

// CodeUnit parses the \u0000 at the start of text.
func CodeUnit(text []byte) (rune, bool) {
	if len(text) < unicodeEscapeBytes || string(text[:len(`\u`)]) != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[len(`\u`):unicodeEscapeBytes]), 16, 16)
	return rune(unit), err == nil
}

func decodeUnicodeEscapes(target string) string {
	return unicodeEscape().ReplaceAllStringFunc(target, func(escape string) string {
		r, _ := CodeUnit([]byte(escape))
		return string(r)
	})
}
