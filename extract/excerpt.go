package extract

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// An excerpt tells a reader what a link was for. Secrets are masked before it is cut, since half an
// address could show a password without the scheme or the "@" by which it is recognised.

const (
	// maxExcerptChars is the length of an excerpt in code points.
	maxExcerptChars = 160
	// marginBytes is how far past an excerpt to look for the rest of an address.
	marginBytes = 1 << 10
	// nameBytes is how far before an excerpt to look for the name of a secret in it.
	nameBytes = 64
	// maxWordBytes is the most that is given up so as not to cut a word.
	maxWordBytes = 24
	ellipsis     = "…"
)

// labelExcerpt returns a link's label on one line, and cut to the length of an excerpt.
func labelExcerpt(text string) string {
	text = text[:min(len(text), utf8.UTFMax*maxExcerptChars+marginBytes)]
	label := scan.Text(sanitize.MaskProse(strings.Join(strings.Fields(text), " ")))
	return linePart{Text: label}.excerpt(scan.Span{})
}

// excerptAround returns the part of its line that a link stands in the middle of, with
// an ellipsis where it is cut. It takes the same time however long the line is.
func excerptAround(text scan.Text, link scan.Span) string {
	at := centred(text, link)
	named := text.SkipBack(at.Start, at.Start-nameBytes, func(c byte) bool { return c != '\n' })
	start := text.SkipBack(named, named-marginBytes, isInAddress)
	if start == named-marginBytes {
		// The word's start is out of sight, so nothing says that it is no secret.
		start = text.Skip(at.Start, link.Start, isInAddress)
	}
	end := text.Skip(at.End, min(len(text), at.End+marginBytes), isInAddress)
	words := string(text[start:end])
	masked := sanitize.MaskProse(words)
	part := linePart{scan.Text(masked), start > 0 && text[start-1] != '\n', !endsLine(text, end)}
	if masked == words {
		return part.excerpt(scan.Between(link.Start-start, min(link.End, end)-start))
	}
	linkStart := min(len(masked), len(sanitize.MaskProse(words[:link.Start-start])))
	for linkStart < len(masked) && !utf8.RuneStart(masked[linkStart]) {
		linkStart++
	}
	return part.excerpt(scan.Between(linkStart, part.Skip(linkStart, len(masked), isInAddress)))
}

func endsLine(text scan.Text, offset int) bool {
	return offset == len(text) || text[offset] == '\n' || text.HasAt(offset, "\r\n")
}

// A linePart is all or part of a line of text.
type linePart struct {
	scan.Text
	lacksStart, lacksEnd bool
}

// excerpt returns the text around a link. A link that fits is never shortened to make room for an ellipsis.
func (l linePart) excerpt(link scan.Span) string {
	at := centred(l.Text, link)
	before := ""
	after := ""
	isCutBefore := l.lacksStart || at.Start > 0
	if isCutBefore && at.Start < link.Start {
		at.Start, _ = forward(l.Text[:link.Start], at.Start, 1)
		before = ellipsis
		if n := bytes.IndexByte(l.Text[at.Start-1:min(link.Start, at.Start+maxWordBytes)], ' '); n >= 0 {
			at.Start += n
		}
	}
	isCutAfter := l.lacksEnd || !endsLine(l.Text, at.End)
	if isCutAfter && at.End != link.End {
		at.End, _ = backward(l.Text, at.End, 1)
		after = ellipsis
		from := min(at.End, max(link.End, at.End-maxWordBytes))
		if n := bytes.LastIndexByte(l.Text[from:at.End+1], ' '); n >= 0 {
			at.End = from + n
		}
	}
	return before + strings.ToValidUTF8(string(l.Slice(l.Trimmed(at))), "\ufffd") + after
}

// isInAddress reports whether an address can run on through c.
func isInAddress(c byte) bool { return c > ' ' && !ascii.IsOneOf(c, `"<>`) }

// centred returns an excerpt's worth of the line, with the link as near its middle as the line allows.
func centred(text scan.Text, link scan.Span) scan.Span {
	end, size := forward(text[:link.End], link.Start, maxExcerptChars)
	_, after := forward(text, end, (maxExcerptChars-size)/2)
	start, before := backward(text, link.Start, maxExcerptChars-size-after)
	end, _ = forward(text, end, maxExcerptChars-size-before)
	return scan.Between(start, end)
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
