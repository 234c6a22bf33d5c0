package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/report"
)

// runMerge fails as the sharded run would have, unless --fail-on or --baseline is given anew.
func runMerge(ctx context.Context, in *invocation) (exitStatus, error) {
	merged, err := mergeReports(in.config.Inputs)
	if err != nil {
		return 0, err
	}
	if err := in.outputs.ProtectInputs(filesOf(merged)); err != nil {
		return 0, err
	}
	head := in.config.NewReport()
	if len(in.config.Columns) == 0 && len(merged.Columns) > 0 {
		head.Columns = merged.Columns
	}
	head.Dir, head.Shard = merged.Dir, merged.Shard
	if !in.config.IsGiven("fail-on") {
		head.FailOn = merged.FailOn
	}
	var baseline *output.Baseline
	if in.config.IsGiven("baseline") || in.config.IsGiven("update-baseline") {
		if baseline, err = in.outputs.OpenBaseline(head); err != nil {
			return 0, err
		}
	}
	reports := in.outputs.NewReports(head, func() []report.Column { return head.Columns })
	for i := range merged.Findings {
		f := &merged.Findings[i]
		baseline.Mark(f)
		reports.Add(f)
	}
	err = errors.Join(baseline.Finish(ctx, nil),
		reports.Finish(output.Ending{Files: merged.Files, PassedOver: merged.PassedOver, Problems: merged.Problems}))
	return statusOf(reports, merged.Problems), err
}

// filesOf returns the inputs of the run that a report is about, as far as they have links.
func filesOf(r report.Report) (names []string) {
	for i := range r.Findings {
		if name := r.Findings[i].File; len(names) == 0 || name != names[len(names)-1] {
			names = append(names, name)
		}
	}
	return names
}

func mergeReports(names []string) (report.Report, error) {
	var parts []report.Report
	for _, name := range names {
		part, err := readReport(name)
		if err != nil {
			return report.Report{}, err
		}
		parts = append(parts, part)
	}
	return report.Merge(parts)
}

func readReport(name string) (report.Report, error) {
	// A symbolic link to /dev/zero would never end.
	if info, err := os.Stat(name); err == nil && info.Mode()&fs.ModeDevice != 0 {
		return report.Report{}, fmt.Errorf("%s is a device, not a report", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return report.Report{}, err
	}
	defer file.Close()
	r, err := report.Read(file)
	if err != nil {
		return r, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}
