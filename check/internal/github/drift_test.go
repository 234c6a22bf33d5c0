package github

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
)

func split(text string) []line { return linesOf([]byte(strings.ReplaceAll(text, "|", "\n"))) }

func TestDriftOfAFunction(t *testing.T) {
	const first, last = "def first|one|end||", "def third|three|end"
	then, cited := split(first+"def second|two|end||"+last), lines.Range{First: 5, Last: 7}
	for now, want := range map[string]verdict.Drift{
		first + last:                           verdict.Removed,
		first:                                  verdict.Removed,
		first + "def second|end||" + last:      verdict.Changed,
		first + "def renamed|two|end||" + last: verdict.Changed,
	} {
		if got, _ := drift(then, split(now), cited); got != want {
			t.Errorf("%s: %s, want %s", now, got, want)
		}
	}
	if got, _ := drift(then, split("class Unrelated|end"), lines.Range{First: 11, Last: 11}); got != verdict.Changed {
		t.Errorf("the last line of an unrelated file is %s", got)
	}
}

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
		"function deleted":    {first + "func third() {|doThird()|}", verdict.Removed, 0},
		"tail deleted":        {first, verdict.Removed, 0},
		"unrelated file":      {"aaaaaa|bbbbbb|cccccc|dddddd|eeeeee|}|ffffff", verdict.Changed, 0},
	} {
		if got, at := drift(split(then), split(c.now), cited); got != c.drift || at.First != c.line {
			t.Errorf("%s: %s at %d, want %s at %d", name, got, at.First, c.drift, c.line)
		}
	}
}
