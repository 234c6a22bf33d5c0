package html

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// ScanCSS reads a whole style sheet. Any text is valid, so it never fails.
func ScanCSS(s *scan.Scanner) error {
	scanCSSSpan(s, s.All())
	return nil
}

var cssSyntax = ascii.SetOf(`\/@"'()`)

// scanCSSSpan finds the links in url(), @import and image-set() in a part of a text.
func scanCSSSpan(s *scan.Scanner, at scan.Span) {
	text := s.Text[:at.End]
	follows := func(word string, i int) bool { return text.HasAnyCaseAt(i-len(word), word) }
	followsURL := func(i int) bool { return follows("url(", i) && !ascii.IsWord(text.ByteAt(i-len("url(")-1)) }
	imageSet := 0 // how many parentheses are open from an image-set( on
	for i := at.Start; i < len(text); i++ {
		if !cssSyntax.Has(text[i]) {
			continue
		}
		switch c := text[i]; c {
		case '\\':
			i++
		case '/':
			if text.HasAt(i, "/*") {
				body, _, _ := bytes.Cut(text[i+len("/*"):], []byte("*/"))
				s.ScanText(scan.Between(i, i+len("/*")+len(body)), scan.Style{Place: scan.InComment})
				i += len("/*") + len(body) + len("*")
			}
		case '@':
			if text.HasAnyCaseAt(i, "@namespace") { // It names a namespace, and loads nothing.
				i = text.Find(i, ';')
			}
		case '"', '\'':
			content := untilUnescaped(text, i+1, c, '\n') // A line break ends an unclosed string.
			if before := text.SkipBack(i, at.Start, ascii.IsSpace); imageSet == 1 || followsURL(before) || follows("@import", before) {
				addCSSAddress(s, content)
			}
			i = content.End
		case '(':
			isQuoted := ascii.IsOneOf(text.ByteAt(text.Skip(i+1, len(text), ascii.IsSpace)), `"'`)
			if followsURL(i+1) && !isQuoted {
				content := untilUnescaped(text, i+1, ')', '(')
				if text.HasAt(content.End, ")") { // Otherwise it is a preprocessor's call.
					addCSSAddress(s, content)
				}
				i = content.End
			} else if imageSet > 0 || follows("image-set", i) {
				imageSet++
			}
		case ')':
			imageSet = max(0, imageSet-1)
		}
	}
}

// untilUnescaped returns the span up to the first of two bytes that is not escaped.
func untilUnescaped(text scan.Text, start int, a, b byte) scan.Span {
	end := start
	for ; end < len(text) && text[end] != a && text[end] != b; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return scan.Between(start, min(end, len(text)))
}

func addCSSAddress(s *scan.Scanner, at scan.Span) {
	at = s.Trimmed(at)
	// A lone fragment names an element of whichever page uses the style.
	if !s.HasAt(at.Start, "#") && !s.HasAt(at.Start, "data:") {
		s.AddDestination(at, cssEscape().ReplaceAllStringFunc(string(s.Slice(at)), unescapeCSS), scan.InBody)
	}
}

var cssEscape = lazyregexp.New(`(?s)\\(?:[[:xdigit:]]{1,6}\s?|\r\n|.)`)

// unescapeCSS follows CSS Syntax Level 3, section 4.3.7.
func unescapeCSS(escape string) string {
	if code, err := strconv.ParseInt(strings.TrimSpace(escape[1:]), 16, 32); err == nil {
		return string(rune(code))
	}
	return strings.TrimRight(escape[1:], "\r\n")
}
