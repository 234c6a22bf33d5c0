package main

import (
	"cmp"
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

// copyMark is the file by which a folder is known to hold nothing but copies, which a later run may replace.
const copyMark = ".linkvet-copy"

// prepareCopies refuses, before any link is checked, a --to that could replace an input or another file of the user's.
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
	noteFound := inputs.options.OnFind
	inputs.options.OnFind = func(names []string) error { return cmp.Or(checkTargets(in, names), noteFound(names)) }
	return nil
}

func checkTargets(in *invocation, names []string) error {
	if _, err := os.Lstat(filepath.Join(in.config.To, copyMark)); err == nil {
		return nil
	}
	for _, name := range names {
		target := targetOf(in, name)
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("--to: %s would be lost, and linkvet did not make its folder: choose a new one", target)
		}
	}
	return nil
}

// markIfNew leaves unmarked a folder that holds anything else.
func markIfNew(in *invocation) error {
	if entries, _ := os.ReadDir(in.config.To); len(entries) > 0 { // Writing meets any error again.
		return nil
	}
	return writeInto(in, filepath.Join(in.config.To, copyMark), func(w io.Writer) error {
		_, err := io.WriteString(w, "linkvet fix --to made this folder, and may replace the files in it.\n")
		return err
	})
}

// writeCopies copies every file that was read, so that the folder is the whole corpus.
func writeCopies(ctx context.Context, in *invocation, copier *fix.Copier, files []string) error {
	if err := markIfNew(in); err != nil {
		return err
	}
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
		target := targetOf(in, name)
		if taken[paths.Real(target)] {
			errs = append(errs, fmt.Errorf("%s is not copied: %s is an input, or the copy of another", name, target))
			continue
		}
		taken[paths.Real(target)] = true
		err := writeInto(in, target, func(w io.Writer) error { return copier.Copy(w, name) })
		if err == nil {
			copied++
		}
		errs = append(errs, err)
	}
	tellSkipped(in, copier.Skipped)
	in.console.Say(fmt.Sprintf("addresses replaced: %d; files copied to %s: %d", copier.Replaced, in.config.To, copied))
	return errors.Join(errs...)
}

// writeInto makes the folders that a file needs.
func writeInto(in *invocation, target string, write func(io.Writer) error) error {
	if err := in.config.Project.CheckLinks(target); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil { //nolint:gosec // The umask narrows it.
		return err
	}
	return safefile.Write(target, write)
}

func targetOf(in *invocation, name string) string {
	return filepath.Join(in.config.To, nameOfCopy(name, in.config.Inputs))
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
