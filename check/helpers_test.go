package check_test

import (
	"testing"

	"github.com/linkvet/linkvet/check/internal/checktest"
)

var verdictOf = checktest.VerdictOf

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	checktest.AssertEqual(t, got, want)
}
