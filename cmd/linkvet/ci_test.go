package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

func TestBaselineHoldsFromOutsideItsCheckout(t *testing.T) {
	inProject(t, files{"repo/.git/HEAD": "", "repo/docs/a.md": "https://a.org/dead", "repo/z.md": "https://a.org/dead"})
	t.Chdir("repo")
	linkvet(t, exitClean, "--baseline known.json --update-baseline")
	known := readFile(t, "known.json")
	t.Chdir("..")
	linkvet(t, exitClean, "--baseline repo/known.json repo")
	linkvet(t, exitClean, "--baseline repo/known.json --update-baseline repo/docs")
	assertEqual(t, readFile(t, "repo/known.json"), known)
}

func TestBaselineKeepsWhatWasNotLookedAt(t *testing.T) {
	const known = `{"format": "linkvet-baseline", "version": 1, "entries": [
		{"file": "a.txt", "address": "https://github.com/o/r/issues/9", "status": "suspect"},
		{"file": "b.txt", "address": "https://a.org/dead", "status": "broken"}]}`
	inProject(t, files{"a.txt": "see #9", "b.txt": "\x00\x01\x02\x03\x04", "known.json": known})
	assertContains(t, linkvet(t, exitClean, "--baseline known.json --update-baseline").stdout, "1 link in 1 file")
	assertEqual(t, strings.Count(readFile(t, "known.json"), `"file"`), 2)
}

func TestParallelShardsShareABaseline(t *testing.T) {
	const shards, links = 4, 12
	all := files{}
	for i := range links {
		all[fmt.Sprintf("%d.md", i)] = "[a](none.md)"
	}
	inProject(t, all)
	var group sync.WaitGroup
	for i := 1; i <= shards; i++ {
		group.Go(func() {
			runOn(t.Context(), fakeWeb{}, "", "--baseline=known.json", "--update-baseline", fmt.Sprintf("--shard=%d/%d", i, shards))
		})
	}
	group.Wait()
	assertEqual(t, strings.Count(readFile(t, "known.json"), "none.md"), links)
}

func TestMergeAppliesABaseline(t *testing.T) {
	inProject(t, files{"a.md": mixed})
	linkvet(t, exitFindings, "--output r.json")
	linkvet(t, exitClean, "merge --baseline known.json --update-baseline r.json")
	linkvet(t, exitClean, "merge --baseline known.json r.json")
	linkvet(t, exitClean, "--baseline known.json")
}

func TestOutputDestroysNothing(t *testing.T) {
	all := files{
		"a.md": mixed, "newer.json": `{"format": "linkvet-report", "version": 2}`, "known.json": `{"format": "linkvet-baseline", "version": 1}`,
	}
	inProject(t, all)
	for name, why := range map[string]string{"a.md": "is one of the inputs", "newer.json": "upgrade linkvet", "known.json": "it is a baseline"} {
		assertContains(t, linkvet(t, exitUntrusted, "--output "+name).stderr, why)
		assertEqual(t, readFile(t, name), all[name])
	}
	assertContains(t, linkvet(t, exitUntrusted, "--cache c.json --output ./c.json").stderr, "also the baseline or the cache")
}

func TestOutputSparesAnInputWhateverTheCommand(t *testing.T) {
	const links = "https://a.org/x"
	inProject(t, files{"a.csv": links})
	linkvet(t, exitClean, "--output r.json")
	for _, command := range []string{"extract", "--shard 1/2", "--shard 2/2", "merge r.json"} {
		assertContains(t, linkvet(t, exitUntrusted, command+" --output a.csv").stderr, "is one of the inputs")
		assertEqual(t, readFile(t, "a.csv"), links)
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
	for _, revision := range []string{"origin/main", "main", "HEAD~1", "origin/main~1"} {
		t.Chdir(t.TempDir())
		git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
		_, advice, _ := strings.Cut(linkvet(t, exitUntrusted, "--since "+revision).stderr, "run git ")
		advice, _, _ = strings.Cut(advice, ",")
		git(t, strings.Fields(advice)...)
		linkvet(t, exitFindings, "--since "+revision)
	}
}

func TestSinceWithASubmoduleAndLinesThatEndInCR(t *testing.T) {
	inProject(t, files{"sub/a.md": "https://a.org/dead"})
	git(t, "-C", "sub", "init", "--quiet")
	git(t, "-C", "sub", "add", ".")
	git(t, "-C", "sub", "commit", "--quiet", "--message", "start")
	git(t, "init", "--quiet")
	commit(t, files{"a.txt": "one\rtwo\r"})
	files{"a.txt": "one\rhttps://a.org/x\r"}.write(t)
	assertEqual(t, linkvet(t, exitClean, "--since HEAD --format csv").columns(t, "url"), []string{"https://a.org/x"})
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
