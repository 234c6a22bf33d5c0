package verdict_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/check/verdict"
)

func TestNoteKeepsTheStatusThatAppliesFirst(t *testing.T) {
	v := verdict.For(verdict.Renamed, "renamed")
	v.Note(verdict.MissingPath, "no file")
	v.Note(verdict.ArchivedRepository, "archived")
	want := verdict.Verdict{Status: verdict.Broken, Reason: verdict.MissingPath, Detail: "no file; renamed; archived"}
	if diff := cmp.Diff(want, v); diff != "" {
		t.Error(diff)
	}
}

func TestDocsGiveAdviceOnEveryStatusAndReason(t *testing.T) {
	page, err := os.ReadFile("../../docs/verdicts.md")
	if err != nil {
		t.Fatal(err)
	}
	documented, statuses := map[verdict.Reason]verdict.Status{}, 0
	var section verdict.Status
	for _, match := range regexp.MustCompile("(?m)^## `(\\w+)`|^\\| `([\\w-]+)` \\| "+
		"[^|]+ \\| [^|]+ \\|").FindAllStringSubmatch(string(page), -1) {
		if match[1] != "" {
			section, statuses = verdict.Status(match[1]), statuses+1
		} else {
			documented[verdict.Reason(match[2])] = section // The last section that lists a reason has its usual status.
		}
	}
	want := map[verdict.Reason]verdict.Status{}
	for _, reason := range verdict.Reasons() {
		want[reason] = reason.Status()
		if reason.Advice() == "" {
			t.Errorf("%s has no advice", reason)
		}
	}
	if diff := cmp.Diff(want, documented); diff != "" || statuses != len(verdict.Statuses()) {
		t.Errorf("%d statuses have a section; reasons (-code +docs):\n%s", statuses, diff)
	}
}

func TestEveryLackHasACause(t *testing.T) {
	for _, lack := range []verdict.Lack{
		verdict.LacksNothing, verdict.LacksDate, verdict.LacksToken, verdict.LacksAnswer, verdict.LacksQuota,
		verdict.LacksRequests, verdict.LacksText,
	} {
		if (lack.Cause() == "") != (lack == verdict.LacksNothing) {
			t.Errorf("lack %q has the cause %q", lack, lack.Cause())
		}
	}
}
