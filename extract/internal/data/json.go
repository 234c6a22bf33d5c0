package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/textio"
)

// maxDepth is encoding/json's limit too.
const maxDepth = 10_000

// A jsonToken is a kind of thing that a jsonParser has come to.
type jsonToken uint8

const (
	// memberStart and elementStart open an object, in an object or in an array.
	memberStart jsonToken = iota
	elementStart
	objectEnd
	jsonKey
	jsonString
	// jsonLiteral is a number, true or false, or has no text and stands for null.
	jsonLiteral
	emptyArray
)

// A jsonParser parses by hand because encoding/json and jsontext refuse what real dumps
// have: Python's NaN, tabs within strings, and escapes that JSON lacks.
type jsonParser struct {
	in *textio.Reader
	// handle is given each token while it is the next in the input. A string's text lacks the quotes.
	handle func(token jsonToken, text []byte) error

	path  []byte // the keys that lead to the current value, joined by dots
	depth int
}

// peek returns the next byte that is not white space, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.in.Has(0); p.in.Consume(1) {
		if c := p.in.Rest()[0]; !ascii.IsSpace(c) {
			return c
		}
	}
	return 0
}

func (p *jsonParser) atEnd() bool { return p.peek() == 0 && !p.in.Has(0) }

func (p *jsonParser) expected(what string) error {
	if p.atEnd() {
		return fmt.Errorf("unexpected end, expected %s", what)
	}
	return fmt.Errorf("unexpected %q, expected %s", p.in.Rest()[:1], what)
}

// malformed adds the line to a syntax error.
func (p *jsonParser) malformed(err error) error {
	return fmt.Errorf("malformed JSON on line %d: %w", p.in.Locate(0).Line, err)
}

// lastValue parses a value that nothing may follow in the line or the file.
func (p *jsonParser) lastValue(of string) error {
	err := p.value()
	if err == nil && !p.atEnd() {
		return p.expected("the end of the " + of)
	}
	return err
}

// value gives no token for the start and the end of an object that is the value itself.
func (p *jsonParser) value() error {
	switch p.peek() {
	case '{':
		return p.list('}', p.member)
	case '[':
		return p.list(']', func() error { return p.item(elementStart) })
	case '"':
		return p.string(jsonString)
	}
	return p.literal()
}

// list parses the items from an opening bracket to its closer.
func (p *jsonParser) list(closer byte, item func() error) (err error) {
	p.depth++
	if p.depth > maxDepth {
		return fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	p.in.Consume(1)
	if p.peek() != closer {
		err = item()
	} else if closer == ']' {
		err = p.handle(emptyArray, nil)
	}
	for err == nil && p.peek() == ',' {
		p.in.Consume(1)
		err = item()
	}
	if err != nil {
		return err
	}
	if p.peek() != closer {
		return p.expected(fmt.Sprintf(`"," or "%c"`, closer))
	}
	p.in.Consume(1)
	p.depth--
	return nil
}

func (p *jsonParser) member() error {
	if p.peek() != '"' {
		return p.expected("a key")
	}
	outer := len(p.path)
	if err := p.string(jsonKey); err != nil {
		return err
	}
	if p.peek() != ':' {
		return p.expected(`":"`)
	}
	p.in.Consume(1)
	err := p.item(memberStart)
	p.path = p.path[:outer]
	return err
}

// item parses a member's value, or an element of an array.
func (p *jsonParser) item(start jsonToken) error {
	if p.peek() != '{' {
		return p.value()
	}
	if err := p.handle(start, nil); err != nil {
		return err
	}
	if err := p.value(); err != nil {
		return err
	}
	return p.handle(objectEnd, nil)
}

// string parses a value or a key. It adds a key to the path once that has been handled.
func (p *jsonParser) string(token jsonToken) error {
	end, found := p.in.Index(1, '"')
	for found && endsInEscape(p.in.Rest()[:end]) {
		end, found = p.in.Index(end+1, '"')
	}
	text := p.in.Rest()[1:end]
	if !found || bytes.IndexByte(text, '\n') >= 0 {
		return errors.New("a string is not closed")
	}
	err := p.handle(token, text)
	if token == jsonKey {
		if len(p.path) > 0 {
			p.path = append(p.path, '.')
		}
		p.path = jsonEscapes.Append(p.path, text[:min(len(text), maxNameBytes)])
	}
	p.in.Consume(end + 1)
	return err
}

// endsInEscape reports whether a quote after the text would be an escaped one.
func endsInEscape(text []byte) bool {
	return (len(text)-len(bytes.TrimRight(text, `\`)))%2 == 1
}

var literalBytes = ascii.SetOf(ascii.Alphanumerics + "+-.")

// literal parses a number, true, false or null.
func (p *jsonParser) literal() error {
	size := 0
	for p.in.Has(size) && literalBytes.Has(p.in.Rest()[size]) {
		size++
	}
	text := p.in.Rest()[:size]
	switch string(text) {
	case "null", "NaN", "Infinity", "-Infinity": // Python writes the last three.
		text = nil
	case "true", "false":
	default:
		if !ascii.IsNumber(text) && !json.Valid(text) {
			return p.expected("a value")
		}
	}
	err := p.handle(jsonLiteral, text)
	p.in.Consume(size)
	return err
}
