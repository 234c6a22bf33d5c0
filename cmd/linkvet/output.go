package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
	"github.com/linkvet/linkvet/report"
)

// noteLinked expects each file's links to come together.
func (a *app) noteLinked(file string) {
	if len(a.linked) == 0 || a.linked[len(a.linked)-1] != file {
		a.linked = append(a.linked, file)
	}
}

// writeOutput looks at the inputs last, since extract reads them while it writes.
func (a *app) writeOutput(name string, write func(io.Writer) error) error {
	return a.writeFile(name, func(w io.Writer) error {
		if err := write(w); err != nil {
			return err
		}
		output := a.project.absolute(name)
		if slices.ContainsFunc(a.linked, func(input string) bool { return a.project.absolute(input) == output }) {
			return errors.New("it is one of the inputs, so it was not overwritten")
		}
		return nil
	})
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
