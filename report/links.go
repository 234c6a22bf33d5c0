package report

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"

	"github.com/linkvet/linkvet/extract"
)

// A LinkWriter lists unchecked links as they come, in constant memory.
type LinkWriter struct {
	out    *bufio.Writer
	write  func(linkRow) error
	finish func()
}

// NewLinkWriter returns a writer for [Text], [CSV] or [JSON]. Close it when done.
func NewLinkWriter(w io.Writer, format Format) (*LinkWriter, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	switch format { //nolint:exhaustive // The other formats are about verdicts.
	case Text, "":
		return &LinkWriter{out, func(r linkRow) error {
			_, err := fmt.Fprintf(out, "%s: [%s] %s\n", Printable(r.position()), r.Kind, Printable(r.address()))
			return err
		}, func() {}}, nil
	case CSV:
		table := csv.NewWriter(out)
		write := func(r linkRow) error { return table.Write(withoutFormulas(r.cells())) }
		return &LinkWriter{out, write, table.Flush}, table.Write(linkColumns)
	case JSON:
		list, err := openList[linkRow](out, header{"linkvet-links", linksVersion}, "links")
		return &LinkWriter{out, list.add, list.close}, err
	}
	return nil, fmt.Errorf("a list of links cannot be written as %s: use text, csv or json", format)
}

// Write adds a link to the list.
func (w *LinkWriter) Write(link extract.Link) error { return w.write(linkRowOf(&link)) }

// Close ends the list. It does not close the underlying writer.
func (w *LinkWriter) Close() error {
	w.finish()
	return w.out.Flush()
}

// address is the URL, or the reference itself if it has none.
func (r *linkRow) address() string {
	if r.URL == "" {
		return r.Text
	}
	return r.URL
}
