package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/linkvet/linkvet/report"
)

// runDiff lists the targets whose verdicts have changed in the last of several reports.
func runDiff(ctx context.Context, in *invocation) (exitStatus, error) {
	names := in.config.Inputs
	if err := in.outputs.ProtectInputs(names); err != nil {
		return 0, err
	}
	var history report.History
	defer history.Close()
	var errs []error
	for i, name := range names {
		problems, err := addReport(&history, name)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		for _, problem := range problems {
			if i == len(names)-1 {
				errs = append(errs, fmt.Errorf("%s cannot be trusted: %s", name, problem))
			} else {
				in.console.Warn(fmt.Sprintf("%s cannot be trusted, so only its sure verdicts count: %s", name, problem))
			}
		}
	}
	settings := in.config.NewReport()
	diff, err := history.Diff(&settings)
	if err != nil {
		return 0, err
	}
	defer diff.Close()
	errs = append(errs, in.outputs.WriteDiff(diff))
	if diff.Fails {
		return exitFindings, errors.Join(errs...)
	}
	return exitClean, errors.Join(errs...)
}

func addReport(history *report.History, name string) (problems []string, err error) {
	file, err := openReport(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if problems, err = history.Add(file); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return problems, nil
}
