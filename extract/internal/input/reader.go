package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/linkvet/linkvet/internal/textio"
)

const (
	// MaxPieceBytes limits what is held at once: a document that is parsed whole, or one line.
	MaxPieceBytes = 64 << 20
	headBytes     = textio.HeadBytes
	bufferBytes   = 64 << 10
)

// ErrTooLarge is wrapped by the error for a document or a line past the size limit.
var ErrTooLarge = error(textio.TooLargeError{Limit: MaxPieceBytes})

// A Reader gives an input as UTF-8: whole, some lines at a time or as a stream. What it returns is
// valid until the next call, and its memory serves the next input too.
type Reader struct {
	// Head is the start of the text.
	Head []byte
	// Start is where the text starts in the source, which is after any byte order mark.
	Start Position

	source                 stickyErrorReader
	raw, unpacked, decoded bufio.Reader
	text                   *bufio.Reader
	decoder                textio.Decoder
	piece                  bytes.Buffer
}

// Reset starts on another input, which may be compressed.
func (r *Reader) Reset(source io.Reader) error {
	r.source = stickyErrorReader{Reader: source}
	r.text = refill(&r.raw, &r.source)
	content, err := textio.Decompress(r.text)
	if err != nil {
		return err
	}
	if content != io.Reader(r.text) {
		r.text = refill(&r.unpacked, content)
	}
	mark, err := r.text.Peek(len(textio.UTF8BOM))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	r.Start = Position{Line: 1, Column: 1}
	if string(mark) == textio.UTF8BOM {
		r.Start.Offset = int64(len(textio.UTF8BOM))
	}
	r.text = refill(&r.decoded, r.decoder.Reset(r.text))
	r.Head, _ = r.text.Peek(headBytes) // An error comes again when the text before it has been read.
	r.text = withLineFeeds(r.text, r.Head)
	return nil
}

// A stickyErrorReader repeats the error that ended a source. A bufio.Reader gives it once, even to
// Peek, and then reads again.
type stickyErrorReader struct {
	io.Reader
	err error
}

func (l *stickyErrorReader) Read(p []byte) (n int, err error) {
	if l.err == nil {
		n, l.err = l.Reader.Read(p)
	}
	return n, l.err
}

// refill has a buffer read from another source.
func refill(buffer *bufio.Reader, source io.Reader) *bufio.Reader {
	if buffer.Size() == 0 {
		*buffer = *bufio.NewReaderSize(nil, bufferBytes)
	}
	buffer.Reset(source)
	return buffer
}

// Buffered returns more of the start of the text than Head has, until something is read. Head is then no longer valid.
func (r *Reader) Buffered() []byte {
	text, _ := r.text.Peek(bufferBytes) // An error comes again when the text before it has been read.
	return text
}

func (r *Reader) Read(p []byte) (int, error) { return r.text.Read(p) }

// All returns the whole text, or as much as came before an error. size is the source's, or 0 if that is unknown.
func (r *Reader) All(size int64) ([]byte, error) {
	if size > MaxPieceBytes {
		return nil, ErrTooLarge
	}
	r.piece.Reset()
	r.piece.Grow(int(size) + bytes.MinRead)
	_, err := r.piece.ReadFrom(io.LimitReader(r.text, MaxPieceBytes+1))
	if r.piece.Len() > MaxPieceBytes {
		return nil, ErrTooLarge
	}
	return r.piece.Bytes(), err
}

// Lines returns the next whole lines, and ends with a paragraph if it can, as what a line means
// may hang on the one before. The last come with io.EOF.
func (r *Reader) Lines() ([]byte, error) {
	text, err := r.text.Peek(bufferBytes)
	if err == nil {
		text = text[:endOfLines(text)]
	}
	if len(text) == 0 && err == nil {
		return r.longLine()
	}
	_, _ = r.text.Discard(len(text)) // They are in the buffer.
	return text, err
}

// endOfLines returns the end of an empty line near the end of a full buffer, or else of the last line, or 0.
func endOfLines(text []byte) int {
	const near = bufferBytes - 8<<10
	for _, emptyLine := range []string{"\n\n", "\n\r\n"} {
		if at := bytes.Index(text[near:], []byte(emptyLine)); at >= 0 {
			return near + at + len(emptyLine)
		}
	}
	return bytes.LastIndexByte(text, '\n') + 1
}

func (r *Reader) longLine() ([]byte, error) {
	r.piece.Reset()
	for {
		part, err := r.text.ReadSlice('\n')
		if r.piece.Len()+len(bytes.TrimRight(part, "\r\n")) > MaxPieceBytes {
			return nil, ErrTooLarge
		}
		r.piece.Write(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return r.piece.Bytes(), err
		}
	}
}

// ReadAll returns the text of one document.
func ReadAll(source io.Reader) ([]byte, error) {
	var r Reader
	if err := r.Reset(source); err != nil {
		return nil, err
	}
	text, err := r.All(SizeOf(source))
	if errors.Is(err, ErrTooLarge) {
		return nil, fmt.Errorf("the file is %w", err)
	}
	return text, err
}

// SizeOf returns a file's size, or 0 for any other reader.
func SizeOf(source io.Reader) int64 {
	if file, ok := source.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// withLineFeeds reads a file whose lines all end in CR as if they ended in LF.
func withLineFeeds(r *bufio.Reader, head []byte) *bufio.Reader {
	if !textio.EndsLinesWithCR(head) {
		return r
	}
	return bufio.NewReaderSize(carriageReturns{r}, bufferBytes)
}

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
