package data

import (
	"cmp"
	"iter"
	"slices"

	"github.com/linkvet/linkvet/extract/internal/scan"
)

// scanJoined scans the text that parts of s.Text spell with JSON's escapes, and
// adopts the hits. It decodes the parts a second time to find where those are,
// since a table of the escapes could be many times the size of the file.
func scanJoined(s *scan.Scanner, parts iter.Seq[scan.Span], find func(*scan.Scanner)) {
	var part value
	joined := scan.Scanner{Describe: s.Describe}
	for at := range parts {
		part.set(s.Text, at, jsonEscapes)
		joined.Text = append(joined.Text, part.text...)
	}
	find(&joined)

	joined.Code = slices.DeleteFunc(joined.Code, func(at scan.Span) bool { return at.Start == at.End })
	edges, before := edgesOf(&joined), 0
	for at := range parts {
		if len(edges) == 0 {
			break
		}
		part.set(s.Text, at, jsonEscapes)
		for c := part.cursor(); len(edges) > 0 && edges[0].inside < before+len(part.text); edges = edges[1:] {
			*edges[0].offset = c.seek(*edges[0].offset - before)
		}
		before += len(part.text)
	}
	s.Hits, s.Code = append(s.Hits, joined.Hits...), append(s.Code, joined.Code...)
}

// An edge is the start or the end of a span.
type edge struct {
	offset *int
	inside int // the span's byte next to it, which says what part it belongs to
}

// edgesOf returns those of a scanner's hits and code, from left to right.
func edgesOf(s *scan.Scanner) (edges []edge) {
	add := func(at *scan.Span) { edges = append(edges, edge{&at.Start, at.Start}, edge{&at.End, at.End - 1}) }
	for i := range s.Hits {
		add(&s.Hits[i].Span)
	}
	for i := range s.Code {
		add(&s.Code[i])
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Or(a.inside-b.inside, *a.offset-*b.offset) })
	return edges
}
