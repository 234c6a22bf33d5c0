package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/report"
)

// runMerge fails as the sharded run would have, unless --fail-on or --baseline is given anew.
func runMerge(ctx context.Context, in *invocation) (exitStatus, error) {
	var parts []*report.Saved
	for _, name := range in.config.Inputs {
		file, err := openReport(name)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		part, err := openSaved(file)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		parts = append(parts, part)
	}
	merged, err := report.Merge(parts)
	if err != nil {
		return 0, err
	}
	if err := in.outputs.ProtectInputs(merged.Inputs); err != nil {
		return 0, err
	}
	settings := settingsOfMerge(in.config, merged.Report)
	merged.OmitsDescriptions = !in.config.ShowsDescriptions(settings.Columns)
	var baseline *output.Baseline
	if in.config.IsGiven("baseline") || in.config.IsGiven("update-baseline") {
		if baseline, err = in.outputs.OpenBaseline(settings); err != nil {
			return 0, err
		}
	}
	reports := in.outputs.NewReports(&settings, func() []report.Column { return settings.Columns })
	defer reports.Close()
	// A gate that the shards had themselves is among their problems already.
	isNewGate := in.config.IsGiven("fail-on") && in.config.FailsOnDrift()
	citations := report.Citations{ExpectsDrift: isNewGate}
	for f := range merged.All {
		if ctx.Err() != nil {
			break
		}
		citations.Add(&f)
		baseline.Mark(&f)
		reports.Add(&f)
	}
	if err := cmp.Or(merged.Err(), ctx.Err()); err != nil {
		return 0, err
	}
	settings.Problems = append(settings.Problems, problemsOf(tellUncompared(in, &citations, isNewGate))...)
	err = errors.Join(baseline.Finish(ctx, nil), reports.Finish())
	return statusOf(reports, settings.Problems), err
}

// settingsOfMerge are those of the shards, wherever no flag replaces them.
func settingsOfMerge(c *config.Config, shards report.Report) report.Report {
	c.KeepField = nil
	for _, column := range shards.Columns {
		if field, isKept := column.KeptField(); isKept {
			c.KeepField = append(c.KeepField, field)
		}
	}
	flags := c.NewReport()
	settings := shards
	settings.Root = flags.Root
	settings.Verbose = flags.Verbose
	settings.GroupBy = flags.GroupBy
	if c.IsGiven("fail-on") {
		settings.FailOn = flags.FailOn
	}
	if len(c.Columns) > 0 || len(shards.Columns) == 0 {
		settings.Columns = flags.Columns
	}
	return settings
}

func openReport(name string) (*os.File, error) {
	// A symbolic link to /dev/zero would never end.
	if info, err := os.Stat(name); err == nil && info.Mode()&fs.ModeDevice != 0 {
		return nil, fmt.Errorf("%s is a device, not a report", name)
	}
	return os.Open(name)
}

// openSaved holds what comes through a pipe, since a report is read twice.
func openSaved(file *os.File) (*report.Saved, error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return report.Open(file)
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return report.Open(bytes.NewReader(content))
}
