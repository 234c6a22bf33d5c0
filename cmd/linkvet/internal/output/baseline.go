package output

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/sanitize"
	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/report"
)

const (
	// maxBaselineBytes is room for about two million entries.
	maxBaselineBytes = 256 << 20
	// maxStaleNamed is how many entries that are no longer needed are named.
	maxStaleNamed = 50
)

// A Baseline marks a run's known findings, and records new ones if that was
// asked for. A nil Baseline does nothing.
type Baseline struct {
	config     *config.Config
	console    *Console
	run        report.Report
	comparison *comparison
	hasMarked  bool
}

// OpenBaseline reads the baseline for the run that settings describes.
func (o *Outputs) OpenBaseline(settings report.Report) (*Baseline, error) {
	if o.config.Baseline == "" {
		return nil, nil //nolint:nilnil // A nil Baseline is ready to use.
	}
	b := &Baseline{config: o.config, console: o.console, run: settings}
	onDisk, err := b.read()
	if err != nil {
		return nil, err
	}
	b.comparison = newComparison(onDisk, &b.run, o.config.UpdateBaseline)
	return b, nil
}

func (b *Baseline) read() (entrySet, error) {
	name := b.config.Baseline
	content, err := b.config.Project.ReadFile(name, maxBaselineBytes)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && !b.config.UpdateBaseline:
		return nil, fmt.Errorf("the baseline %s does not exist: create it with --update-baseline", name)
	case err != nil && !missing:
		return nil, err
	case len(content) == 0:
		return entrySet{}, nil
	}
	onDisk, err := readBaseline(bytes.NewReader(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return onDisk, nil
}

// Mark sets a finding's Known.
func (b *Baseline) Mark(f *check.Finding) {
	if b == nil {
		return
	}
	if !b.hasMarked {
		b.hasMarked = true
		b.adoptCheckoutOf(f.File)
	}
	b.comparison.mark(f)
}

// adoptCheckoutOf names files from the root of the baseline's own checkout, if linkvet was run on that from outside.
func (b *Baseline) adoptCheckoutOf(input string) {
	project := b.config.Project
	root, ok := paths.GitRoot(filepath.Dir(project.Absolute(b.config.Baseline)))
	if ok && root != project.Root && paths.IsWithin(root, project.Absolute(input)) {
		project.Root = root
		b.run.Root = root
		b.run.Dir = project.Dir()
	}
}

// HasStale reports whether Finish would find an entry that is no longer needed.
func (b *Baseline) HasStale(wholeInputs []string) bool {
	return b != nil && len(b.comparison.staleEntries(wholeInputs)) > 0
}

// Finish updates the file if that was asked for, and names the entries that are
// no longer needed. wholeInputs are those that the run saw all of.
func (b *Baseline) Finish(ctx context.Context, wholeInputs []string) error {
	if b == nil {
		return nil
	}
	stale := b.comparison.staleEntries(wholeInputs)
	message := "no longer needed in the baseline"
	if b.config.UpdateBaseline {
		// An interrupted run still records what it has proven.
		if err := b.update(context.WithoutCancel(ctx), stale); err != nil {
			return err
		}
		message = "dropped from the baseline"
	}
	for _, entry := range stale[:min(len(stale), maxStaleNamed)] {
		what := cmp.Or(string(entry.Drift), string(entry.Status))
		b.console.Say(fmt.Sprintf("%s: %s %s in %s", message, what, entry.Address, entry.File))
	}
	if len(stale) > maxStaleNamed {
		b.console.Say(fmt.Sprintf("%s: %d more entries", message, len(stale)-maxStaleNamed))
	}
	return nil
}

// update reads the file afresh under its lock, as another run may have changed it meanwhile.
func (b *Baseline) update(ctx context.Context, stale []baselineEntry) error {
	name := b.config.Baseline
	if err := b.config.Project.CheckLinks(name); err != nil {
		return err
	}
	unlock, err := stored.Lock(ctx, name)
	if err != nil {
		return err
	}
	defer unlock()
	onDisk, err := b.read()
	if err != nil {
		return err
	}
	b.comparison.update(onDisk, stale)
	return stored.Replace(name, onDisk.write)
}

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
