package scan

import (
	"bytes"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
)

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

// lineBefore returns up to clueBytes of the line before offset.
func (t Text) lineBefore(offset int) []byte {
	before := t.Before(offset, clueBytes)
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// lineAfter returns up to limit bytes of the line from offset on, without its line break.
func (t Text) lineAfter(offset, limit int) []byte {
	after, _, _ := bytes.Cut(t.After(offset, limit), []byte("\n"))
	return bytes.TrimRight(after, " \t\r")
}
