package extract

import (
	"bytes"
	"regexp"
	"unicode/utf8"
)

var (
	adocDelimiter = regexp.MustCompile("^(?:-{4,}|\\.{4,}|/{4,}|```)$|^```\\w")
	// adocInline matches code, or a macro: "link:" with any target, or a URL with a label.
	adocInline = regexp.MustCompile("`[^`]+`" +
		`|(?:link:(?:\+\+((?:\+?[^+])+)\+\+|\$\$([^$]+)\$\$|pass:\w*\[([^\]]+)\]|([^\s\[]+))|(https?://[^\s\[|]+))` +
		`\[(?:[^\]]*?\blink="?(https?://[^\s,"\]]+))?[^\]]*\]`)
)

// scanAsciiDoc reads AsciiDoc. Relative images and cross references are left
// out: where they point depends on attributes that the build sets.
func scanAsciiDoc(s *scanner) error {
	var closer []byte // the line that ends the open listing or comment
	var above, text []byte
	for line := s.lineAt(0); line.start < line.end; line = s.lineAt(line.end) {
		above, text = text, bytes.TrimRight(s.slice(line), " \t\r\n")
		switch {
		case closer != nil && bytes.Equal(text, closer):
			closer = nil
		case closer != nil && closer[0] != '/':
			s.codeText(line)
		case closer == nil && adocDelimiter.Match(text) && !underlines(text, above):
			if closer = text; text[0] == '`' {
				closer = text[:len("```")]
			}
		case closer != nil || bytes.HasPrefix(text, []byte("//")):
			s.running(line, style{place: InComment, macros: true})
		default:
			adocText(s, line)
		}
	}
	return nil
}

// underlines reports whether a row of hyphens makes a title of the line above it.
func underlines(row, title []byte) bool {
	excess := utf8.RuneCount(title) - len(row)
	return row[0] == '-' && excess >= -1 && excess <= 1 && !isOneOf(title[0], ".[-+/")
}

func adocText(s *scanner, line span) {
	prose := style{prose: true, macros: true, entities: true}
	offset := line.start
	for _, match := range adocInline.FindAllSubmatchIndex(s.slice(line), -1) {
		markup := span{line.start + match[0], line.start + match[1]}
		s.running(span{offset, markup.start}, prose)
		if s.hasAt(markup.start, "`") {
			s.codeText(markup)
		}
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				target := span{line.start + match[group], line.start + match[group+1]}
				s.destination(target, decodeEntities(string(s.slice(target))), InBody)
			}
		}
		offset = markup.end
	}
	s.running(span{offset, line.end}, prose)
}
