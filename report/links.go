package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

// A LinkWriter lists unchecked links as they come, in constant memory.
type LinkWriter struct {
	out    *bufio.Writer
	write  func(linkRow) error
	finish func()
}

// NewLinkWriter returns a writer for [Text], [JSON], or [CSV] with these columns or else the usual
// ones. Close it when done.
func NewLinkWriter(w io.Writer, format Format, columns ...Column) (*LinkWriter, error) {
	out := bufio.NewWriterSize(w, bufferBytes)
	switch format { //nolint:exhaustive // The other formats are about verdicts.
	case Text, "":
		return &LinkWriter{out, func(r linkRow) error {
			_, err := fmt.Fprintf(out, "%s: [%s] %s\n", sanitize.Line(r.position()), r.Kind, sanitize.Line(r.address()))
			return err
		}, func() {}}, nil
	case CSV:
		if len(columns) == 0 {
			columns = namesOf(linkColumns)
		}
		return newLinkTable(out, columns)
	case JSON:
		list, err := stored.OpenList[linkRow](out, stored.Links, "links")
		return &LinkWriter{out, list.Add, list.Close}, err
	}
	return nil, fmt.Errorf("a list of links cannot be written as %s: use text, csv or json", format)
}

func newLinkTable(out *bufio.Writer, columns []Column) (*LinkWriter, error) {
	if i := slices.IndexFunc(columns, Column.NeedsVerdict); i >= 0 {
		return nil, fmt.Errorf("a list of links has no column %q, since its links are not checked", columns[i])
	}
	t, err := newRowTable(out, columns)
	if err != nil {
		return nil, err
	}
	return &LinkWriter{out, func(r linkRow) error { return t.addRow(row{linkRow: r}) }, func() {}}, nil
}

// Write adds a link to the list.
func (w *LinkWriter) Write(link extract.Link) error { return w.write(linkRowOf(&link)) }

// Close ends the list. It does not close the underlying writer.
func (w *LinkWriter) Close() error {
	w.finish()
	return w.out.Flush()
}
