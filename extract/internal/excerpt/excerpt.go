// Package excerpt cuts the short texts that tell a reader what a link was for.
package excerpt

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// maxChars is the length of an excerpt in code points.
const maxChars = 160

// Label returns a link's label on one line, and cut to the length of an excerpt.
func Label(text string) string {
	text = strings.Join(strings.Fields(text[:min(len(text), 8*maxChars)]), " ")
	end, _ := forward([]byte(text), 0, maxChars)
	return strings.ToValidUTF8(text[:end], "\ufffd")
}

// Around returns the part of its line that a link stands in the middle of. It
// takes the same time however long the line is.
func Around(text scan.Text, link scan.Span) string {
	end, size := forward(text, link.Start, min(maxChars, utf8.RuneCount(text.After(link.Start, min(link.End-link.Start, utf8.UTFMax*maxChars)))))
	_, roomAfter := forward(text, end, (maxChars-size)/2)
	start, before := backward(text, link.Start, maxChars-size-roomAfter)
	end, _ = forward(text, end, maxChars-size-before)

	// Half an address could show a secret without the part by which it is known for one.
	if start > 0 && !ascii.IsSpace(text[start-1]) {
		start = wholeWordsFrom(text, start, link.Start)
	}
	if end < len(text) && !ascii.IsSpace(text[end]) {
		end = wholeWordsUpTo(text, link.Start, end)
	}
	return strings.ToValidUTF8(string(text.Slice(text.Trimmed(scan.Between(start, end)))), "\ufffd")
}

// isInAddress reports whether an address can run on through c.
func isInAddress(c byte) bool { return c > ' ' && c < utf8.RuneSelf && !ascii.IsOneOf(c, `"<>`) }

// wholeWordsFrom moves start past the rest of the word that it cuts, up to the link.
func wholeWordsFrom(text scan.Text, start, link int) int { return text.Skip(start, link, isInAddress) }

// wholeWordsUpTo moves end out of an address's credentials, which only the "@" after them gives away.
func wholeWordsUpTo(text scan.Text, link, end int) int {
	const longestCredentials = 1 << 10
	word := text.SkipBack(end, link, isInAddress)
	scheme := bytes.Index(text[word:end], []byte("://"))
	rest := text[end:text.Skip(end, min(len(text), end+longestCredentials), isInAddress)]
	if scheme < 0 || len(rest) < longestCredentials && bytes.IndexByte(rest, '@') < 0 {
		return end
	}
	return word + scheme + len("://")
}

// forward steps over up to limit characters of a line, and returns where it got and how many they were.
func forward(text []byte, offset, limit int) (end, count int) {
	for ; count < limit && offset < len(text) && text[offset] != '\n'; count++ {
		_, size := utf8.DecodeRune(text[offset:])
		offset += size
	}
	return offset, count
}

// backward is forward in the other direction.
func backward(text []byte, offset, limit int) (start, count int) {
	for ; count < limit && offset > 0 && text[offset-1] != '\n'; count++ {
		_, size := utf8.DecodeLastRune(text[:offset])
		offset -= size
	}
	return offset, count
}
