package textio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/document"
)

const (
	// MaxPieceBytes limits what a Reader holds at once: a document that is parsed whole, a line or a value.
	MaxPieceBytes = 64 << 20
	// BufferBytes is how much a Reader asks its source for at first.
	BufferBytes = 64 << 10
)

// ErrTooLarge ends a Reader that is asked to hold more than MaxPieceBytes.
var ErrTooLarge = error(TooLargeError{Limit: MaxPieceBytes})

// A Reader gives an input as UTF-8, through a buffer that grows as far as a parser looks ahead.
// Offsets count from the first byte that has not been consumed. The slices that it returns are valid
// until it reads again.
type Reader struct {
	source io.Reader
	err    error // why no more can be read; io.EOF at the end

	buffer []byte
	start  int // of what has not been consumed
	// position is that of buffer[counted]. Lines are counted only on demand.
	position Position
	counted  int
}

// ReaderOf returns a Reader of a text that is at hand, and starts at a position in its input.
func ReaderOf(text []byte, start Position) Reader {
	return Reader{buffer: text, err: io.EOF, position: start}
}

// Reset starts on another input, which may be compressed, and keeps the buffer.
func (r *Reader) Reset(source io.Reader) error {
	*r = Reader{source: source, buffer: r.buffer[:0], position: Position{Line: 1, Column: 1}}
	if document.CompressionOf(r.Peek(document.MarkBytes)) != document.Uncompressed {
		content, err := Decompress(r.detach())
		if err != nil {
			return err
		}
		r.source = content
	}
	mark := r.Peek(len(UTF8BOM))
	if len(mark) == 0 {
		return r.Err()
	}
	if string(mark) == UTF8BOM {
		r.position.Offset = int64(len(UTF8BOM))
	}
	if mayBeMark := mark[0] >= UTF8BOM[0]; mayBeMark { // Any other text would only be copied.
		r.source = NewReader(r.detach())
	}
	if head := r.Head(); EndsLinesWithCR(head) && !document.IsParquet(head) {
		r.source = carriageReturns{r.detach()}
	}
	return nil
}

// detach moves the text so far to another Reader, so that r can read it through a decoder.
func (r *Reader) detach() *Reader {
	raw := *r
	*r = Reader{position: r.position}
	return &raw
}

// Rest returns what has been read and not consumed.
func (r *Reader) Rest() []byte { return r.buffer[r.start:] }

// Consume drops the first n bytes of Rest.
func (r *Reader) Consume(n int) { r.start += n }

// Has reports whether there is a byte at an offset, and reads it if need be.
func (r *Reader) Has(offset int) bool {
	for offset >= len(r.Rest()) {
		if !r.fill() {
			return false
		}
	}
	return true
}

// fill makes Rest longer, and reports whether it could.
func (r *Reader) fill() bool {
	const leastRoom, limit = 4 << 10, MaxPieceBytes + len("\r\n")
	if r.err == nil && len(r.Rest()) >= limit {
		r.err = ErrTooLarge
	}
	if r.err != nil {
		return false
	}
	if cap(r.buffer)-len(r.buffer) < leastRoom {
		r.Locate(0)
		r.buffer = r.buffer[:copy(r.buffer, r.Rest())]
		r.start = 0
		r.counted = 0
		r.buffer = slices.Grow(r.buffer, max(BufferBytes, min(len(r.buffer), limit-len(r.buffer))))
	}
	var n int
	for n == 0 && r.err == nil {
		n, r.err = r.source.Read(r.buffer[len(r.buffer):min(cap(r.buffer), r.start+limit)])
	}
	r.buffer = r.buffer[:len(r.buffer)+n]
	return n > 0
}

// Peek returns the next n bytes, or as many as there are.
func (r *Reader) Peek(n int) []byte {
	r.Has(n - 1)
	return r.Rest()[:min(n, len(r.Rest()))]
}

