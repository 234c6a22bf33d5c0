package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBaselineFailsOnlyOnWhatIsNew(t *testing.T) {
	const baseline = "--baseline known.json "
	inProject(t, files{"a.md": "https://a.org/dead/1 https://a.org/dead/2"})
	linkvet(t, exitClean, baseline+"--update-baseline")

	files{"a.md": "A new first line.\n\nhttps://a.org/dead/2 https://a.org/dead/3"}.write(t)
	r := linkvet(t, exitFindings, baseline+"--format csv")
	assertEqual(t, r.columns(t, "url", "known"), []string{"https://a.org/dead/2 true", "https://a.org/dead/3"})
	assertEqual(t, r.stderr, "linkvet: no longer needed in the baseline: broken https://a.org/dead/1 in a.md\n")

	for _, partial := range []string{"--shard 1/2", "--shard 2/2"} {
		linkvet(t, exitClean, baseline+"--update-baseline "+partial)
		assertContains(t, readFile(t, "known.json"), "dead/1")
	}
	linkvet(t, exitClean, baseline+"--update-baseline")
	assertEqual(t, strings.Contains(readFile(t, "known.json"), "dead/1"), false)
}

func TestBaselineHoldsHoweverAFileIsNamed(t *testing.T) {
	inProject(t, files{".git/HEAD": "", "docs/a.md": "https://a.org/dead"})
	linkvet(t, exitClean, "--baseline known.json --update-baseline")
	t.Chdir("docs")
	absolute, err := filepath.Abs("a.md")
	must(t, err)
	for _, input := range []string{".", "../docs/a.md", absolute} {
		assertEqual(t, runOn(t.Context(), fakeWeb{}, "", "--baseline", "../known.json", input).status, exitClean)
	}
}

func TestNewerBaselineIsNotOverwritten(t *testing.T) {
	const newer = `{"format": "linkvet-baseline", "version": 2}`
	inProject(t, files{"a.md": mixed, "known.json": newer})
	assertContains(t, linkvet(t, exitUntrusted, "--baseline known.json --update-baseline").stderr, "upgrade linkvet")
	assertEqual(t, readFile(t, "known.json"), newer)
}

func commit(t *testing.T, changed files) {
	t.Helper()
	changed.write(t)
	git(t, "add", "--all")
	git(t, "commit", "--quiet", "--message", "change")
}

// inBranch checks out a branch that has left main, which has moved on since.
func inBranch(t *testing.T) {
	t.Helper()
	inProject(t, nil)
	git(t, "init", "--quiet", "--initial-branch", "main")
	commit(t, files{"docs/é b.md": "https://a.org/untouched\n[x](gone.md)\n", "docs/gone.md": "", "docs/c.md": "https://a.org/left-on-main\n"})
	git(t, "branch", "topic")
	commit(t, files{"docs/c.md": ""})
	git(t, "checkout", "--quiet", "topic")
	must(t, os.Remove("docs/gone.md"))
	commit(t, files{"docs/é b.md": "++ https://a.org/committed\nhttps://a.org/untouched\n[x](gone.md)\n"})
}

func TestSince(t *testing.T) {
	inBranch(t)
	files{"docs/c.md": "https://a.org/left-on-main\nhttps://a.org/uncommitted\n", "docs/d.md": "https://a.org/untracked"}.write(t)
	t.Chdir("docs")
	assertEqual(t, linkvet(t, exitFindings, "--since main --format csv").columns(t, "url"), []string{
		"https://a.org/uncommitted", "https://a.org/untracked", "https://a.org/committed", "gone.md",
	})
}

func TestSinceInAShallowCloneSaysWhatToFetch(t *testing.T) {
	inBranch(t)
	origin, err := os.Getwd()
	must(t, err)
	t.Chdir(t.TempDir())
	git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
	_, advice, _ := strings.Cut(linkvet(t, exitUntrusted, "--since origin/main").stderr, "run git ")
	advice, _, _ = strings.Cut(advice, ",")
	git(t, strings.Fields(advice)...)
	linkvet(t, exitFindings, "--since origin/main")
}

func TestMergedShardsGiveTheUnshardedReport(t *testing.T) {
	all := files{}
	for i := range 12 {
		all[fmt.Sprintf("%d.md", i)] = strings.ReplaceAll(mixed, "a.org", fmt.Sprintf("a%d.org", i))
	}
	inProject(t, all)
	for i := 1; i <= 3; i++ {
		runOn(t.Context(), fakeWeb{}, "", "--fail-on=moved", fmt.Sprintf("--shard=%d/3", i), fmt.Sprintf("--output=%d.json", i))
	}
	for format := range strings.FieldsSeq("text csv json markdown html sarif junit github") {
		whole := linkvet(t, exitFindings, "--fail-on moved --format "+format)
		assertEqual(t, linkvet(t, exitFindings, "merge 3.json 1.json 2.json --format "+format).stdout, whole.stdout)
	}
	linkvet(t, exitClean, "merge --fail-on archived 1.json 2.json 3.json")
	assertContains(t, linkvet(t, exitUntrusted, "merge 1.json 3.json").stderr, "shard 2/3 is missing")
}
