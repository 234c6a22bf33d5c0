package scan

import (
	"bytes"
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/ascii"
)

// Escapes are a format's way to write the characters that would otherwise be its syntax.
type Escapes struct {
	// Mark starts each escape.
	Mark byte
	// Resolve returns what the escape at the start of the text stands for, and its size.
	// A mark that starts no escape stands for itself, so any text will do.
	Resolve func(text []byte) (rune, int)
}

// Entities are the character references of HTML and XML. Only complete ones count, as browsers
// leave "&copy=1" alone in an address, where html.UnescapeString would not.
var Entities = &Escapes{Mark: '&', Resolve: resolveEntity}

func resolveEntity(text []byte) (rune, int) {
	name := len("&")
	if Text(text).HasAt(name, "#") {
		name++
	}
	end := Text(text).Skip(name, len(text), ascii.IsAlphanumeric)
	if end > name && Text(text).HasAt(end, ";") {
		decoded := html.UnescapeString(string(text[:end+1]))
		if r, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
			return r, end + 1
		}
	}
	return '&', 1
}

// DecodeEntities resolves the [Entities] in a text.
func DecodeEntities(text string) string {
	if !strings.Contains(text, ";") {
		return text
	}
	return string(Entities.Append(nil, []byte(text)))
}

// Append appends the source with its escapes resolved. Nil Escapes have none.
func (e *Escapes) Append(text, source []byte) []byte {
	for e != nil {
		at := bytes.IndexByte(source, e.Mark)
		if at < 0 {
			break
		}
		r, size := e.Resolve(source[at:])
		text = utf8.AppendRune(append(text, source[:at]...), r)
		source = source[at+size:]
	}
	return append(text, source...)
}

// A Cursor maps offsets in decoded text back to its source, from left to right. It decodes the
// source a second time, since a table of the escapes could be many times the size of the text.
type Cursor struct {
	Source  []byte
	Escapes *Escapes

	inText, inSource int
}

// Seek moves on to an offset in the decoded text, and returns that in the source.
func (c *Cursor) Seek(offset int) int {
	if c.Escapes == nil {
		return offset
	}
	for c.inText < offset {
		rest := c.Source[c.inSource:]
		run, _, _ := bytes.Cut(rest[:min(len(rest), offset-c.inText)], []byte{c.Escapes.Mark})
		textSize, sourceSize := len(run), len(run)
		if len(run) == 0 {
			var r rune
			r, sourceSize = c.Escapes.Resolve(rest)
			textSize = len(string(r))
		}
		c.inText += textSize
		c.inSource += sourceSize
	}
	return c.inSource
}

// ScanDecoded has find scan what parts of s.Text spell when they are decoded and joined, and adopts the hits.
func (s *Scanner) ScanDecoded(parts []Span, escapes *Escapes, find func(*Scanner)) {
	joined := Scanner{Describe: s.Describe}
	ends := make([]int, len(parts))
	for i, part := range parts {
		joined.Text = escapes.Append(joined.Text, s.Slice(part))
		ends[i] = len(joined.Text)
	}
	find(&joined)
	joined.Code = slices.DeleteFunc(joined.Code, func(at Span) bool { return at.Start == at.End })

	edges := joined.edges()
	start := 0
	for i, part := range parts {
		cursor := Cursor{Source: s.Slice(part), Escapes: escapes}
		for ; len(edges) > 0 && edges[0].inside < ends[i]; edges = edges[1:] {
			*edges[0].offset = part.Start + cursor.Seek(*edges[0].offset-start)
		}
		start = ends[i]
	}
	for _, found := range joined.Hits {
		s.Add(found)
	}
	s.Code = append(s.Code, joined.Code...)
}

// An edge is the start or the end of a span.
type edge struct {
	offset *int
	inside int // the span's byte next to it, which says what part it belongs to
}

// edges returns those of the hits and the code, from left to right.
func (s *Scanner) edges() (all []edge) {
	add := func(at *Span) { all = append(all, edge{&at.Start, at.Start}, edge{&at.End, at.End - 1}) }
	for i := range s.Hits {
		add(&s.Hits[i].Span)
	}
	for i := range s.Code {
		add(&s.Code[i])
	}
	slices.SortFunc(all, func(a, b edge) int { return cmp.Or(a.inside-b.inside, *a.offset-*b.offset) })
	return all
}
