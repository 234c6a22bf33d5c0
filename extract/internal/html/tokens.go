package html

import (
	"bytes"
	"slices"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

type tokenKind uint8

const (
	textToken tokenKind = iota
	// rawTextToken is the content of a script, a style or a text area, which has no tags.
	rawTextToken
	startTagToken
	endTagToken
	commentToken
	doctypeToken
)

// A tokenizer cuts markup as the HTML standard does (section 13.2.5). Unlike
// that of x/net/html it tells where each attribute is, and it copies nothing.
type tokenizer struct {
	text scan.Text
	// lacksRawText has the content of scripts and the like read as markup.
	lacksRawText bool

	kind tokenKind
	at   scan.Span
	// tag is the last one that was read. Its memory serves the next.
	tag tag
}

// next moves to the next token, and reports whether there is one.
func (z *tokenizer) next() bool {
	start := z.at.End
	if start == len(z.text) {
		return false
	}
	if z.kind == startTagToken && !z.tag.selfClosing && !z.lacksRawText && isRawText(string(z.tag.name)) {
		if end := z.rawTextEnd(start); end > start {
			return z.found(rawTextToken, end)
		}
	}
	if !z.startsMarkup(start) {
		end := z.text.Find(start+1, '<')
		for end < len(z.text) && !z.startsMarkup(end) {
			end = z.text.Find(end+1, '<')
		}
		return z.found(textToken, end)
	}
	switch c := z.text[start+1]; {
	case ascii.IsLetter(c):
		return z.readTag(startTagToken, start+len("<"))
	case c == '/' && ascii.IsLetter(z.text.ByteAt(start+2)):
		return z.readTag(endTagToken, start+len("</"))
	case z.text.HasAt(start, "<!--"):
		return z.found(commentToken, z.commentEnd(start))
	case z.text.HasAnyCaseAt(start, "<!doctype"):
		return z.found(doctypeToken, z.text.Find(start, '>')+1)
	}
	return z.found(commentToken, z.text.Find(start, '>')+1)
}

func (z *tokenizer) found(kind tokenKind, end int) bool {
	z.kind = kind
	z.at = scan.Between(z.at.End, min(end, len(z.text)))
	return true
}

func (z *tokenizer) startsMarkup(i int) bool {
	next := z.text.ByteAt(i + 1)
	return z.text[i] == '<' && (ascii.IsLetter(next) || ascii.IsOneOf(next, "/!?"))
}

func (z *tokenizer) commentEnd(start int) int {
	// The dashes that open a comment also close it, in <!--> and <!--->.
	for i := start + len("<!--"); i < len(z.text); i++ {
		i = z.text.Find(i, '>')
		endsWithBang := z.text.HasBefore(i, "--!") && i >= start+len("<!----!")
		if z.text.HasBefore(i, "--") || endsWithBang {
			return i + 1
		}
	}
	return len(z.text)
}

// rawTextEnd returns where the end tag of the open element starts. Within
// <!-- -->, a script may write a whole script element, end tag included.
func (z *tokenizer) rawTextEnd(start int) int {
	name := string(z.tag.name)
	escaped, nested := false, false
	for i := start; i < len(z.text); i++ {
		if !escaped {
			i = z.text.Find(i, '<')
		}
		switch c := z.text.ByteAt(i); {
		case c == '>' && z.text.HasBefore(i, "--"):
			escaped = false
			nested = false
		case c != '<':
		case z.text.HasAt(i, "</") && z.isTagName(i+len("</"), name):
			if !nested {
				return i
			}
			nested = false
		case name == "script" && z.text.HasAt(i, "<!--"):
			escaped = true
		case escaped && z.isTagName(i+len("<"), name):
			nested = true
		}
	}
	return len(z.text)
}

func (z *tokenizer) isTagName(i int, name string) bool {
	return z.text.HasAnyCaseAt(i, name) && byteClasses[z.text.ByteAt(i+len(name))]&endsTagName != 0
}

// The classes of the bytes that mean something within a tag.
const (
	space = 1 << iota
	slash
	closer
	equals

	endsTagName       = space | slash | closer
	endsAttributeName = endsTagName | equals
	endsBareValue     = space | closer
)

var byteClasses = [256]uint8{
	' ': space, '\t': space, '\n': space, '\r': space, '\f': space, '/': slash, '>': closer, '=': equals,
}

func (z *tokenizer) skipUntil(i int, classes uint8) int {
	for i < len(z.text) && byteClasses[z.text[i]]&classes == 0 {
		i++
	}
	return i
}

func (z *tokenizer) skipWhile(i int, classes uint8) int {
	for i < len(z.text) && byteClasses[z.text[i]]&classes != 0 {
		i++
	}
	return i
}

// readTag reads the tag whose name is at start. One that never closes is text.
func (z *tokenizer) readTag(kind tokenKind, start int) bool {
	i := z.skipUntil(start, endsTagName)
	t := &z.tag
	t.text = z.text
	t.start = start
	t.name = lowerCase(z.text[start:i])
	t.attributes = t.attributes[:0]
	for {
		next := z.skipWhile(i, space|slash)
		if next == len(z.text) {
			return z.found(textToken, next)
		}
		if z.text[next] == '>' {
			t.selfClosing = next > i && z.text[next-1] == '/'
			return z.found(kind, next+1)
		}
		i = z.readAttribute(next)
	}
}

// readAttribute returns the offset after the attribute.
func (z *tokenizer) readAttribute(start int) int {
	nameEnd := z.skipUntil(start+1, endsAttributeName)
	i := z.skipWhile(nameEnd, space)
	if z.text.ByteAt(i) != '=' {
		return nameEnd
	}
	i = z.skipWhile(i+1, space)
	var value scan.Span
	if quote := z.text.ByteAt(i); quote == '"' || quote == '\'' {
		value = scan.Between(i+1, z.text.Find(i+1, quote))
		i = min(value.End+1, len(z.text))
	} else {
		value = scan.Between(i, z.skipUntil(i, endsBareValue))
		i = value.End
	}
	if len(z.tag.attributes) < maxAttributes {
		z.tag.attributes = append(z.tag.attributes, attribute{lowerCase(z.text[start:nameEnd]), value})
	}
	return i
}

// lowerCase copies the name only if it has a capital.
func lowerCase(name []byte) []byte {
	if slices.ContainsFunc(name, ascii.IsUpper) {
		return bytes.ToLower(name)
	}
	return name
}

// isRawText leaves out <noscript> and <iframe>, which hold markup with links in it.
func isRawText(element string) bool {
	return element == "script" || element == "style" || element == "textarea"
}
