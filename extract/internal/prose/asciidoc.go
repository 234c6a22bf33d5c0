package prose

import (
	"bytes"
	"unicode/utf8"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	adocDelimiter = lazyregexp.New("^(?:-{4,}|\\.{4,}|/{4,}|```)$|^```\\w")
	// adocInline matches code, or a macro: "link:" with any target, or a URL with a label.
	adocInline = lazyregexp.New("`[^`]+`" +
		`|(?:link:(?:\+\+((?:\+?[^+])+)\+\+|\$\$([^$]+)\$\$|pass:\w*\[([^\]]+)\]|([^\s\[]+))|(https?://[^\s\[|]+))` +
		`\[(?:[^\]]*?\blink="?(https?://[^\s,"\]]+))?[^\]]*\]`)
)

// ScanAsciiDoc reads AsciiDoc. Relative images and cross references are left
// out: where they point depends on attributes that the build sets.
func ScanAsciiDoc(s *scan.Scanner) error {
	var closer []byte // the line that ends the open listing or comment
	var above, text []byte
	for line := s.LineAt(0); line.Start < line.End; line = s.LineAt(line.End) {
		above = text
		text = bytes.TrimRight(s.Slice(line), " \t\r\n")
		switch {
		case closer != nil && bytes.Equal(text, closer):
			closer = nil
		case closer != nil && closer[0] != '/':
			s.ScanCode(line)
		case closer == nil && adocDelimiter().Match(text) && !underlines(text, above):
			closer = text
			if text[0] == '`' {
				closer = text[:len("```")]
			}
		case closer != nil || bytes.HasPrefix(text, []byte("//")):
			s.ScanText(line, scan.Style{Place: scan.InComment, Macros: true})
		default:
			adocText(s, line)
		}
	}
	return nil
}

// underlines reports whether a row of hyphens makes a title of the line above it.
func underlines(row, title []byte) bool {
	excess := utf8.RuneCount(title) - len(row)
	return row[0] == '-' && excess >= -1 && excess <= 1 && !ascii.IsOneOf(title[0], ".[-+/")
}

func adocText(s *scan.Scanner, line scan.Span) {
	body := scan.Style{Prose: true, Macros: true, Entities: true}
	offset := line.Start
	for _, match := range adocInline().FindAllSubmatchIndex(s.Slice(line), -1) {
		markup := scan.Between(line.Start+match[0], line.Start+match[1])
		s.ScanText(scan.Between(offset, markup.Start), body)
		if s.HasAt(markup.Start, "`") {
			s.ScanCode(markup)
		}
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				target := scan.Between(line.Start+match[group], line.Start+match[group+1])
				s.AddDestination(target, scan.DecodeEntities(string(s.Slice(target))), scan.InBody)
			}
		}
		offset = markup.End
	}
	s.ScanText(scan.Between(offset, line.End), body)
}
