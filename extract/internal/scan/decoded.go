package scan

import (
	"html"
	"regexp"
	"sort"
	"strings"
)

// Decoded is text with a format's escapes resolved, which remembers where
// each piece of it came from.
type Decoded struct {
	Text   []byte
	pieces []piece
}

// A piece is a run copied from the source, or what one escape stands for.
type piece struct {
	offset int // in Decoded.Text
	source Span
}

// Reset empties d, and keeps its memory.
func (d *Decoded) Reset() { d.Text, d.pieces = d.Text[:0], d.pieces[:0] }

// Add appends the text that a span of the source stands for.
func (d *Decoded) Add(text []byte, source Span) {
	if len(text) > 0 {
		d.pieces = append(d.pieces, piece{len(d.Text), source})
		d.Text = append(d.Text, text...)
	}
}

// SourceOf maps a range of the decoded text back to the source.
func (d *Decoded) SourceOf(at Span) Span {
	first, _ := d.pieceAt(at.Start)
	last, lastEnd := d.pieceAt(at.End - 1)
	return Span{first.source.Start + at.Start - first.offset, last.source.End - (lastEnd - at.End)}
}

func (d *Decoded) pieceAt(offset int) (found piece, end int) {
	next := max(1, sort.Search(len(d.pieces), func(i int) bool { return d.pieces[i].offset > offset }))
	if next == len(d.pieces) {
		return d.pieces[next-1], len(d.Text)
	}
	return d.pieces[next-1], d.pieces[next].offset
}

var entity = regexp.MustCompile(`&#?[0-9A-Za-z]+;`)

// DecodeEntities resolves complete character references only. Browsers leave
// "&copy=1" alone in an address, where html.UnescapeString would not.
func DecodeEntities(text string) string {
	if !strings.Contains(text, ";") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, decodeEntity)
}

func decodeEntity(reference string) string {
	decoded := html.UnescapeString(reference)
	if len(decoded) > 1 && strings.HasSuffix(decoded, ";") {
		return reference
	}
	return decoded
}

// WithEntitiesDecoded is DecodeEntities for a stretch of source that is still to be scanned.
func WithEntitiesDecoded(source []byte, at Span) *Decoded {
	var decoded Decoded
	copied := at.Start
	for _, match := range entity.FindAllIndex(source[at.Start:at.End], -1) {
		reference := Span{at.Start + match[0], at.Start + match[1]}
		decoded.Add(source[copied:reference.Start], Span{copied, reference.Start})
		decoded.Add([]byte(decodeEntity(string(source[reference.Start:reference.End]))), reference)
		copied = reference.End
	}
	decoded.Add(source[copied:at.End], Span{copied, at.End})
	return &decoded
}
