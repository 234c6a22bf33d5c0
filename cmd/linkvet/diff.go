package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/linkvet/linkvet/report"
)

// runDiff lists the targets whose verdicts differ between two reports.
func runDiff(_ context.Context, in *invocation) (exitStatus, error) {
	if err := in.outputs.ProtectInputs(in.config.Inputs); err != nil {
		return 0, err
	}
	before, err := readSnapshot(in.config.Inputs[0])
	if err != nil {
		return 0, err
	}
	after, err := readSnapshot(in.config.Inputs[1])
	if err != nil {
		return 0, err
	}
	diff, settings := report.Compare(before, after), in.config.NewReport()
	errs := []error{in.outputs.WriteDiff(diff, settings)}
	for _, problem := range after.Problems {
		errs = append(errs, fmt.Errorf("%s cannot be trusted: %s", in.config.Inputs[1], problem))
	}
	if diff.Fails(&settings) {
		return exitFindings, errors.Join(errs...)
	}
	return exitClean, errors.Join(errs...)
}

func readSnapshot(name string) (*report.Snapshot, error) {
	file, err := openReport(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	snapshot, err := report.ReadSnapshot(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return snapshot, nil
}
