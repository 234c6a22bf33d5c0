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
	head := in.config.NewReport()
	head.Dir, head.Shard = merged.Dir, merged.Shard
	if !in.config.IsGiven("fail-on") {
		head.FailOn, head.FailOnDrift = merged.FailOn, merged.FailOnDrift
	}
	var baseline *output.Baseline
	if in.config.IsGiven("baseline") || in.config.IsGiven("update-baseline") {
		if baseline, err = in.outputs.OpenBaseline(head); err != nil {
			return 0, err
		}
	}
	reports, err := in.outputs.StartReports(head)
	if err != nil {
		return 0, err
	}
	for i := range merged.Findings {
		f := &merged.Findings[i]
		in.outputs.NoteInput(f.File)
		baseline.Mark(f)
		reports.Add(f)
	}
	err = errors.Join(baseline.Finish(ctx, nil), reports.Finish(merged.Files, merged.PassedOver, merged.Problems))
	return statusOf(reports, merged.Problems), err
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
