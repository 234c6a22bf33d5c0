package scan

import (
	"bytes"
	"html"
	"sort"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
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

// nextEntity returns the first complete character reference in a span.
func (t Text) nextEntity(in Span) (Span, bool) {
	for {
		n := bytes.IndexByte(t.Slice(in), '&')
		if n < 0 {
			return Span{}, false
		}
		start := in.Start + n
		name := start + 1
		if name < in.End && t[name] == '#' {
			name++
		}
		in.Start = t.Skip(name, in.End, ascii.IsAlphanumeric)
		if in.Start > name && in.Start < in.End && t[in.Start] == ';' {
			return Span{start, in.Start + 1}, true
		}
	}
}

// DecodeEntities resolves complete character references only. Browsers leave
// "&copy=1" alone in an address, where html.UnescapeString would not.
func DecodeEntities(text string) string {
	if !strings.Contains(text, ";") {
		return text
	}
	return string(WithEntitiesDecoded([]byte(text), Span{0, len(text)}).Text)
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
	decoded := Decoded{Text: make([]byte, 0, at.End-at.Start)}
	copied := at.Start
	for {
		reference, found := Text(source).nextEntity(Span{copied, at.End})
		if !found {
			break
		}
		decoded.Add(source[copied:reference.Start], Span{copied, reference.Start})
		decoded.Add([]byte(decodeEntity(string(source[reference.Start:reference.End]))), reference)
		copied = reference.End
	}
	decoded.Add(source[copied:at.End], Span{copied, at.End})
	return &decoded
}
