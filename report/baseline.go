package report

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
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
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Address, y.Address), cmp.Compare(x.Status, y.Status))
	})
}

func (r *Report) entryOf(f *check.Finding) Entry {
	row := linkRowOf(&f.Link)
	return Entry{r.fromRoot(row.File), row.address(), f.Status}
}

// Mark sets Known on the report's findings that the baseline lists.
func (b *Baseline) Mark(r *Report) {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Known = f.Status != verdict.OK && b.entries[r.entryOf(f)]
	}
}

// Stale returns the entries that the report proves are no longer needed: their
// link now has another definite status, or is gone from its file.
//
// A link's absence proves that only if the run saw all of its file, or the file
// is gone too. wholeInputs names the inputs that it did see all of, and is
// empty after a partial run.
func (b *Baseline) Stale(r *Report, wholeInputs []string) []Entry {
	whole := map[string]bool{}
	for _, name := range wholeInputs {
		whole[r.fromRoot(clean(name))] = true
	}
	type link struct{ file, address string }
	today := map[link][]verdict.Status{}
	for i := range r.Findings {
		e := r.entryOf(&r.Findings[i])
		if key := (link{e.File, e.Address}); !slices.Contains(today[key], e.Status) {
			today[key] = append(today[key], e.Status)
		}
	}
	return slices.DeleteFunc(b.sorted(), func(e Entry) bool {
		statuses, seen := today[link{e.File, e.Address}]
		if !seen {
			// Without its repository, a reference goes by its own text today.
			number := path.Base(e.Address)
			if slices.ContainsFunc([]string{number, "#" + number, "GH-" + number}, func(text string) bool {
				return slices.Contains(today[link{e.File, text}], verdict.Unverified)
			}) {
				return true
			}
			return !whole[e.File] && (len(whole) == 0 || !r.isDeleted(e.File))
		}
		definite := slices.ContainsFunc(statuses, func(s verdict.Status) bool { return s != verdict.Skipped })
		return !definite || slices.Contains(statuses, e.Status) || slices.Contains(statuses, verdict.Unverified)
	})
}

func (r *Report) isDeleted(file string) bool {
	if !isFile(file) || filepath.IsAbs(file) {
		return false
	}
	_, err := os.Lstat(filepath.Join(r.Root, file))
	return errors.Is(err, fs.ErrNotExist)
}

// Update drops the stale entries and adds the report's findings. Unverified
// links come and go, so they are added only if they fail the run.
func (b *Baseline) Update(r *Report, stale []Entry) {
	if b.entries == nil {
		b.entries = map[Entry]bool{}
	}
	for _, e := range stale {
		delete(b.entries, e)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		unchecked := f.Reason == verdict.Interrupted || f.Reason == verdict.NoNetwork
		if f.Status.NeedsAttention() && !unchecked && (f.Status != verdict.Unverified || r.failsOn(f.Status)) {
			b.entries[r.entryOf(f)] = true
		}
	}
}
