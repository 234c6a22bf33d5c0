package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/report"
)

// merge fails as the sharded run would have, unless --fail-on or --baseline is given anew.
func (a *app) merge(names []string, parsed *kong.Context) (exitStatus, error) {
	var parts []report.Report
	for _, name := range names {
		part, err := readReport(name)
		if err != nil {
			return 0, err
		}
		parts = append(parts, part)
	}
	merged, err := report.Merge(parts)
	if err != nil {
		return 0, err
	}
	merged.Root = a.project.root
	for i := range merged.Findings {
		a.noteLinked(merged.Findings[i].File)
	}
	if isGiven(parsed, "fail-on") {
		merged.FailOn = a.failOn()
	}
	if isGiven(parsed, "baseline") || isGiven(parsed, "update-baseline") {
		if err := a.applyBaseline(merged, nil); err != nil {
			return 0, err
		}
	}
	return a.publish(merged)
}

func readReport(name string) (report.Report, error) {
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
