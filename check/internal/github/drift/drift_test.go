package drift_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

func split(text string) []byte { return []byte(strings.ReplaceAll(text, "|", "\n")) }

func TestDriftOfAFunction(t *testing.T) {
	const first, last = "def first|one|end||", "def third|three|end"
	then, cited := split(first+"def second|two|end||"+last), ghlink.LineRange{First: 5, Last: 7}
	for now, want := range map[string]verdict.Drift{
		first + last:                           verdict.Removed,
		first:                                  verdict.Removed,
		first + "def second|end||" + last:      verdict.Changed,
		first + "def renamed|two|end||" + last: verdict.Changed,
	} {
		if got := compare(then, split(now), cited).Drift; got != want {
			t.Errorf("%s: %s, want %s", now, got, want)
		}
	}
	if got := compare(then, split("class Unrelated|end"),
		ghlink.LineRange{First: 11, Last: 11}).Drift; got != verdict.Removed {
		t.Errorf("the last line of an unrelated file is %s", got)
	}
}

func TestDriftOfALoneBrace(t *testing.T) {
	const first, second = "func first() {|doFirst()|}|", "func second() {|doSecond()|}|"
	const then = first + second + "func third() {|doThird()|}"
	cited := ghlink.LineRange{First: 6, Last: 6} // It closes the second function.
	for name, c := range map[string]struct {
		now   string
		drift verdict.Drift
		line  int
	}{
		"edit elsewhere":      {first + second + "func third() {|doMore()|}", verdict.Current, 6},
		"CRLF":                {strings.ReplaceAll(then, "|", "\r|"), verdict.Current, 6},
		"another brace there": {"func zeroth() {|doZeroth()|}|" + then, verdict.Shifted, 9},
		"rewritten":           {first + "func second() {|doSecond()|})|func third() {|doThird()|}", verdict.Changed, 6},
		"dropped":             {first + "func second() {|doSecond()|func third() {|doThird()|}", verdict.Removed, 0},
		"function deleted":    {first + "func third() {|doThird()|}", verdict.Removed, 0},
		"tail deleted":        {first, verdict.Removed, 0},
		"unrelated file":      {"aaaaaa|bbbbbb|cccccc|dddddd|eeeeee|}|ffffff", verdict.Removed, 0},
	} {
		if got := compare(split(then), split(c.now), cited); got.Drift != c.drift || got.Now.First != c.line {
			t.Errorf("%s: %s at %d, want %s at %d", name, got.Drift, got.Now.First, c.drift, c.line)
		}
	}
}

func TestExcerpt(t *testing.T) {
	const then = "func first() {|{|oldCall()|}|lastLine()"
	cited := ghlink.LineRange{First: 3, Last: 3}
	was := verdict.Passage{FirstLine: 3, Text: "oldCall()"}
	for now, want := range map[string]*verdict.Excerpt{
		then:          nil,
		"new|" + then: {Then: was, Now: verdict.Passage{FirstLine: 4, Text: "oldCall()"}},
		"new|func first() {|{|newCall()\r|andMore()|}|lastLine()": {
			Then: was, Now: verdict.Passage{FirstLine: 4, Text: "newCall()"},
		},
		"": {Then: was},
	} {
		if diff := cmp.Diff(want, compare(split(then), split(now), cited).Excerpt); diff != "" {
			t.Errorf("%s (-want +got):\n%s", now, diff)
		}
	}
}

func TestExcerptIsShortValidText(t *testing.T) {
	then := split(strings.Repeat("\xffx"+strings.Repeat("é", 5000)+"|", 1000))
	text := compare(then, nil, ghlink.LineRange{First: 1, Last: 1000}).Excerpt.Then.Text
	if !utf8.ValidString(text) || len(text) > 5000 || !strings.HasSuffix(text, "é…\n…") {
		t.Errorf("the excerpt has %d bytes: %q", len(text), text)
	}
}

func compare(then, now []byte, cited ghlink.LineRange) drift.Result {
	citation, _ := drift.Cite(then, cited)
	return citation.In(now)
}

func TestARepeatedLineIsKnownByItsNeighbours(t *testing.T) {
	const load, save = "func load() {|openFile()|return result|}|", "func save() {|writeFile()|return result|}|"
	cited := ghlink.LineRange{First: 7, Last: 7} // It is in save.
	for now, want := range map[string]string{
		save + load: "shifted L3",
		load + "func save() {|openFile()|writeAll()|return result|}": "shifted L8",
		load: "removed",
	} {
		if got := describe(compare(split(load+save), split(now), cited)); got != want {
			t.Errorf("%s: %s, want %s", now, got, want)
		}
	}
}

func TestABlankLineIsNotFoundByItsPlaceAlone(t *testing.T) {
	then, now := "package main|oldFirst()|oldSecond()||oldThird()", "package main|import x|// A new comment.||var y"
	if got := compare(split(then), split(now), ghlink.LineRange{First: 4, Last: 4}); got.Drift != verdict.Removed {
		t.Errorf("it is %s", describe(got))
	}
}
