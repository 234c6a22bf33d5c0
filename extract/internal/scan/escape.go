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
	r := runeOfEscape(string(unicodeEscape().Find(t.After(i, unicodeEscapeBytes))))
	if r < utf8.RuneSelf {
		return strings.ContainsRune("&=+/", r)
	}
	return unicode.In(r, unicode.Letter, unicode.Mark) && (!isUnspaced(r) || !endsInASCIIName().Match(t.Text[start:i]))
}

// runeOfEscape returns utf8.RuneError if there is none.
func runeOfEscape(escape string) rune {
	code, err := strconv.ParseUint(strings.TrimPrefix(escape, `\u`), 16, 16)
	if err != nil {
		return utf8.RuneError
	}
	return rune(code)
}

func decodeUnicodeEscapes(target string) string {
	return unicodeEscape().ReplaceAllStringFunc(target, func(escape string) string { return string(runeOfEscape(escape)) })
}
