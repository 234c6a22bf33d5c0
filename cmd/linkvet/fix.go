package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/report"
)

func (a *app) fix(ctx context.Context, inputs []string, write bool) error {
	var planner fix.Planner
	reading := a.extractOptions()
	reading.OnFile = planner.Watch
	findings, err := a.checkInputs(ctx, inputs, reading)
	if findings == nil || ctx.Err() != nil {
		return err
	}
	errs := []error{err}
	patches, skipped := planner.Plan(findings)
	replaced := 0
	for _, patch := range patches {
		if write {
			err = patch.Apply()
		} else {
			err = a.printDiff(patch)
		}
		if errs = append(errs, err); err == nil {
			replaced += patch.Len()
		}
	}
	for _, skip := range skipped {
		a.console.say(fmt.Sprintf("not repaired: %s:%d:%d: %s: %s; use %s", skip.File, skip.Line, skip.Column, skip.Text, skip.Why, skip.Suggestion))
	}
	switch {
	case write:
		a.console.say(fmt.Sprintf("addresses replaced: %d", replaced))
	case replaced > 0:
		a.console.say(fmt.Sprintf("addresses to replace: %d; --write does it", replaced))
	default:
		a.console.say("nothing to replace")
	}
	return errors.Join(errs...)
}

// printDiff writes exact bytes for git apply, but no control characters to a terminal.
func (a *app) printDiff(patch fix.Patch) error {
	diff, err := patch.Diff()
	if err != nil {
		return err
	}
	if isTerminal(a.stdout) {
		lines := strings.Split(diff, "\n")
		for i, line := range lines {
			lines[i] = report.Printable(line)
		}
		diff = strings.Join(lines, "\n")
	}
	_, err = io.WriteString(a.stdout, diff)
	return err
}
