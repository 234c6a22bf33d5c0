package report

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
)

var baselineHeader = header{"linkvet-baseline", baselineVersion}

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
}

// ReadBaseline reads what [Baseline.Write] wrote.
func ReadBaseline(r io.Reader) (*Baseline, error) {
	stored, err := readStored[struct {
		Entries []Entry `json:"entries"`
	}](r, baselineHeader)
	if err != nil {
		return nil, err
	}
	b := &Baseline{entries: map[Entry]bool{}}
	for _, e := range stored.Entries {
		// An earlier release masked less, and its entries must match today's rows.
		e.File, e.Address = clean(e.File), clean(e.Address)
		b.entries[e] = true
	}
	return b, nil
}

// Write writes the entries in order, one to a line.
func (b *Baseline) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	entries, err := openList[Entry](out, baselineHeader, "entries")
	if err != nil {
		return err
	}
	for _, e := range b.sorted() {
		if err := entries.add(e); err != nil {
			return err
		}
	}
	entries.close()
	return out.Flush()
}

func (b *Baseline) sorted() []Entry {
	return slices.SortedFunc(maps.Keys(b.entries), func(x, y Entry) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Address, y.Address), cmp.Compare(x.Status, y.Status), cmp.Compare(x.Drift, y.Drift))
	})
}

// Mark sets Known on the report's findings that the baseline lists.
func (b *Baseline) Mark(r *Report) {
	c := b.Compare(r, false)
	for i := range r.Findings {
		c.Mark(&r.Findings[i])
	}
}

// Stale returns the entries that the report proves are no longer needed.
// See [Comparison.Stale].
func (b *Baseline) Stale(r *Report, wholeInputs []string) []Entry {
	return b.compareAll(r, false).Stale(wholeInputs)
}

// Update drops the stale entries and adds the report's findings. Unverified
// links and drift are added only if they fail the run.
func (b *Baseline) Update(r *Report, stale []Entry) { b.compareAll(r, true).Update(b, stale) }

// compareAll leaves the report's findings unmarked.
func (b *Baseline) compareAll(r *Report, accept bool) *Comparison {
	c := b.Compare(r, accept)
	for _, f := range r.Findings {
		c.Mark(&f)
	}
	return c
}
