package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/stored"
)

// copyMark is the file by which a folder is known to hold copies, which a later run may replace. Its
// first line is markHeading, and each other has the quoted name of a copy.
const (
	copyMark    = ".linkvet-copy"
	markHeading = "linkvet fix --to made this folder, and may replace the files in it."
)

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
	if _, err := os.Lstat(filepath.Join(in.config.To, copyMark)); err == nil {
		// The earlier copies may be within an input folder. Without the mark, what is there is the user's.
		inputs.options.ExcludePaths = append(inputs.options.ExcludePaths, in.config.Project.GlobOf(in.config.To))
		return nil
	}
	noteFound := inputs.options.OnFind
	inputs.options.OnFind = func(names []string) error { return cmp.Or(checkTargets(in, names), noteFound(names)) }
	return nil
}

func checkTargets(in *invocation, names []string) error {
	for _, name := range names {
		target := targetOf(in, name)
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("--to: %s would be lost, and linkvet did not make its folder: choose a new one", target)
		}
	}
	return nil
}

// readMark returns the copies that earlier runs have made. A new folder is linkvet's, and one that holds anything else is not.
func readMark(folder string) (copies map[string]bool, isOwn bool) {
	copies = map[string]bool{}
	mark, err := os.ReadFile(filepath.Join(folder, copyMark))
	for line := range strings.Lines(string(mark)) {
		if name, err := strconv.Unquote(strings.TrimSpace(line)); err == nil && filepath.IsLocal(name) {
			copies[name] = true
		}
	}
	entries, _ := os.ReadDir(folder) // Writing meets any error again.
	return copies, err == nil || len(entries) == 0
}

func hasCopies(folder string) bool {
	copies, _ := readMark(folder)
	return len(copies) > 0
}

func writeMark(in *invocation, copies map[string]bool) error {
	name := filepath.Join(in.config.To, copyMark)
	if err := cmp.Or(in.config.Project.CheckLinks(name), os.MkdirAll(in.config.To, 0o777)); err != nil { //nolint:gosec // The umask narrows it.
		return err
	}
	return stored.Replace(name, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		fmt.Fprintln(out, markHeading)
		for _, name := range slices.Sorted(maps.Keys(copies)) {
			fmt.Fprintln(out, strconv.Quote(name))
		}
		return out.Flush()
	})
}

// writeCopies copies every file that was read, so that the folder is the whole corpus.
func writeCopies(ctx context.Context, in *invocation, planner *fix.Planner, files []string) error {
	copies, isOwn := readMark(in.config.To)
	var errs []error
	if isOwn {
		errs = append(errs, removeWithdrawn(in, copies))
		for _, name := range files {
			copies[nameOfCopy(name, in.config.Inputs)] = true
		}
		if err := writeMark(in, copies); err != nil {
			return err
		}
	}
	taken := map[string]bool{}
	for _, name := range files {
		taken[paths.Real(name)] = true
	}
	copied, replaced := 0, 0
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
		count, err := writeCopy(in, planner, name, target)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		copied++
		replaced += count
	}
	tellSkipped(in, planner)
	in.console.Say(fmt.Sprintf("addresses replaced: %d; files copied to %s: %d", replaced, in.config.To, copied))
	return errors.Join(errs...)
}

// removeWithdrawn removes the earlier copies of the files that an input folder no longer has.
func removeWithdrawn(in *invocation, copies map[string]bool) error {
	if len(copies) == 0 {
		return nil
	}
	folder, err := os.OpenRoot(in.config.To)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		if !isWithdrawn(name, in.config.Inputs) {
			continue
		}
		if err := folder.Remove(name); err == nil {
			in.console.Say(fmt.Sprintf("removed %s, as the input has no such file", filepath.Join(in.config.To, name)))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		delete(copies, name)
	}
	return nil
}

// isWithdrawn reports whether a copy belongs to an input folder, and no such folder has its original.
func isWithdrawn(name string, inputs []string) (withdrawn bool) {
	for _, input := range inputs {
		below, _ := filepath.Rel(nameOfCopy(filepath.Clean(input), inputs), name) // Both are relative.
		if info, err := os.Stat(input); err != nil || !info.IsDir() || !filepath.IsLocal(below) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(input, below)); !errors.Is(err, fs.ErrNotExist) {
			return false
		}
		withdrawn = true
	}
	return withdrawn
}

// writeCopy makes a copy, and the folders that it needs, no more open to others than the original is.
func writeCopy(in *invocation, planner *fix.Planner, name, target string) (replaced int, err error) {
	if err := in.config.Project.CheckLinks(target); err != nil {
		return 0, err
	}
	original, err := os.Stat(name)
	if err != nil {
		return 0, err
	}
	if err := makeFolderLike(filepath.Dir(target), filepath.Dir(name)); err != nil {
		return 0, err
	}
	err = stored.ReplaceWithMode(target, original.Mode().Perm(), func(w io.Writer) (err error) {
		replaced, err = planner.Copy(w, name)
		return err
	})
	return replaced, err
}

func makeFolderLike(folder, original string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeFolderLike(filepath.Dir(folder), filepath.Dir(original)); err != nil {
		return err
	}
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	const ownerMayWrite = 0o700
	return os.Mkdir(folder, info.Mode().Perm()|ownerMayWrite)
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
