package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
	"github.com/linkvet/linkvet/internal/paths"
)

// prepareCopies refuses, before any link is checked, a --to that could replace an input.
func prepareCopies(in *invocation, inputs *inputReader) error {
	to := paths.Real(in.config.To)
	for _, input := range in.config.Inputs {
		if !paths.IsFile(input) {
			return fmt.Errorf("--to copies files, and %s is none", input)
		}
		if paths.IsWithin(to, paths.Real(input)) {
			return fmt.Errorf("--to: %s holds the input %s: choose another folder", in.config.To, input)
		}
	}
	// The last copy may be within an input folder.
	inputs.options.ExcludePaths = append(inputs.options.ExcludePaths, in.config.Project.GlobOf(in.config.To))
	return nil
}

// writeCopies copies every file that was read, so that the folder is the whole corpus.
func writeCopies(ctx context.Context, in *invocation, copier *fix.Copier, files []string) error {
	taken := map[string]bool{}
	for _, name := range files {
		taken[paths.Real(name)] = true
	}
	var errs []error
	copied := 0
	for _, name := range files {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		target := filepath.Join(in.config.To, nameOfCopy(name, in.config.Inputs))
		if taken[paths.Real(target)] {
			errs = append(errs, fmt.Errorf("%s is not copied: %s is an input, or the copy of another", name, target))
			continue
		}
		taken[paths.Real(target)] = true
		err := writeCopy(in, copier, name, target)
		if err == nil {
			copied++
		}
		errs = append(errs, err)
	}
	tellSkipped(in, copier.Skipped)
	in.console.Say(fmt.Sprintf("addresses replaced: %d; files copied to %s: %d", copier.Replaced, in.config.To, copied))
	return errors.Join(errs...)
}

func writeCopy(in *invocation, copier *fix.Copier, name, target string) error {
	if err := in.config.Project.CheckLinks(target); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil { //nolint:gosec // The umask narrows it.
		return err
	}
	return safefile.Write(target, func(w io.Writer) error { return copier.Copy(w, name) })
}

// nameOfCopy keeps a path from the working folder. Of one that is elsewhere, it keeps the part from its input on.
func nameOfCopy(name string, inputs []string) string {
	if filepath.IsLocal(name) {
		return name
	}
	for _, input := range inputs {
		fixed, _, _ := strings.Cut(input, "*")
		below, err := filepath.Rel(filepath.Dir(filepath.Clean(fixed)), name)
		if err == nil && filepath.IsLocal(below) {
			return below
		}
	}
	return filepath.Base(name)
}
