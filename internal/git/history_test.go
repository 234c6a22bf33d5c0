package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/git/gittest"
)

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// inRepository commits files whose content is their name.
func inRepository(t *testing.T, names ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range names {
		write(t, name, name)
	}
	gittest.Commit(t)
}

func commit(t *testing.T, args ...string) git.Commit {
	t.Helper()
	gittest.Run(t, args...)
	return git.Commit(gittest.Commit(t))
}

func readHistory(t *testing.T, maxCommits int) *git.History {
	t.Helper()
	return git.ReadHistory(t.Context(), ".", maxCommits)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWhatBecameOfAName(t *testing.T) {
	inRepository(t, "twice", "dropped", "reused", "staged", "unstaged", "é", "old/a", "old/b", "split/a", "split/b")
	write(t, "empty", "")
	gittest.Commit(t)
	want := map[string]git.Removal{
		"twice":   {Commit: commit(t, "mv", "twice", "once"), RenamedTo: "at last"},
		"dropped": {Commit: commit(t, "mv", "dropped", "later")},
		"empty":   {Commit: commit(t, "mv", "empty", "also empty")},
		"é":       {Commit: commit(t, "mv", "é", "ü"), RenamedTo: "ü"},
		"old":     {Commit: commit(t, "mv", "old", "new"), RenamedTo: "new"},
		"staged":  {RenamedTo: "moved"}, "unstaged": {},
	}
	commit(t, "mv", "once", "at last")
	commit(t, "rm", "later")
	commit(t, "mv", "reused", "other")
	write(t, "reused", "another text")
	write(t, "later", "has nothing to do with the first")
	write(t, "elsewhere/c", "c")
	gittest.Run(t, "mv", "split/a", "elsewhere/a")
	gittest.Commit(t)
	want["reused"] = git.Removal{Commit: commit(t, "rm", "reused")}
	write(t, "apart/c", "")
	want["split"] = git.Removal{Commit: commit(t, "mv", "split/b", "apart/b")}
	gittest.Run(t, "mv", "staged", "moved")
	if err := os.Remove("unstaged"); err != nil {
		t.Fatal(err)
	}

	history, got := readHistory(t, -1), map[string]git.Removal{}
	for name := range want {
		if removal, ok := history.RemovalOf(name); ok {
			got[name] = removal
		}
	}
	equal(t, got, want)
	_, wasRemoved := history.RemovalOf("never")
	equal(t, wasRemoved, false)
}

func TestFormerNames(t *testing.T) {
	inRepository(t, "a")
	first, second := commit(t, "mv", "a", "b"), commit(t, "mv", "b", "c")
	gittest.Run(t, "mv", "c", "d")
	equal(t, readHistory(t, -1).FormerNames("d"), []git.FormerName{{"c", ""}, {"b", second}, {"a", first}})
	equal(t, readHistory(t, 1).FormerNames("d"), []git.FormerName{{"c", ""}, {"b", second}})
}

func TestARemovedFileCanBeRead(t *testing.T) {
	inRepository(t, "first")
	long := strings.Repeat("x", 64<<10)
	write(t, "second", long+"more")
	gittest.Commit(t)
	commit(t, "rm", "first", "second")
	history := readHistory(t, -1)
	for _, c := range []struct{ name, want string }{{"second", long}, {"never", ""}, {"first", "first"}} {
		equal(t, string(history.HeadOfRemoved(c.name)), c.want)
	}
}

func TestAMissingObjectCostsOnlyItsOwnRename(t *testing.T) {
	inRepository(t, "lost", "kept")
	blob := gittest.Run(t, "rev-parse", "HEAD:lost")
	write(t, "lost", "lost!")
	lost, kept := commit(t, "mv", "lost", "a"), commit(t, "mv", "kept", "b")
	if err := os.Remove(filepath.Join(".git/objects", blob[:2], blob[2:])); err != nil {
		t.Fatal(err)
	}
	history := readHistory(t, -1)
	first, _ := history.RemovalOf("lost")
	second, _ := history.RemovalOf("kept")
	equal(t, []git.Removal{first, second}, []git.Removal{{Commit: lost}, {Commit: kept, RenamedTo: "b"}})
}

func TestAnIncompleteCloneFetchesNothing(t *testing.T) {
	inRepository(t, "gone", "kept")
	commit(t, "rm", "gone")
	gittest.Run(t, "config", "uploadpack.allowFilter", "true")
	origin := "file://" + gittest.Run(t, "rev-parse", "--show-toplevel")
	for _, flag := range []string{"--depth=1", "--filter=blob:none", "--filter=tree:0"} {
		t.Chdir(t.TempDir())
		gittest.Run(t, "clone", "--quiet", flag, origin, ".")
		gittest.Run(t, "rm", "kept")
		before := gittest.Run(t, "count-objects", "--verbose")
		equal(t, strings.Join(readHistory(t, -1).Removed(), " "), "kept")
		equal(t, gittest.Run(t, "count-objects", "--verbose"), before)
	}
}

func TestSettingsAreListedOnlyToCompareTheWorkingTree(t *testing.T) {
	inRepository(t, "old", "edited")
	write(t, "old", "old, and long enough to be recognised\n")
	gittest.Commit(t)
	write(t, "old", "old, and long enough to be recognised\nmore\n")
	write(t, ".gitattributes", "* filter=own diff=own")
	renamed := commit(t, "mv", "old", "new")
	write(t, "edited", "EDITED")
	mark := filepath.Join(t.TempDir(), "ran")
	for _, key := range []string{"filter.own.clean", "filter.own.smudge", "diff.own.textconv", "core.fsmonitor"} {
		gittest.Run(t, "config", key, "touch "+filepath.ToSlash(mark))
	}
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)

	_, err := git.ReadIndex(t.Context(), ".")
	equal(t, err, nil)
	history := readHistory(t, -1)
	removal, _ := history.RemovalOf("old")
	equal(t, removal, git.Removal{Commit: renamed, RenamedTo: "new"})
	equal(t, len(history.HeadOfRemoved("old")) > 0, true)

	calls, _ := os.ReadFile(trace)
	equal(t, strings.Count(string(calls), "config --list"), 1)
	if _, err := os.Stat(mark); err == nil {
		t.Error("git ran a program that the checkout names")
	}
}

func TestAFolderIsRenamedToWhereMostOfItWent(t *testing.T) {
	inRepository(t, "docs/a", "docs/b", "docs/c", "samples/a", "samples/b", "samples/licence", "legal/notice")
	commit(t, "mv", "docs/c", "legal/c")
	gittest.Run(t, "mv", "samples/licence", "legal/licence")
	deleted := commit(t, "rm", "-r", "samples")
	renamed := commit(t, "mv", "docs", "manual")
	history := readHistory(t, -1)
	docs, _ := history.RemovalOf("docs")
	samples, _ := history.RemovalOf("samples")
	equal(t, []git.Removal{docs, samples}, []git.Removal{{Commit: renamed, RenamedTo: "manual"}, {Commit: deleted}})
}
