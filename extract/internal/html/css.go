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

// scanCSSSpan reads the rules or the declarations in a part of a text.
func scanCSSSpan(s *scan.Scanner, at scan.Span) {
	r := cssReader{Scanner: s, end: at.End}
	for i := at.Start; i < at.End; {
		n := bytes.IndexAny(s.Text[i:at.End], `/"'()@\`)
		if n < 0 {
			return
		}
		i = r.read(i + n)
	}
}

// A cssReader finds the links in url(), @import and image-set().
type cssReader struct {
	*scan.Scanner
	end int
	// imageSet is how many parentheses are open from an image-set( on.
	imageSet int
}

// read takes what starts at i, and returns the offset after it.
func (r *cssReader) read(i int) int {
	switch r.Text[i] {
	case '\\':
		return i + 2
	case '/':
		return r.comment(i)
	case '@':
		return r.atRule(i)
	case '(':
		if r.hasBefore(i, "url") && !ascii.IsWord(r.ByteAt(i-len("url")-1)) {
			return r.url(i + 1)
		}
		if r.imageSet > 0 || r.hasBefore(i, "image-set") {
			r.imageSet++
		}
	case ')':
		r.imageSet = max(0, r.imageSet-1)
	default:
		content := r.quoted(i)
		if r.imageSet == 1 {
			r.add(content)
		}
		return content.End + 1
	}
	return i + 1
}

func (r *cssReader) hasBefore(i int, word string) bool {
	return bytes.EqualFold(r.Before(i, len(word)), []byte(word))
}

func (r *cssReader) comment(start int) int {
	if start+1 == r.end || r.Text[start+1] != '*' {
		return start + 1
	}
	start += len("/*")
	body, _, _ := bytes.Cut(r.Text[start:r.end], []byte("*/"))
	r.ScanText(scan.Between(start, start+len(body)), scan.Style{Place: scan.InComment})
	return start + len(body) + len("*/")
}

func (r *cssReader) atRule(start int) int {
	end := r.Skip(start+1, r.end, ascii.IsLetter)
	switch {
	case r.hasBefore(end, "@namespace"): // It names a namespace, and loads nothing.
		return r.Skip(end, r.end, func(c byte) bool { return c != ';' })
	case r.hasBefore(end, "@import"):
		if i := r.Skip(end, r.end, ascii.IsSpace); r.isQuote(i) {
			content := r.quoted(i)
			r.add(content)
			return content.End + 1
		}
	}
	return end
}

func (r *cssReader) isQuote(i int) bool { return i < r.end && (r.Text[i] == '"' || r.Text[i] == '\'') }

// quoted returns the content of the string whose quote is at i. A line break ends an unclosed one.
func (r *cssReader) quoted(i int) scan.Span { return r.until(i+1, r.Text[i], '\n') }

// until returns the span up to the first of two bytes that is not escaped.
func (r *cssReader) until(start int, a, b byte) scan.Span {
	end := start
	for ; end < r.end && r.Text[end] != a && r.Text[end] != b; end++ {
		if r.Text[end] == '\\' {
			end++
		}
	}
	return scan.Between(start, min(end, r.end))
}

// url takes what follows "url(".
func (r *cssReader) url(start int) int {
	start = r.Skip(start, r.end, ascii.IsSpace)
	if r.isQuote(start) {
		content := r.quoted(start)
		r.add(content)
		return r.until(min(content.End+1, r.end), ')', ';').End + 1
	}
	content := r.until(start, ')', '(')
	if r.ByteAt(content.End) == ')' { // Otherwise it is a preprocessor's call.
		r.add(content)
	}
	return content.End + 1
}

func (r *cssReader) add(at scan.Span) {
	at = r.Trimmed(at)
	// A lone fragment names an element of whichever page uses the style.
	if r.ByteAt(at.Start) != '#' && !r.HasAt(at.Start, "data:") {
		r.AddDestination(at, unescapeCSS(string(r.Slice(at))), scan.InBody)
	}
}

var cssEscape = lazyregexp.New(`(?s)\\(?:[[:xdigit:]]{1,6}\s?|\r\n|.)`)

// unescapeCSS follows CSS Syntax Level 3, section 4.3.7.
func unescapeCSS(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return cssEscape().ReplaceAllStringFunc(text, func(escaped string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escaped[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return strings.TrimRight(escaped[1:], "\r\n")
	})
}
