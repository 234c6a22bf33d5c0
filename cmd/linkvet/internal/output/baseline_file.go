package output

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
)

// An entrySet is the findings that a team has accepted for now.
type entrySet map[baselineEntry]bool

// A baselineEntry is a known finding. It has no line, so that it survives edits.
type baselineEntry struct {
	File    string         `json:"file"` // from the repository's root
	Address string         `json:"address"`
	Status  verdict.Status `json:"status"`
	// Drift makes the entry accept that drift in place of a status. Status is then ok.
	Drift verdict.Drift `json:"drift,omitempty"`
	// Variant tells apart addresses that are masked alike. An entry without one accepts them all.
	Variant string `json:"variant,omitempty"`
}

func (e baselineEntry) withoutVariant() baselineEntry {
	e.Variant = ""
	return e
}

// readBaseline reads what [entrySet.write] wrote.
func readBaseline(r io.Reader) (entrySet, error) {
	b := entrySet{}
	_, err := stored.Read[stored.Header](r, stored.Baseline, "entries", func(e *baselineEntry) error {
		// An earlier release masked less, and its entries must match today's rows.
		e.File = sanitize.Clean(e.File)
		e.Address = sanitize.Clean(e.Address)
		b[*e] = true
		return nil
	})
	return b, err
}

// write writes the entries in order, one to a line.
func (b entrySet) write(w io.Writer) error {
	out := bufio.NewWriter(w)
	entries := stored.OpenList(out, stored.Baseline, "entries")
	for _, e := range b.sorted() {
		entries.Add(e)
	}
	return cmp.Or(entries.Close(), out.Flush())
}

func (b entrySet) sorted() []baselineEntry {
	return slices.SortedFunc(maps.Keys(b), func(x, y baselineEntry) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Address, y.Address),
			cmp.Compare(x.Status, y.Status), cmp.Compare(x.Drift, y.Drift), strings.Compare(x.Variant, y.Variant))
	})
}
