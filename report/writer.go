package report

import (
	"bufio"
	"cmp"
	"io"

	"github.com/linkvet/linkvet/check"
)

// bufferBytes is the size of every writer's buffer.
const bufferBytes = 64 << 10

// An encoder is one format. A bufio.Writer keeps its first error for Flush, so it need not check each write.
type encoder interface {
	add(f *check.Finding) error
	// finish is given sentences that the report must show, though they are about no one link.
	finish(notes []string) error
}

var encoders = map[Format]func(*bufio.Writer, *Report) (encoder, error){
	Text: newTextEncoder, CSV: newCSVEncoder, JSON: newJSONEncoder, Markdown: newMarkdownEncoder,
	HTML: newHTMLEncoder, SARIF: newSARIFEncoder, JUnit: newJUnitEncoder, GitHub: newAnnotationEncoder,
}

// A Writer writes a report while its findings still arrive, and holds no more of them than its format needs.
type Writer struct {
	out       *bufio.Writer
	encoder   encoder
	citations Citations
}

// NewWriter returns a writer that ignores r.Findings. The empty format is [Text]. It reads r's
// counts of files, its problems, its fingerprint and its MaxBytes only when it is closed, so they can be set late.
func NewWriter(w io.Writer, format Format, r *Report) (*Writer, error) {
	newEncoder, ok := encoders[cmp.Or(format, Text)]
	if !ok {
		return nil, unknownFormat(string(format))
	}
	out := bufio.NewWriterSize(w, bufferBytes)
	e, err := newEncoder(out, r)
	if err != nil {
		return nil, err
	}
	return &Writer{out: out, encoder: e}, nil
}

// Write adds a finding to the report.
func (w *Writer) Write(f *check.Finding) error {
	w.citations.Add(f)
	return w.encoder.add(f)
}

// Flush passes on what has been written so far.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close ends the report. It does not close the underlying writer.
func (w *Writer) Close() error {
	if err := w.encoder.finish(w.citations.Notes()); err != nil {
		return err
	}
	return w.Flush()
}

// Write writes a whole report in a format. The empty format is [Text].
func Write(w io.Writer, format Format, r Report) error {
	writer, err := NewWriter(w, format, &r)
	for i := 0; i < len(r.Findings) && err == nil; i++ {
		err = writer.Write(&r.Findings[i])
	}
	if err != nil {
		return err
	}
	return writer.Close()
}
