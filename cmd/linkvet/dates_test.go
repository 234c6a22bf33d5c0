package main

import (
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestGateOnDriftDoesNotPassWithoutComparing(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"a.md": "https://github.com/o/r/blob/main/a.go#L1"})
	testkit.Contains(t, linkvet(t, exitUntrusted, "--fail-on changed").stderr,
		"error: links that cite lines were neither compared")
	testkit.Contains(t, linkvet(t, exitClean, "--drift").stderr, "warning: links that cite lines were neither compared")
}
