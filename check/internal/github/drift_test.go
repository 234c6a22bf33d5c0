package github

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
)

func TestDriftOfALoneBrace(t *testing.T) {
	const first, second = "func first() {|doFirst()|}|", "func second() {|doSecond()|}|"
	const then = first + second + "func third() {|doThird()|}"
	cited := lines.Range{First: 6, Last: 6} // It closes the second function.
	for name, c := range map[string]struct {
		now   string
		drift verdict.Drift
		line  int
	}{
		"edit elsewhere":      {first + second + "func third() {|doMore()|}", verdict.Current, 6},
		"CRLF":                {strings.ReplaceAll(then, "|", "\r|"), verdict.Current, 6},
		"another brace there": {"func zeroth() {|doZeroth()|}|" + then, verdict.Shifted, 9},
		"rewritten":           {first + "func second() {|doSecond()|})|func third() {|doThird()|}", verdict.Changed, 0},
		"dropped":             {first + "func second() {|doSecond()|func third() {|doThird()|}", verdict.Removed, 0},
		"unrelated file":      {"aaaaaa|bbbbbb|cccccc|dddddd|eeeeee|}|ffffff", verdict.Changed, 0},
	} {
		split := func(text string) []line { return linesOf([]byte(strings.ReplaceAll(text, "|", "\n"))) }
		if got, at := drift(split(then), split(c.now), cited); got != c.drift || at.First != c.line {
			t.Errorf("%s: %s at %d, want %s at %d", name, got, at.First, c.drift, c.line)
		}
	}
}
