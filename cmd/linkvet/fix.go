package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// runFix prints the repairs as a diff, applies them, or writes repaired copies.
func runFix(ctx context.Context, in *invocation) (exitStatus, error) {
	inputs, err := newInputReader(ctx, in)
	if err != nil {
		return 0, err
	}
	planner := fix.NewPlanner(in.config.TextField)
	inputs.onFile = planner.Watch
	if in.config.To != "" {
		if err := prepareCopies(in, inputs); err != nil {
			return 0, err
		}
	}
	err = checkInputs(ctx, in, inputs, func(f *check.Finding) bool {
		planner.Add(f)
		return true
	})
	inputs.tellPassedOver()
	account := inputs.account()
	switch {
	case ctx.Err() != nil || !account.anyOpened:
		return 0, err
	case in.config.To != "" && leftLinksUnchecked(err) && hasCopies(in.config.To):
		return 0, errors.Join(err, fmt.Errorf("%s is left as it was, since this run would undo its repairs", in.config.To))
	case in.config.To != "":
		return exitClean, errors.Join(err, writeCopies(ctx, in, planner, account.read))
	}
	return exitClean, errors.Join(err, usePatches(ctx, in, planner))
}

func leftLinksUnchecked(err error) bool {
	return errors.Is(err, check.ErrNoNetwork) || errors.Is(err, check.ErrRateLimited) || errors.Is(err, check.ErrUnchecked)
}

func usePatches(ctx context.Context, in *invocation, planner *fix.Planner) error {
	var errs []error
	replaced := 0
	for patch := range planner.Patches() {
		if ctx.Err() != nil {
			errs = append(errs, ctx.Err())
			break
		}
		var err error
		if !in.config.Write {
			err = printDiff(in, patch)
		} else if err = in.config.Project.CheckLinks(patch.Name); err == nil {
			err = patch.Apply()
		}
		errs = append(errs, err)
		if err == nil {
			replaced += patch.Len()
		}
	}
	tellSkipped(in, planner)
	switch {
	case in.config.Write:
		in.console.Say(fmt.Sprintf("addresses replaced: %d", replaced))
	case replaced > 0:
		in.console.Say(fmt.Sprintf("addresses to replace: %d; --write does it", replaced))
	default:
		in.console.Say("nothing to replace")
	}
	return errors.Join(errs...)
}

func tellSkipped(in *invocation, planner *fix.Planner) {
	for _, skip := range planner.Skipped {
		message := fmt.Sprintf("not repaired: %s:%d:%d: %s: %s", skip.File, skip.Line, skip.Column, skip.URL, skip.Why)
		if skip.Suggestion != "" {
			message += "; use " + skip.Suggestion
		}
		in.console.Say(message)
	}
	if more := planner.SkipCount - len(planner.Skipped); more > 0 {
		in.console.Say(fmt.Sprintf("not repaired: %d more, whose suggestions a check lists", more))
	}
}

var workflowCommand = lazyregexp.New(`[\r\n][\s\pZ\x85]*::|##\[`)

// printDiff writes exact bytes for git apply, except for secrets, and for control characters on a terminal.
func printDiff(in *invocation, patch *fix.Patch) error {
	exact, err := patch.Diff()
	if err != nil {
		return err
	}
	diff := sanitize.MaskProse(exact)
	if diff != exact {
		in.console.Warn("the diff of " + patch.Name + " has a secret masked, so only --write can apply it")
	}
	if in.out.IsTerminal() {
		lines := strings.Split(diff, "\n")
		for i, line := range lines {
			lines[i] = sanitize.Line(line)
		}
		diff = strings.Join(lines, "\n")
	}
	if workflowCommand().MatchString(diff) {
		// git apply passes over these two lines, and no text can hold its own hash to end the pause early.
		diff = fmt.Sprintf("::stop-commands::%[1]x\n%[2]s::%[1]x::\n", sha256.Sum256([]byte(diff)), diff)
	}
	if _, err = io.WriteString(in.out, diff); errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