// Head returns the next HeadBytes.
func (r *Reader) Head() []byte { return r.Peek(HeadBytes) }

// Index returns the offset of the first c from an offset on. Without one it returns len(Rest) and false.
func (r *Reader) Index(from int, c byte) (int, bool) {
	for ; r.Has(from); from = len(r.Rest()) {
		if n := bytes.IndexByte(r.Rest()[from:], c); n >= 0 {
			return from + n, true
		}
	}
	return len(r.Rest()), false
}

// Line returns the next line with its line break, and fails only if that is too long.
func (r *Reader) Line() ([]byte, error) {
	end, isWhole := r.Index(0, '\n')
	if !isWhole && r.IsOverLimit() {
		return nil, fmt.Errorf("line %d is %w", r.Locate(0).Line, r.err)
	}
	return r.Rest()[:min(end+1, len(r.Rest()))], nil
}

// Lines is Line for about BufferBytes of them. It ends with a paragraph if it can, as what a line
// means may hang on the one before.
func (r *Reader) Lines() ([]byte, error) {
	const nearEnd = BufferBytes - 8<<10
	text := r.Peek(BufferBytes)
	if len(text) < BufferBytes {
		return text, nil
	}
	for _, emptyLine := range []string{"\n\n", "\n\r\n"} {
		if at := bytes.Index(text[nearEnd:], []byte(emptyLine)); at >= 0 {
			return text[:nearEnd+at+len(emptyLine)], nil
		}
	}
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return text[:last+1], nil
	}
	return r.Line()
}

// All returns the rest of the text, or as much as came before an error, and fails only if that is too much.
func (r *Reader) All() ([]byte, error) {
	if r.err == nil {
		size := sizeOf(r.source)
		if size > MaxPieceBytes {
			return nil, ErrTooLarge
		}
		r.buffer = slices.Grow(r.buffer, max(0, int(size)+BufferBytes-len(r.buffer)))
	}
	if r.Has(MaxPieceBytes) {
		return nil, ErrTooLarge
	}
	return r.Rest(), nil
}

func (r *Reader) Read(p []byte) (int, error) {
	if !r.Has(0) {
		return 0, r.err
	}
	n := copy(p, r.Rest())
	r.Consume(n)
	return n, nil
}

// Locate returns the position of an offset, which may not be before the last one asked for.
func (r *Reader) Locate(offset int) Position {
	r.position.Advance(r.buffer[r.counted : r.start+offset])
	r.counted = r.start + offset
	return r.position
}

// Err returns the error that ended the input, unless it simply came to its end.
func (r *Reader) Err() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// IsOverLimit reports whether Err is ErrTooLarge.
func (r *Reader) IsOverLimit() bool { return errors.Is(r.err, ErrTooLarge) }

// IsCutAt reports whether an error ended the input at an offset.
func (r *Reader) IsCutAt(offset int) bool { return offset == len(r.Rest()) && r.Err() != nil }

// ReadAll returns the text of one document.
func ReadAll(source io.Reader) ([]byte, error) {
	var r Reader
	if err := r.Reset(source); err != nil {
		return nil, err
	}
	text, err := r.All()
	if err != nil {
		return nil, fmt.Errorf("the file is %w", err)
	}
	return text, r.Err()
}

// carriageReturns reads each CR as an LF.
type carriageReturns struct{ io.Reader }

func (c carriageReturns) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for i := range n {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// A Position is a place in an input.
type Position struct {
	Offset int64 // in bytes
	// Line and Column count from 1. Columns are Unicode code points.
	Line, Column int
}

// Advance moves the position past the text.
func (p *Position) Advance(text []byte) {
	p.Offset += int64(len(text))
	if breaks := bytes.Count(text, []byte{'\n'}); breaks > 0 {
		p.Line += breaks
		p.Column = 1
		text = text[bytes.LastIndexByte(text, '\n')+1:]
	}
	p.Column += utf8.RuneCount(text)
}
