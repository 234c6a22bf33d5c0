package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestBaselineFailsOnlyOnWhatIsNew(t *testing.T) {
	const baseline = "--baseline known.json "
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/dead/1 https://a.org/dead/2"})
	linkvet(t, exitClean, baseline+"--update-baseline")

	clitest.Files{"a.md": "A new first line.\n\nhttps://a.org/dead/2 https://a.org/dead/3"}.Write(t)
	r := linkvet(t, exitFindings, baseline+"--format csv")
	clitest.Equal(t, r.columns(t, "url", "known"), []string{"https://a.org/dead/2 true", "https://a.org/dead/3 false"})
	clitest.Equal(t, r.stderr, "linkvet: no longer needed in the baseline: broken https://a.org/dead/1 in a.md\n")

	for _, partial := range []string{"--shard 1/2", "--shard 2/2"} {
		linkvet(t, exitClean, baseline+"--update-baseline "+partial)
		clitest.Contains(t, clitest.ReadFile(t, "known.json"), "dead/1")
	}
	linkvet(t, exitClean, baseline+"--update-baseline")
	clitest.Equal(t, strings.Contains(clitest.ReadFile(t, "known.json"), "dead/1"), false)
}

func TestBaselineHoldsHoweverAFileIsNamed(t *testing.T) {
	clitest.InProject(t, clitest.Files{".git/HEAD": "", "docs/a.md": "https://a.org/dead"})
	linkvet(t, exitClean, "--baseline known.json --update-baseline")
	t.Chdir("docs")
	absolute, err := filepath.Abs("a.md")
	clitest.Must(t, err)
	for _, input := range []string{".", "../docs/a.md", absolute} {
		clitest.Equal(t, runOn(t.Context(), fakeWeb{}, "", "--baseline", "../known.json", input).status, exitClean)
	}
}

func TestBaselineHoldsFromOutsideItsCheckout(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"repo/.git/HEAD": "", "repo/docs/a.md": "https://a.org/dead", "repo/z.md": "https://a.org/dead",
	})
	t.Chdir("repo")
	linkvet(t, exitClean, "--baseline known.json --update-baseline")
	known := clitest.ReadFile(t, "known.json")
	t.Chdir("..")
	linkvet(t, exitClean, "--baseline repo/known.json repo")
	linkvet(t, exitClean, "--baseline repo/known.json --update-baseline repo/docs")
	clitest.Equal(t, clitest.ReadFile(t, "repo/known.json"), known)
}

func TestBaselineKeepsWhatWasNotLookedAt(t *testing.T) {
	const known = `{"format": "linkvet-baseline", "version": 1, "entries": [
		{"file": "a.txt", "address": "https://github.com/o/r/issues/9", "status": "suspect"},
		{"file": "b.txt", "address": "https://a.org/dead", "status": "broken"}]}`
	clitest.InProject(t, clitest.Files{"a.txt": "see #9", "b.txt": "\x00\x01\x02\x03\x04", "known.json": known})
	clitest.Contains(t, linkvet(t, exitClean, "--baseline known.json --update-baseline").stdout, "1 link in 1 file")
	clitest.Equal(t, strings.Count(clitest.ReadFile(t, "known.json"), `"file"`), 2)
}

func TestParallelRunsShareABaseline(t *testing.T) {
	const links = 12
	all := clitest.Files{}
	for i := range links {
		all[fmt.Sprintf("%d.md", i)] = "[a](none.md)"
	}
	clitest.InProject(t, all)
	var group sync.WaitGroup
	for name := range all {
		group.Go(func() {
			runOn(t.Context(), fakeWeb{}, "", "--baseline=known.json", "--update-baseline", name)
		})
	}
	group.Wait()
	clitest.Equal(t, strings.Count(clitest.ReadFile(t, "known.json"), "none.md"), links)
}

func TestMergeAppliesABaseline(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": mixed})
	linkvet(t, exitFindings, "--output r.json")
	linkvet(t, exitClean, "merge --baseline known.json --update-baseline r.json")
	linkvet(t, exitClean, "merge --baseline known.json r.json")
	linkvet(t, exitClean, "--baseline known.json")
}

