package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

type exitStatus int

const (
	exitClean     exitStatus = 0
	exitFindings  exitStatus = 1
	exitUntrusted exitStatus = 2
)

type command string

const (
	checkCommand   command = "check"
	extractCommand command = "extract"
	fixCommand     command = "fix"
	mergeCommand   command = "merge"
)

// system is the outside world, so that tests can bring their own.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	token          func() string
	transport      http.RoundTripper // nil for the network
}

// An app is one invocation, with its settings settled.
type app struct {
	system
	settings
	project project
	console *console
	// linked names the inputs that have links, which no --output may replace.
	linked []string
}

// version is set when a release is built.
var version string

func run(ctx context.Context, args []string, sys system) exitStatus {
	a := &app{system: sys, console: newConsole(sys.stderr)}
	status, err := a.run(ctx, args)
	if err != nil {
		a.console.errors(problemsOf(err))
		return exitUntrusted
	}
	return status
}

func (a *app) run(ctx context.Context, args []string) (exitStatus, error) {
	var line commandLine
	answered := false
	parser, err := kong.New(&line,
		kong.Name("linkvet"),
		kong.Description(description),
		kong.Vars{"version": "linkvet " + buildVersion()},
		kong.Writers(a.stdout, a.stderr),
		kong.Exit(func(int) { answered = true }),
		kong.Resolvers(kong.ResolverFunc(fromEnvironment)),
		kong.ExplicitGroups(flagGroups),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 110}),
	)
	if err != nil {
		return 0, err
	}
	parsed, err := parser.Parse(args)
	if answered { // by --help or --version
		return exitClean, nil
	}
	if err != nil {
		return 0, errors.New(err.Error() + "; see linkvet --help")
	}
	chosen := command(parsed.Selected().Name)
	if err := a.configure(&line, parsed, chosen); err != nil {
		return 0, err
	}
	switch chosen {
	case extractCommand:
		return exitClean, a.extract(ctx, line.Extract.orDefault())
	case fixCommand:
		return exitClean, a.fix(ctx, line.Fix.orDefault(), line.Fix.Write)
	case mergeCommand:
		return a.merge(line.Merge.Reports, parsed)
	case checkCommand:
	}
	return a.check(ctx, line.Check.orDefault())
}

// fromEnvironment gives --cache-ttl the value of LINKVET_CACHE_TTL, and so on.
// An empty variable counts as unset, since that is how CI passes a blank input.
func fromEnvironment(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
	value := os.Getenv("LINKVET_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_")))
	if value == "" || flag.Group == nil {
		return nil, nil //nolint:nilnil // It is how a resolver steps aside.
	}
	return value, nil
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// problemsOf lists the errors that err joins, one to a line.
func problemsOf(err error) []string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var problems []string
		for _, each := range joined.Unwrap() {
			problems = append(problems, problemsOf(each)...)
		}
		return problems
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, context.Canceled):
		return []string{"interrupted"}
	}
	return []string{err.Error()}
}
