package scan

import (
	"bytes"
	"sort"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
)

// A Span is a half-open range of byte offsets.
type Span struct{ Start, End int }

// Between returns the span from start up to end.
func Between(start, end int) Span { return Span{start, end} }

// Spans are in order and do not overlap.
type Spans []Span

// Cover reports whether one of the spans holds offset.
func (all Spans) Cover(offset int) bool {
	i := sort.Search(len(all), func(i int) bool { return all[i].End > offset })
	return i < len(all) && all[i].Start <= offset
}

// A Text is a document or a part of one, with ways to look around in it.
type Text []byte

// All returns the span of the whole text.
func (t Text) All() Span { return Span{0, len(t)} }

// Slice returns the bytes in a span.
func (t Text) Slice(at Span) []byte { return t[at.Start:at.End] }

// ByteAt returns 0 outside the text.
func (t Text) ByteAt(offset int) byte {
	if offset < 0 || offset >= len(t) {
		return 0
	}
	return t[offset]
}

// HasAt reports whether want starts at offset, which may be outside the text.
func (t Text) HasAt(offset int, want string) bool {
	return offset >= 0 && offset+len(want) <= len(t) && string(t[offset:offset+len(want)]) == want
}

// HasAnyCaseAt is [Text.HasAt] in any letter case.
func (t Text) HasAnyCaseAt(offset int, want string) bool {
	return offset >= 0 && bytes.EqualFold(t.After(offset, len(want)), []byte(want))
}

// HasBefore reports whether want ends at offset.
func (t Text) HasBefore(offset int, want string) bool { return t.HasAt(offset-len(want), want) }

// isBetween reports whether a span has these two marks right around it.
func (t Text) isBetween(before string, at Span, after string) bool {
	return t.HasBefore(at.Start, before) && t.HasAt(at.End, after)
}

// joinsWord reports whether one of the marks is at offset, with a letter or a digit after it.
func (t Text) joinsWord(offset int, marks string) bool {
	return ascii.IsOneOf(t.ByteAt(offset), marks) && ascii.IsAlphanumeric(t.ByteAt(offset+1))
}

// Before returns up to limit bytes that end at offset.
func (t Text) Before(offset, limit int) []byte { return t[max(0, offset-limit):offset] }

// After returns up to limit bytes that start at offset.
func (t Text) After(offset, limit int) []byte {
	return t[offset:min(len(t), offset+limit)]
}

// Skip returns the first offset from start, up to limit, whose byte fails the test.
func (t Text) Skip(start, limit int, test func(byte) bool) int {
	for start < limit && test(t[start]) {
		start++
	}
	return start
}

// SkipBack returns where the run of passing bytes that ends at end begins.
func (t Text) SkipBack(end, limit int, test func(byte) bool) int {
	for end > max(limit, 0) && test(t[end-1]) {
		end--
	}
	return end
}

// Trimmed returns the span without the white space at its ends.
func (t Text) Trimmed(at Span) Span {
	at.Start = t.Skip(at.Start, at.End, ascii.IsSpace)
	at.End = t.SkipBack(at.End, at.Start, ascii.IsSpace)
	return at
}

// Find returns the offset of the first c from start on, or the text's end.
func (t Text) Find(start int, c byte) int {
	if n := bytes.IndexByte(t[start:], c); n >= 0 {
		return start + n
	}
	return len(t)
}

// LineAt returns the line that starts at offset, with its line break.
func (t Text) LineAt(offset int) Span { return Span{offset, min(t.Find(offset, '\n')+1, len(t))} }

// clueBytes is how far around a number to look for what it means.
const clueBytes = 120

// wordBefore returns the word that comes before offset, in lower case, and
// where it starts. Only the given separators may stand between.
func (t Text) wordBefore(offset int, separators string) (word string, start int) {
	limit := offset - clueBytes
	end := t.SkipBack(offset, limit, func(c byte) bool { return ascii.IsOneOf(c, separators) })
	start = t.SkipBack(end, limit, ascii.IsWord)
	return strings.ToLower(string(t[start:end])), start
}

// lineBefore returns up to limit bytes of the line before offset.
func (t Text) lineBefore(offset, limit int) []byte {
	before := t.Before(offset, limit)
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// lineAfter returns up to limit bytes of the line from offset on, without its line break.
func (t Text) lineAfter(offset, limit int) []byte {
	after, _, _ := bytes.Cut(t.After(offset, limit), []byte("\n"))
	return bytes.TrimRight(after, " \t\r")
}

// A WordSet holds words in lower case.
type WordSet map[string]bool

// Words returns the set of the words in a list that is separated by white space.
func Words(list string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