func TestOutputDestroysNothing(t *testing.T) {
	all := clitest.Files{
		"a.md": mixed, "newer.json": `{"format": "linkvet-report", "version": 2}`,
		"known.json": `{"format": "linkvet-baseline", "version": 1}`,
	}
	clitest.InProject(t, all)
	for name, why := range map[string]string{
		"a.md": "is one of the inputs", "newer.json": "upgrade linkvet", "known.json": "it is a baseline",
	} {
		clitest.Contains(t, linkvet(t, exitUntrusted, "--output "+name).stderr, why)
		clitest.Equal(t, clitest.ReadFile(t, name), all[name])
	}
	clitest.Contains(t, linkvet(t, exitUntrusted, "--cache c.json --output ./c.json").stderr,
		"also the baseline or the cache")
}

func TestOutputSparesAnInputWhateverTheCommand(t *testing.T) {
	const links = "https://a.org/x"
	clitest.InProject(t, clitest.Files{"a.csv": links})
	linkvet(t, exitClean, "--output r.json")
	for _, command := range []string{"extract", "--shard 1/2", "--shard 2/2", "merge r.json"} {
		clitest.Contains(t, linkvet(t, exitUntrusted, command+" --output a.csv").stderr, "is one of the inputs")
		clitest.Equal(t, clitest.ReadFile(t, "a.csv"), links)
	}
}

func TestNewerBaselineIsNotOverwritten(t *testing.T) {
	const newer = `{"format": "linkvet-baseline", "version": 2}`
	clitest.InProject(t, clitest.Files{"a.md": mixed, "known.json": newer})
	clitest.Contains(t, linkvet(t, exitUntrusted, "--baseline known.json --update-baseline").stderr, "upgrade linkvet")
	clitest.Equal(t, clitest.ReadFile(t, "known.json"), newer)
}

// inBranch checks out a branch that has left main, which has moved on since.
func inBranch(t *testing.T) {
	t.Helper()
	clitest.InProject(t, nil)
	clitest.Git(t, "init", "--quiet", "--initial-branch", "main")
	clitest.Commit(t, clitest.Files{
		"docs/é b.md": "https://a.org/untouched\n[x](gone.md)\n", "docs/gone.md": "",
		"docs/c.md": "https://a.org/left-on-main\n",
	})
	clitest.Git(t, "branch", "topic")
	clitest.Commit(t, clitest.Files{"docs/c.md": ""})
	clitest.Git(t, "checkout", "--quiet", "topic")
	clitest.Must(t, os.Remove("docs/gone.md"))
	clitest.Commit(t, clitest.Files{"docs/é b.md": "++ https://a.org/committed\nhttps://a.org/untouched\n[x](gone.md)\n"})
}

func TestSince(t *testing.T) {
	inBranch(t)
	clitest.Files{
		"docs/c.md": "https://a.org/left-on-main\nhttps://a.org/uncommitted\n", "docs/d.md": "https://a.org/untracked",
	}.Write(t)
	t.Chdir("docs")
	clitest.Equal(t, linkvet(t, exitFindings, "--since main --format csv").columns(t, "url"), []string{
		"https://a.org/uncommitted", "https://a.org/untracked", "https://a.org/committed", "gone.md",
	})
}

func TestSinceInAShallowCloneSaysWhatToFetch(t *testing.T) {
	inBranch(t)
	origin, err := os.Getwd()
	clitest.Must(t, err)
	for _, revision := range []string{"origin/main", "main", "HEAD~1", "origin/main~1"} {
		t.Chdir(t.TempDir())
		clitest.Git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
		_, advice, _ := strings.Cut(linkvet(t, exitUntrusted, "--since "+revision).stderr, "run git ")
		advice, _, _ = strings.Cut(advice, ",")
		clitest.Git(t, strings.Fields(advice)...)
		linkvet(t, exitFindings, "--since "+revision)
	}
}

func TestMergedShardsGiveTheUnshardedReport(t *testing.T) {
	all := clitest.Files{}
	for i := range 12 {
		all[fmt.Sprintf("%d.md", i)] = strings.ReplaceAll(mixed, "a.org", fmt.Sprintf("a%d.org", i))
	}
	clitest.InProject(t, all)
	for i := 1; i <= 3; i++ {
		runOn(t.Context(), fakeWeb{}, "", "--fail-on=moved", fmt.Sprintf("--shard=%d/3", i),
			fmt.Sprintf("--output=%d.json", i))
	}
	for format := range strings.FieldsSeq("text csv json markdown html sarif junit github") {
		whole := linkvet(t, exitFindings, "--fail-on moved --format "+format)
		clitest.Equal(t, linkvet(t, exitFindings, "merge 3.json 1.json 2.json --format "+format).stdout, whole.stdout)
	}
	linkvet(t, exitClean, "merge --fail-on archived 1.json 2.json 3.json")
	clitest.Contains(t, linkvet(t, exitUntrusted, "merge 1.json 3.json").stderr, "shard 2/3 is missing")
}

