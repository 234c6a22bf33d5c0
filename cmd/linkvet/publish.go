package main

import (
	"errors"
	"fmt"
	"io"
	"os"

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
		errs = append(errs, a.writeOutput(name, func(w io.Writer) error {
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
