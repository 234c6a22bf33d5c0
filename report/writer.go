package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/linkvet/linkvet/check"
)

// bufferBytes is the size of every writer's buffer.
const bufferBytes = 64 << 10

// A stream is a format that can be written one finding at a time.
type stream interface {
	add(f *check.Finding) error
	finish() error
}

var streams = map[Format]func(*bufio.Writer, *Report) (stream, error){Text: newTextStream, CSV: newCSVStream}

// Streams reports whether a [Writer] can write the format. The others open with
// totals or sort their rows, and so need a whole [Report].
func (f Format) Streams() bool { return streams[cmp.Or(f, Text)] != nil }

// A Writer writes a report while its findings still arrive, without holding
// them. It gives the same bytes as [Write].
type Writer struct {
	out    *bufio.Writer
	stream stream
}

// NewWriter returns a writer for [Text] or [CSV], which ignores r.Findings. It
// reads r's counts of files only when it is closed, so they can be set late.
func NewWriter(w io.Writer, format Format, r *Report) (*Writer, error) {
	if !format.Streams() {
		return nil, fmt.Errorf("the %s format needs a whole report: use Write", format)
	}
	out := bufio.NewWriterSize(w, bufferBytes)
	s, err := streams[cmp.Or(format, Text)](out, r)
	if err != nil {
		return nil, err
	}
	return &Writer{out, s}, nil
}

// Write adds a finding to the report.
func (w *Writer) Write(f *check.Finding) error { return w.stream.add(f) }

// Flush passes on what has been written so far.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close ends the report. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.stream.finish(); err != nil {
		return err
	}
	return w.Flush()
}

// streamed writes a whole report in a format that streams.
func streamed(format Format) func(*bufio.Writer, *Report) error {
	return func(out *bufio.Writer, r *Report) error {
		s, err := streams[format](out, r)
		for i := 0; i < len(r.Findings) && err == nil; i++ {
			err = s.add(&r.Findings[i])
		}
		if err != nil {
			return err
		}
		return s.finish()
	}
}