func TestSinceKeepsTheLinksThatAreCheckedOnDisk(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"gone.md": "", "site/index.html": "",
		"a.md": "https://github.com/o/r/blob/main/gone.md https://a.org/docs/gone.html https://b.org/untouched"})
	clitest.Must(t, os.Remove("gone.md"))
	r := linkvet(t, exitFindings, "--since HEAD --offline --self o/r --remap https://a.org/docs/=site --format csv")
	clitest.Equal(t, r.columns(t, "status"), []string{"broken", "broken"})
}

func TestMergeFailsOnDriftAsItsShardsWould(t *testing.T) {
	clitest.InProject(t,
		clitest.Files{"r.json": `{"format": "linkvet-report", "version": 1, "fail_on_drift": ["changed"], "findings": [
		{"file": "a.md", "url": "https://github.com/o/r/blob/main/a#L1", "status": "ok", "drift": "changed"}]}`})
	linkvet(t, exitFindings, "merge r.json --output again.json")
	linkvet(t, exitFindings, "merge again.json")
	linkvet(t, exitClean, "merge r.json --fail-on broken,removed")
	linkvet(t, exitClean, "merge r.json --baseline known.json --update-baseline")
	linkvet(t, exitClean, "merge r.json --baseline known.json")
}

func TestSinceIgnoresTheContextThatTheEnvironmentAsksOfGit(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"a.md": "https://a.org/old\n"})
	clitest.Files{"a.md": "https://a.org/old\nhttps://a.org/new\n"}.Write(t)
	t.Setenv("GIT_DIFF_OPTS", "-u9")
	clitest.Equal(t, linkvet(t, exitClean, "extract --since HEAD --columns url").stdout, "url\nhttps://a.org/new\n")
}

func TestMergeKeepsTheColumnsAndRefusesAnotherRunsShard(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"a.jsonl": `{"id": 7, "text": "https://a.org/ https://b.org/"}`, "b.txt": "https://c.org/",
	})
	linkvet(t, exitClean, "--id-field id --shard 1/2 --output 1.json a.jsonl")
	for flags, want := range map[string]exitStatus{
		"b.txt": exitUntrusted, "--id-field id --exclude b.org a.jsonl": exitUntrusted,
	} {
		linkvet(t, exitClean, "--shard 2/2 --output 2.json "+flags)
		clitest.Contains(t, linkvet(t, want, "merge 1.json 2.json").stderr, "inputs or flags differ")
	}
	linkvet(t, exitClean, "--id-field id --shard 2/2 --output 2.json a.jsonl")
	clitest.Equal(t, linkvet(t, exitClean, "merge --format csv 1.json 2.json").stdout,
		linkvet(t, exitClean, "--id-field id --format csv a.jsonl").stdout)
}

func TestMergeDoesNotPassDriftThatWasNeverCompared(t *testing.T) {
	clitest.InProject(t, clitest.Files{"r.json": `{"format": "linkvet-report", "version": 1, "findings": [
		{"file": "a.md", "kind": "file", "url": "https://github.com/o/r/blob/main/a#L1", "status": "ok"}]}`})
	linkvet(t, exitClean, "merge r.json --fail-on broken")
	clitest.Contains(t, linkvet(t, exitUntrusted, "merge r.json --fail-on changed").stderr, "--drift")
}

func TestMergeKeepsAKeptFieldWhateverTheColumns(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.csv": "author,body\nsomeone,https://a.org/\n"})
	direct := linkvet(t, exitClean, "--keep-field author --output r.json --columns url a.csv").stdout
	clitest.Equal(t, direct, "url,author\nhttps://a.org/,someone\n")
	clitest.Equal(t, linkvet(t, exitClean, "merge r.json --columns url").stdout, direct)
}
