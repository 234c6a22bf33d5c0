package data

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/linkvet/linkvet/extract/internal/input"
)

// A window holds the part of a stream that is being parsed, and knows where in the stream that is.
type window struct {
	stream io.Reader
	err    error // why no more can be read; io.EOF at the end

	buffer []byte
	start  int // of what has not been consumed
	// position is that of buffer[counted]. Lines are counted only on demand.
	position input.Position
	counted  int
}

func newWindow(text *input.Reader) *window { return &window{stream: text, position: text.Start} }

// rest returns what has been read and not consumed. It is valid until the next call of grow.
func (w *window) rest() []byte { return w.buffer[w.start:] }

func (w *window) consume(n int) { w.start += n }

// locate returns the position of an offset in rest, which may not be before the last one asked for.
func (w *window) locate(offset int) input.Position {
	w.position.Advance(w.buffer[w.counted : w.start+offset])
	w.counted = w.start + offset
	return w.position
}

// grow makes rest longer, and reports whether it could.
func (w *window) grow() bool {
	const leastRoom, limit = 4 << 10, input.MaxPieceBytes + len("\r\n")
	if w.err == nil && len(w.rest()) >= limit {
		w.err = input.ErrTooLarge
	}
	if w.err != nil {
		return false
	}
	if cap(w.buffer)-len(w.buffer) < leastRoom {
		w.locate(0)
		w.buffer = w.buffer[:copy(w.buffer, w.rest())]
		w.start = 0
		w.counted = 0
		w.buffer = slices.Grow(w.buffer, max(2*leastRoom, min(len(w.buffer), limit-len(w.buffer))))
	}
	var n int
	for n == 0 && w.err == nil {
		n, w.err = w.stream.Read(w.buffer[len(w.buffer):min(cap(w.buffer), w.start+limit)])
	}
	w.buffer = w.buffer[:len(w.buffer)+n]
	return n > 0
}

// has reports whether there is a byte at an offset in rest, and reads it if need be.
func (w *window) has(offset int) bool {
	for offset >= len(w.rest()) {
		if !w.grow() {
			return false
		}
	}
	return true
}

// index returns the offset in rest of the first c from an offset on. Without one it returns len(rest) and false.
func (w *window) index(from int, c byte) (int, bool) {
	for ; w.has(from); from = len(w.rest()) {
		if n := bytes.IndexByte(w.rest()[from:], c); n >= 0 {
			return from + n, true
		}
	}
	return len(w.rest()), false
}

// failure returns the error that ended the stream, unless it simply came to its end.
func (w *window) failure() error {
	if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

func (w *window) isOverLimit() bool { return errors.Is(w.err, input.ErrTooLarge) }
