// Package excerpt cuts the short texts that tell a reader what a link was for.
//
// It masks secrets before it cuts, since half an address could show a password
// without the scheme or the "@" by which it is known for one.
package excerpt

import (
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/secret"
)

const (
	// maxChars is the length of an excerpt in code points.
	maxChars = 160
	// marginBytes is how far past an excerpt to look for the rest of an address.
	marginBytes = 1 << 10
)

// Label returns a link's label on one line, and cut to the length of an excerpt.
func Label(text string) string {
	text = text[:min(len(text), utf8.UTFMax*maxChars+marginBytes)]
	label := scan.Text(secret.Mask(strings.Join(strings.Fields(text), " ")))
	return clean(label, centred(label, scan.Span{}))
}

// Around returns the part of its line that a link stands in the middle of. It
// takes the same time however long the line is.
func Around(text scan.Text, link scan.Span) string {
	at := centred(text, link)
	start := text.SkipBack(at.Start, at.Start-marginBytes, isInAddress)
	if start == at.Start-marginBytes {
		// The word's start is out of sight, so nothing says that it is no secret.
		start = text.Skip(at.Start, link.Start, isInAddress)
		at.Start = start
	}
	words := string(text[start:text.Skip(at.End, min(len(text), at.End+marginBytes), isInAddress)])
	masked := secret.Mask(words)
	if masked == words {
		return clean(text, at)
	}
	linkStart := min(len(masked), len(secret.Mask(words[:link.Start-start])))
	for linkStart < len(masked) && !utf8.RuneStart(masked[linkStart]) {
		linkStart++
	}
	text = scan.Text(masked)
	return clean(text, centred(text, scan.Between(linkStart, text.Skip(linkStart, len(text), isInAddress))))
}

// isInAddress reports whether an address can run on through c.
func isInAddress(c byte) bool { return c > ' ' && !ascii.IsOneOf(c, `"<>`) }

// centred returns an excerpt's worth of the line, with the link as near its middle as the line allows.
func centred(text scan.Text, link scan.Span) scan.Span {
	end, size := forward(text[:link.End], link.Start, maxChars)
	_, after := forward(text, end, (maxChars-size)/2)
	start, before := backward(text, link.Start, maxChars-size-after)
	end, _ = forward(text, end, maxChars-size-before)
	return scan.Between(start, end)
}

func clean(text scan.Text, at scan.Span) string {
	return strings.ToValidUTF8(string(text.Slice(text.Trimmed(at))), "\ufffd")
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
