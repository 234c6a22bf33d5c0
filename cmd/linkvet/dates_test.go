package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestGateOnDriftDoesNotPassWithoutComparing(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"a.md": "https://github.com/o/r/blob/main/a.go#L1"})
	testkit.Contains(t, linkvet(t, exitUntrusted, "--fail-on changed").stderr,
		"error: links that cite lines were neither compared")
	testkit.Contains(t, linkvet(t, exitClean, "--drift").stderr, "warning: links that cite lines were neither compared")
}

func TestMissingDatesAreWarnedOfOnceWithTheirCause(t *testing.T) {
	for _, opts := range []check.Options{{Drift: true}, {Drift: true, Wayback: true}} {
		var stderr strings.Builder
		in := &invocation{config: new(config.Config), console: output.NewConsole(output.NewStream(t.Context(), &stderr))}
		dates := &dater{in: in, opts: &opts, lacking: map[verdict.Lack]int{verdict.LacksDate: 2}}
		dates.noteCause(errors.New("the clone is shallow"))
		testkit.Must(t, dates.finish())
		testkit.Equal(t, strings.Count(stderr.String(), "the clone is shallow"), 1)
	}
}
