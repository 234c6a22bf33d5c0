package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

// bufferBytes is the size of every writer's buffer.
const bufferBytes = 64 << 10

// An encoder writes one format to a [Writer]'s buffer. That keeps its first error, so no write needs a check.
type encoder struct {
	add func(*check.Finding)
	// finish is nil if the format has no end.
	finish func() error
}

var encoders = map[Format]func(*Writer) encoder{
	Text: newTextEncoder, CSV: newCSVEncoder, JSON: newJSONEncoder, Markdown: newMarkdownEncoder,
	HTML: newHTMLEncoder, SARIF: newSARIFEncoder, JUnit: newJUnitEncoder, GitHub: newAnnotationEncoder,
}

// A Writer writes a report while its findings still arrive, and holds no more of them than its format needs.
type Writer struct {
	// Color makes the text format use ANSI colours.
	Color bool
	// MaxBytes, if positive, makes the Markdown format leave out what does not fit. It can be set until Close.
	MaxBytes int

	out       *bufio.Writer
	report    *Report
	encoder   encoder
	counts    counts
	citations Citations
	// hasVerdicts is false for a list of links.
	hasVerdicts bool
	row         row // kept here, so that each link need not allocate one
	// file is that of the last link.
	file, cleanFile string
}

// NewWriter returns a writer that ignores r.Findings. The empty format is [Text]. It reads r's
// counts of files, its problems and its fingerprint only when it is closed, so they can be set late.
func NewWriter(out io.Writer, format Format, r *Report) (*Writer, error) {
	newEncoder, ok := encoders[cmp.Or(format, Text)]
	if !ok {
		return nil, unknownFormat(format)
	}
	return (&Writer{report: r, hasVerdicts: true}).start(out, newEncoder)
}

func (w *Writer) start(out io.Writer, newEncoder func(*Writer) encoder) (*Writer, error) {
	r := w.report
	for _, column := range r.Columns {
		if err := column.validate(); err != nil {
			return nil, err
		}
	}
	if r.GroupBy != "" {
		if err := r.GroupBy.validate(); err != nil {
			return nil, err
		}
	}
	w.out = bufio.NewWriterSize(out, bufferBytes)
	w.counts = counts{drift: map[verdict.Drift]int{}, targets: map[uint64]uint8{}}
	w.encoder = newEncoder(w)
	return w, nil
}

// Write adds a finding to the report. Once it has returned an error, nothing more is written.
func (w *Writer) Write(f *check.Finding) error {
	if w.hasVerdicts {
		w.counts.add(f, w.report)
		w.citations.Add(f)
	}
	w.encoder.add(f)
	_, err := w.out.Write(nil) // This returns the buffer's first error.
	return err
}

// Flush passes on what has been written so far.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close ends the report. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.encoder.finish != nil {
		if err := w.encoder.finish(); err != nil {
			return err
		}
	}
	return w.Flush()
}

// Write writes a whole report in a format. The empty format is [Text].
func Write(out io.Writer, format Format, r Report) error {
	w, err := NewWriter(out, format, &r)
	if err != nil {
		return err
	}
	for i := range r.Findings {
		_ = w.Write(&r.Findings[i]) // Close returns the error.
	}
	return w.Close()
}

// NewLinkWriter returns a writer that lists only the links of its findings, which need no verdicts.
// The format is [Text], [JSON] or [CSV]. Of r it uses only Columns.
func NewLinkWriter(out io.Writer, format Format, r *Report) (*Writer, error) {
	newEncoder, ok := linkEncoders[cmp.Or(format, Text)]
	if !ok {
		return nil, fmt.Errorf("a list of links cannot be written as %s: use text, csv or json", format)
	}
	if i := slices.IndexFunc(r.Columns, Column.NeedsVerdict); i >= 0 && format == CSV {
		return nil, fmt.Errorf("a list of links has no column %q, since its links are not checked", r.Columns[i])
	}
	return (&Writer{report: r}).start(out, newEncoder)
}

var linkEncoders = map[Format]func(*Writer) encoder{
	Text: func(w *Writer) encoder {
		return encoder{add: func(f *check.Finding) {
			r := w.rowOf(f)
			fmt.Fprintf(w.out, "%s: [%s] %s\n", sanitize.Line(r.position()), r.Kind, sanitize.Line(r.address()))
		}}
	},
	CSV: func(w *Writer) encoder { return newRowEncoder(w, namesOf(linkColumns)) },
	JSON: func(w *Writer) encoder {
		list := stored.OpenList(w.out, stored.Links, "links")
		return encoder{func(f *check.Finding) { list.Add(&w.rowOf(f).linkRow) }, list.Close}
	},
}
