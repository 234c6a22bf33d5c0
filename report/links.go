package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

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
	return newWriter(out, r, newEncoder)
}

var linkEncoders = map[Format]func(*Writer) encoder{
	Text: func(w *Writer) encoder {
		return encoder{add: func(f *check.Finding) {
			r := linkRowOf(&f.Link)
			fmt.Fprintf(w.out, "%s: [%s] %s\n", sanitize.Line(r.position()), r.Kind, sanitize.Line(r.address()))
		}}
	},
	CSV: func(w *Writer) encoder { return newRowEncoder(w, namesOf(linkColumns)) },
	JSON: func(w *Writer) encoder {
		list := stored.OpenList(w.out, stored.Links, "links")
		return encoder{func(f *check.Finding) { list.Add(linkRowOf(&f.Link)) }, list.Close}
	},
}
