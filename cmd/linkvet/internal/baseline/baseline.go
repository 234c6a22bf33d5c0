// Package baseline keeps the findings that a team has accepted, and holds a run against them.
package baseline

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/printable"
	"github.com/linkvet/linkvet/internal/stored"
)

// A Baseline lists the findings that a team has accepted for now.
// The zero Baseline is empty.
type Baseline struct {
	entries map[Entry]bool
}

// An Entry is a known finding. It has no line, so that it survives edits.
type Entry struct {
	File    string         `json:"file"` // from the repository's root
	Address string         `json:"address"`
	Status  verdict.Status `json:"status"`
	// Drift makes the entry accept that drift in place of a status. Status is then ok.
	Drift verdict.Drift `json:"drift,omitempty"`
	// Variant tells apart addresses that are masked alike. An entry without one accepts them all.
	Variant string `json:"variant,omitempty"`
}

func (e Entry) withoutVariant() Entry {
	e.Variant = ""
	return e
}

// Read reads what [Baseline.Write] wrote.
func Read(r io.Reader) (*Baseline, error) {
	b := &Baseline{entries: map[Entry]bool{}}
	_, err := stored.Read[stored.Header](r, stored.Baseline, "entries", func(e *Entry) error {
		// An earlier release masked less, and its entries must match today's rows.
		e.File, e.Address = printable.Clean(e.File), printable.Clean(e.Address)
		b.entries[*e] = true
		return nil
	})
	return b, err
}

// Write writes the entries in order, one to a line.
func (b *Baseline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	entries, err := stored.OpenList[Entry](out, stored.Baseline, "entries")
	if err != nil {
		return err
	}
	for _, e := range b.sorted() {
		if err := entries.Add(e); err != nil {
			return err
		}
	}
	entries.Close()
	return out.Flush()
}

func (b *Baseline) sorted() []Entry {
	return slices.SortedFunc(maps.Keys(b.entries), func(x, y Entry) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Address, y.Address),
			cmp.Compare(x.Status, y.Status), cmp.Compare(x.Drift, y.Drift), strings.Compare(x.Variant, y.Variant))
	})
}
