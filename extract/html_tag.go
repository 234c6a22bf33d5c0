package extract

import "strings"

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
	value string // decoded as an address
	at    span   // without quotes and padding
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

func parseTag(s *scanner, at span) tag {
	isNameByte := func(c byte) bool { return !isSpace(c) && !isOneOf(c, "/>=") }
	i := s.skip(at.start+1, at.end, isNameByte)
	t := tag{name: strings.ToLower(string(s.text[at.start+1 : i]))}
	t.isComponent = isUpper(s.byteAt(at.start+1)) && isLetter(s.byteAt(at.start+2)) && !isUpper(s.byteAt(at.start+2))
	for len(t.attributes) < maxAttributes {
		start := s.skip(i, at.end, func(c byte) bool { return !isNameByte(c) })
		if start == at.end {
			break
		}
		end := s.skip(start, at.end, isNameByte)
		if i = s.skip(end, at.end, isSpace); i == at.end || s.text[i] != '=' {
			continue
		}
		var value span
		value, i = attributeValue(s, span{s.skip(i+1, at.end, isSpace), at.end})
		t.attributes = append(t.attributes, attribute{strings.ToLower(string(s.text[start:end])), attributeURL(s, value), value})
	}
	return t
}

// attributeValue returns the value at the start of rest, and the offset after it.
func attributeValue(s *scanner, rest span) (value span, next int) {
	if quote := s.byteAt(rest.start); rest.start < rest.end && (quote == '"' || quote == '\'') {
		end := s.skip(rest.start+1, rest.end, func(c byte) bool { return c != quote })
		return s.trimmed(span{rest.start + 1, end}), min(end+1, rest.end)
	}
	end := s.skip(rest.start, rest.end, func(c byte) bool { return !isSpace(c) && c != '>' })
	return span{rest.start, end}, end
}

// Browsers drop tabs and line breaks anywhere in an address.
var withoutLineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

func attributeURL(s *scanner, at span) string {
	return withoutLineBreaks.Replace(decodeEntities(string(s.slice(at))))
}
