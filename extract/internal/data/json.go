package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/linkvet/linkvet/extract/internal/prose"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/ascii"
)

// maxDepth is encoding/json's limit too.
const maxDepth = 10_000

// A jsonParser hands the values in a window to a recorder. It parses by hand
// because encoding/json says nothing of where in a string a link is, and holds
// a whole value in memory unless it is read by the token, which is slow.
type jsonParser struct {
	*recorder
	in *window
	// streams lets links go before their record has ended, and so before it has
	// proved well formed. One object can hold a whole dump.
	streams bool

	path    []byte // the keys that lead to the current value, joined by dots
	depth   int
	current value // reused from string to string
}

func newJSONParser(r *recorder, in *window) *jsonParser {
	return &jsonParser{recorder: r, in: in, current: value{locate: in.locate}}
}

// peek returns the next byte that is not white space, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.in.has(0); p.in.consume(1) {
		if c := p.in.rest()[0]; !ascii.IsSpace(c) {
			return c
		}
	}
	return 0
}

func (p *jsonParser) atEnd() bool { return p.peek() == 0 && !p.in.has(0) }

func (p *jsonParser) expected(what string) error {
	if p.atEnd() {
		return fmt.Errorf("unexpected end, expected %s", what)
	}
	return fmt.Errorf("unexpected %q, expected %s", p.in.rest()[:1], what)
}

// record parses one value as a record.
func (p *jsonParser) record() error {
	p.startRecord()
	if err := p.value(); err != nil {
		return err
	}
	p.endRecord()
	return nil
}

func (p *jsonParser) value() error {
	switch p.peek() {
	case '{':
		return p.list('}', p.member)
	case '[':
		return p.array()
	case '"':
		return p.string()
	}
	return p.literal()
}

// list parses the items from an opening bracket to its closer.
func (p *jsonParser) list(closer byte, item func() error) error {
	p.depth++
	if p.depth > maxDepth {
		return fmt.Errorf("it nests deeper than %d levels", maxDepth)
	}
	p.in.consume(1)
	for isFirst := true; p.peek() != closer; isFirst = false {
		if !isFirst {
			if p.peek() != ',' {
				return p.expected(fmt.Sprintf(`"," or "%c"`, closer))
			}
			p.in.consume(1)
		}
		if err := item(); err != nil {
			return err
		}
		if p.stopped {
			return ErrStopped
		}
	}
	p.in.consume(1)
	p.depth--
	return nil
}

func (p *jsonParser) member() error {
	if p.peek() != '"' {
		return p.expected("a key")
	}
	size, err := p.stringSize()
	if err != nil {
		return err
	}
	p.decode(size)
	// Some files use addresses as keys.
	if p.Fields.readsAll() && bytes.IndexByte(p.current.text, '/') >= 0 {
		p.add(passage{field: p.field(p.path)}, &p.current, prose.ScanValue)
	}
	outer := len(p.path)
	if outer > 0 {
		p.path = append(p.path, '.')
	}
	key := p.current.text
	p.path = append(p.path, key[:min(len(key), maxNameBytes)]...)
	p.in.consume(size)
	if p.peek() != ':' {
		return p.expected(`":"`)
	}
	p.in.consume(1)
	err = p.item(false)
	p.path = p.path[:outer]
	return err
}

func (p *jsonParser) array() error {
	isEmpty := true
	err := p.list(']', func() error {
		isEmpty = false
		return p.item(true)
	})
	if isEmpty {
		p.visit(p.path)
	}
	return err
}

// item parses a member's value, or an element of an array. An object's facts hold for it alone.
func (p *jsonParser) item(isElement bool) error {
	isObject := p.peek() == '{'
	if isObject {
		p.openScope(isElement)
	}
	if err := p.value(); err != nil {
		return err
	}
	if isObject {
		p.closeScope(p.path)
	}
	if p.streams {
		p.flushLargeObject(p.path)
	}
	return nil
}

func (p *jsonParser) string() error {
	size, err := p.stringSize()
	if err != nil {
		return err
	}
	if f := p.visit(p.path); f.isWanted() {
		p.decode(size)
		p.take(f, &p.current)
	}
	p.in.consume(size)
	return nil
}

// decode takes the string of this size that comes next.
func (p *jsonParser) decode(size int) {
	p.current.set(p.in.rest(), scan.Between(1, size-1), jsonEscapes)
}

var errOpenString = errors.New("a string is not closed")

// stringSize returns the size of the string that comes next, with its quotes.
func (p *jsonParser) stringSize() (int, error) {
	for end := 0; ; {
		var found bool
		end, found = p.in.index(end+1, '"')
		if !found {
			return 0, errOpenString
		}
		if content := p.in.rest()[:end]; !endsInEscape(content) {
			if bytes.IndexByte(content, '\n') >= 0 {
				return 0, errOpenString
			}
			return end + 1, nil
		}
	}
}

var literalBytes = ascii.SetOf(ascii.Alphanumerics + "+-.")

// literal parses a number, true, false or null.
func (p *jsonParser) literal() error {
	size := 0
	for p.in.has(size) && literalBytes.Has(p.in.rest()[size]) {
		size++
	}
	literal := p.in.rest()[:size]
	f := p.visit(p.path)
	switch string(literal) {
	case "null", "NaN", "Infinity", "-Infinity": // Python writes the last three.
		p.describe(f, nil)
	default:
		if size == 0 || !ascii.Every(literal, ascii.IsDigit) && !json.Valid(literal) {
			return p.expected("a value")
		}
		p.describe(f, literal)
	}
	p.in.consume(size)
	return nil
}
