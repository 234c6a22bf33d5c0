package prose

import (
	"bytes"

	"github.com/linkvet/linkvet/extract/internal/html"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file reads XML some lines at a time, so that a dump can be of any size. encoding/xml
// would not say where in a value a link stands, and stops at the first fault.

// IsXML reports whether a file that would be read as text, or else as source code, begins as XML does.
func IsXML(head []byte, isSource bool) bool {
	head = bytes.TrimSpace(head)
	return bytes.HasPrefix(head, []byte("<?xml")) || isSource && xmlStart().Match(head)
}

var (
	xmlStart = lazyregexp.New(`^<(?:!--|[A-Za-z][\w:.-]*[\s>])`)
	// identifier matches what stands before an address that only names a vocabulary.
	identifier = lazyregexp.New(`(?:\b(?:xmlns(?::[\w.-]+)?|\w*[sS]chemaLocation|scheme|rel)\s*=\s*|` +
		`(?:SYSTEM|PUBLIC\s+"[^"]*")\s+)["'](?:[^"'<>]*\s)?$`)
)

// ScanXML takes lines of XML. Its values often hold HTML, whose own entities are decoded in turn.
func ScanXML(s *scan.Scanner) {
	const reach = 400
	for start := 0; start < len(s.Text); {
		end := s.Skip(start, len(s.Text), func(c byte) bool { return c != '<' && c != '>' && c != '"' })
		if value := scan.Between(start, end); bytes.IndexByte(s.Slice(value), '&') >= 0 {
			s.ScanDecoded([]scan.Span{value}, scan.Entities, scanXMLValue)
		} else {
			s.ScanText(value, scan.Style{})
		}
		start = end + 1
	}
	s.DropHits(func(found scan.Hit) bool { return identifier().Match(s.Before(found.Start, reach)) })
}

func scanXMLValue(s *scan.Scanner) {
	if bytes.IndexByte(s.Text, '<') < 0 {
		ScanSource(s)
		return
	}
	new(html.State).Scan(s)
	s.DropLocalHits()
}
