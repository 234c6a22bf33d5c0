package main

import (
	"errors"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
)

func TestMissingDatesAreWarnedOfOnceWithTheirCause(t *testing.T) {
	for _, opts := range []check.Options{{Drift: true}, {Drift: true, Wayback: true}} {
		var stderr strings.Builder
		dates := &dater{in: &invocation{console: output.NewConsole(&stderr)}, opts: &opts}
		dates.noteCause(errors.New("the clone is shallow"))
		dates.warn(check.NoDateWarning)
		clitest.Equal(t, strings.Count(stderr.String(), "\n"), 1)
		clitest.Contains(t, stderr.String(), "the clone is shallow")
	}
}
