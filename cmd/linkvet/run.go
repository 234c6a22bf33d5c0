package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
)

type exitStatus int

const (
	exitClean     exitStatus = 0
	exitFindings  exitStatus = 1
	exitUntrusted exitStatus = 2
)

// system is the outside world, so that tests can bring their own.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	token          func() string
	transport      http.RoundTripper // nil for the network
}

// An invocation is what every command works with.
type invocation struct {
	system
	config  *config.Config
	out     *output.Stream // standard output
	console *output.Console
	outputs *output.Outputs
}

var commands = map[config.Command]func(context.Context, *invocation) (exitStatus, error){
	config.Check: runCheck, config.Extract: runExtract, config.Fix: runFix, config.Merge: runMerge,
	config.Diff: runDiff,
}

func run(ctx context.Context, args []string, sys system) exitStatus {
	console := output.NewConsole(output.NewStream(ctx, sys.stderr))
	status, err := dispatch(ctx, args, sys, console)
	if err != nil && !errors.Is(err, config.ErrAnswered) {
		console.Errors(problemsOf(err))
		return exitUntrusted
	}
	return status
}

func dispatch(ctx context.Context, args []string, sys system, console *output.Console) (exitStatus, error) {
	settings, err := config.Load(args, buildVersion(), sys.stdout, console.Warn)
	if err != nil {
		return 0, err
	}
	out := output.NewStream(ctx, sys.stdout)
	outputs, err := output.Open(settings, out, console)
	if err != nil {
		return 0, err
	}
	return commands[settings.Command](ctx, &invocation{sys, settings, out, console, outputs})
}

// statusOf returns the exit status of a run that has written its reports.
func statusOf(reports *output.Reports, problems []string) exitStatus {
	switch {
	case len(problems) > 0:
		return exitUntrusted
	case reports.Failed():
		return exitFindings
	}
	return exitClean
}

// version is set when a release is built.
var version string

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// joinedType is that of what [errors.Join] returns. An error with two %w unwraps in the same way, but is one problem.
var joinedType = reflect.TypeOf(errors.Join(io.EOF))

// problemsOf lists the errors that err joins, each once.
func problemsOf(err error) []string {
	joined, isList := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case isList && reflect.TypeOf(err) == joinedType:
		var problems []string
		for _, each := range joined.Unwrap() {
			problems = append(problems, problemsOf(each)...)
		}
		return slices.Compact(problems)
	case errors.Is(err, context.Canceled):
		return []string{"interrupted"}
	}
	return []string{err.Error()}
}
