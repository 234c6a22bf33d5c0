package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
	"github.com/linkvet/linkvet/report"
)

// stepSummaryBytes is GitHub's limit for a step; past it, the whole summary is dropped.
const stepSummaryBytes = 1 << 20

// publish writes the report wherever it was asked for. Files come first, so
// that a closed pipe on standard output cannot cost them.
func (a *app) publish(r report.Report) (exitStatus, error) {
	r.Verbose = a.Verbose
	var errs []error
	for _, name := range a.Output {
		if a.isInput(name, r.Findings) {
			errs = append(errs, fmt.Errorf("--output: %s is one of the inputs, so it was not overwritten", name))
			continue
		}
		errs = append(errs, a.writeFile(name, func(w io.Writer) error {
			format, err := report.FormatOf(name)
			if err != nil {
				return err
			}
			return report.Write(w, format, r)
		}))
	}
	if summary := os.Getenv("GITHUB_STEP_SUMMARY"); summary != "" && a.Format.Format == report.GitHub {
		errs = append(errs, appendStepSummary(summary, r))
	}
	r.Color = takesEscapes(a.stdout) && os.Getenv("NO_COLOR") == ""
	errs = append(errs, report.Write(a.stdout, a.Format.Format, r))

	a.console.errors(r.Problems)
	switch {
	case len(r.Problems) > 0:
		return exitUntrusted, errors.Join(errs...)
	case r.Failed():
		return exitFindings, errors.Join(errs...)
	}
	return exitClean, errors.Join(errs...)
}

func (a *app) isInput(name string, findings []check.Finding) bool {
	output, previous := a.project.absolute(name), ""
	for i := range findings {
		if file := findings[i].File; file != previous {
			if previous = file; a.project.absolute(file) == output {
				return true
			}
		}
	}
	return false
}

// checkOutputs refuses, before any work is done, to replace what is stored for later runs.
func (a *app) checkOutputs() error {
	for _, name := range a.Output {
		if output := a.project.absolute(name); output == a.project.absolute(a.Baseline) || output == a.project.absolute(a.Cache) {
			return fmt.Errorf("--output: %s is also the baseline or the cache", name)
		}
		if err := checkReplaceable(name); err != nil {
			return fmt.Errorf("--output: %s: %w", name, err)
		}
	}
	return nil
}

// checkReplaceable leaves it to the write to say what is wrong with a file that cannot be read.
func checkReplaceable(name string) error {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
		if file, err := os.Open(name); err == nil {
			defer file.Close()
			return report.CheckReplaceable(file)
		}
	}
	return nil
}

func (a *app) writeFile(name string, write func(io.Writer) error) error {
	if err := a.project.writable(name); err != nil {
		return err
	}
	return safefile.Write(name, write)
}

func appendStepSummary(name string, r report.Report) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("writing the step summary: %w", err)
	}
	defer file.Close()
	used, err := file.Seek(0, io.SeekEnd)
	if err != nil || used >= stepSummaryBytes {
		return err
	}
	r.MaxBytes = stepSummaryBytes - int(used)
	return errors.Join(report.Write(file, report.Markdown, r), file.Close())
}
