package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/report"
)

// maxStaleNamed is how many entries that are no longer needed are named.
const maxStaleNamed = 50

func (a *app) check(ctx context.Context, inputs []string) (exitStatus, error) {
	// A bad baseline should stop the run before it has cost any requests.
	if _, err := a.readBaseline(); err != nil {
		return 0, err
	}
	var files []string
	findings, err := a.checkInputs(ctx, inputs, func(name string) { files = append(files, name) })
	if findings == nil || len(files) == 0 {
		return 0, err
	}
	r := report.Report{
		Findings: findings, FailOn: a.failOn(), Problems: problemsOf(err), Files: len(files),
		Root: a.project.root, Dir: a.project.dir(), Shard: a.Shard,
	}
	if err != nil || a.Since != "" || a.Shard != (check.Shard{}) {
		files = nil // None of them is known to have been seen whole.
	}
	baselineErr := a.applyBaseline(&r, files)
	status, err := a.publish(r)
	return status, errors.Join(err, baselineErr)
}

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

// applyBaseline reads the baseline afresh, as another shard may have updated it meanwhile.
func (a *app) applyBaseline(r *report.Report, wholeInputs []string) error {
	baseline, err := a.readBaseline()
	if baseline == nil {
		return err
	}
	stale, fate := baseline.Stale(r, wholeInputs), "no longer needed in the baseline"
	if a.UpdateBaseline {
		baseline.Update(r, stale)
		if err := a.writeFile(a.Baseline, baseline.Write); err != nil {
			return err
		}
		fate = "dropped from the baseline"
	}
	baseline.Mark(r)
	for _, entry := range stale[:min(len(stale), maxStaleNamed)] {
		a.console.say(fmt.Sprintf("%s: %s %s in %s", fate, entry.Status, entry.Address, entry.File))
	}
	if len(stale) > maxStaleNamed {
		a.console.say(fmt.Sprintf("%s: %d more entries", fate, len(stale)-maxStaleNamed))
	}
	return nil
}
