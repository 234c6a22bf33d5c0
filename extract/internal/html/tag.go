package html

import (
	"strings"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/scan"
)

// A tag is a start tag with the positions of its attributes' values, which the
// tokenizer does not give.
type tag struct {
	name       string
	attributes []attribute
	// isComponent marks a name such as <Link>, whose attributes no standard defines.
	isComponent bool
	// method is that of the form which the tag would submit.
	method string
}

type attribute struct {
	name  string
	value string    // decoded as an address
	at    scan.Span // without quotes and padding
}

// maxAttributes is far past any real tag, and keeps look-ups by name cheap.
const maxAttributes = 256

func (t tag) value(name string) string {
	for _, attr := range t.attributes {
		if attr.name == name {
			return attr.value
		}
	}
	return ""
}

func parseTag(s *scan.Scanner, at scan.Span) tag {
	isNameByte := func(c byte) bool { return !ascii.IsSpace(c) && !ascii.IsOneOf(c, "/>=") }
	i := s.Skip(at.Start+1, at.End, isNameByte)
	t := tag{name: strings.ToLower(string(s.Text[at.Start+1 : i]))}
	t.isComponent = ascii.IsUpper(s.ByteAt(at.Start+1)) && ascii.IsLetter(s.ByteAt(at.Start+2)) && !ascii.IsUpper(s.ByteAt(at.Start+2))
	for len(t.attributes) < maxAttributes {
		start := s.Skip(i, at.End, func(c byte) bool { return !isNameByte(c) })
		if start == at.End {
			break
		}
		end := s.Skip(start, at.End, isNameByte)
		if i = s.Skip(end, at.End, ascii.IsSpace); i == at.End || s.Text[i] != '=' {
			continue
		}
		var value scan.Span
		value, i = attributeValue(s, scan.Between(s.Skip(i+1, at.End, ascii.IsSpace), at.End))
		t.attributes = append(t.attributes, attribute{strings.ToLower(string(s.Text[start:end])), attributeURL(s, value), value})
	}
	return t
}

// attributeValue returns the value at the start of rest, and the offset after it.
func attributeValue(s *scan.Scanner, rest scan.Span) (value scan.Span, next int) {
	if quote := s.ByteAt(rest.Start); rest.Start < rest.End && (quote == '"' || quote == '\'') {
		end := s.Skip(rest.Start+1, rest.End, func(c byte) bool { return c != quote })
		return s.Trimmed(scan.Between(rest.Start+1, end)), min(end+1, rest.End)
	}
	end := s.Skip(rest.Start, rest.End, func(c byte) bool { return !ascii.IsSpace(c) && c != '>' })
	return scan.Between(rest.Start, end), end
}

// Browsers drop tabs and line breaks anywhere in an address.
var withoutLineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

func attributeURL(s *scan.Scanner, at scan.Span) string {
	return withoutLineBreaks.Replace(scan.DecodeEntities(string(s.Slice(at))))
}
