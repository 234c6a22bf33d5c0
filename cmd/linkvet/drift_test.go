package main

import (
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestGateOnDriftDoesNotPassWithoutComparing(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"a.md": "https://github.com/o/r/blob/main/a.go#L1"})
	testkit.Contains(t, linkvet(t, exitUntrusted, "--fail-on changed").stderr,
		"error: 1 of 1 citation could not be compared")
	testkit.Contains(t, linkvet(t, exitClean, "--drift").stderr, "warning: 1 of 1 citation could not be compared")
}
