package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/report"
)

// maxStaleNamed is how many entries that are no longer needed are named.
const maxStaleNamed = 50

func (a *app) readBaseline() (*report.Baseline, error) {
	if a.Baseline == "" {
		return nil, nil //nolint:nilnil // There is none to read.
	}
	file, err := os.Open(a.Baseline)
	switch {
	case errors.Is(err, fs.ErrNotExist) && a.UpdateBaseline:
		return &report.Baseline{}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the baseline %s does not exist: create it with --update-baseline", a.Baseline)
	case err != nil:
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return &report.Baseline{}, nil
	}
	baseline, err := report.ReadBaseline(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Baseline, err)
	}
	return baseline, nil
}

// applyBaseline marks the report's known findings. It reads the baseline
// afresh, as another shard may have updated it meanwhile.
func (a *app) applyBaseline(r report.Report, wholeInputs []string) error {
	unlock, err := a.lockBaseline()
	if err != nil {
		return fmt.Errorf("locking the baseline: %w", err)
	}
	defer unlock() //nolint:errcheck // The lock ends with the process in any case.
	baseline, err := a.readBaseline()
	if baseline == nil {
		return err
	}
	if own := a.baselineProject(r.Findings); own != a.project {
		r.Root, r.Dir = own.root, own.dir()
	}
	stale, fate := baseline.Stale(&r, wholeInputs), "no longer needed in the baseline"
	if a.UpdateBaseline {
		baseline.Update(&r, stale)
		if err := a.writeFile(a.Baseline, baseline.Write); err != nil {
			return err
		}
		fate = "dropped from the baseline"
	}
	baseline.Mark(&r)
	for _, entry := range stale[:min(len(stale), maxStaleNamed)] {
		a.console.say(fmt.Sprintf("%s: %s %s in %s", fate, entry.Status, entry.Address, entry.File))
	}
	if len(stale) > maxStaleNamed {
		a.console.say(fmt.Sprintf("%s: %d more entries", fate, len(stale)-maxStaleNamed))
	}
	return nil
}

// lockBaseline makes shards that update one baseline take turns. Other runs leave no lock file behind.
func (a *app) lockBaseline() (unlock func() error, err error) {
	lock := flock.New(a.Baseline + ".lock")
	if !a.UpdateBaseline || a.Shard == (check.Shard{}) {
		return lock.Close, nil
	}
	if err := a.project.writable(lock.Path()); err != nil {
		return nil, err
	}
	return lock.Close, lock.Lock()
}

// baselineProject returns the checkout whose root the entries' files are named
// from: the baseline's own, if linkvet was run on that from outside.
func (a *app) baselineProject(findings []check.Finding) project {
	root, ok := gitRootOf(filepath.Dir(a.project.absolute(a.Baseline)))
	if ok && len(findings) > 0 && isWithin(root, a.project.absolute(findings[0].File)) {
		return project{a.project.workDir, root}
	}
	return a.project
}
