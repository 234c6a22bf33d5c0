package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestBaselineKeepsWhatWasNotLookedAt(t *testing.T) {
	const known = `{"format": "linkvet-baseline", "version": 1, "entries": [
		{"file": "a.txt", "address": "https://github.com/o/r/issues/9", "status": "suspect"},
		{"file": "b.txt", "address": "https://a.org/dead", "status": "broken"}]}`
	testkit.InProject(t, testkit.Files{"a.txt": "see #9", "b.txt": "\x00\x01\x02\x03\x04", "known.json": known})
	testkit.Contains(t, linkvet(t, exitClean, "--baseline known.json --update-baseline").stdout, "1 link in 1 file")
	testkit.Equal(t, strings.Count(testkit.ReadFile(t, "known.json"), `"file"`), 2)
}

func TestParallelRunsShareABaseline(t *testing.T) {
	const links = 12
	all := testkit.Files{}
	for i := range links {
		all[fmt.Sprintf("%d.md", i)] = "[a](none.md)"
	}
	testkit.InProject(t, all)
	var group sync.WaitGroup
	for name := range all {
		group.Go(func() {
			runOn(t.Context(), fakeWeb{}, "", "--baseline=known.json", "--update-baseline", name)
		})
	}
	group.Wait()
	testkit.Equal(t, strings.Count(testkit.ReadFile(t, "known.json"), "none.md"), links)
}

// inBranch checks out a branch that has left main, which has moved on since.
func inBranch(t *testing.T) {
	t.Helper()
	testkit.InProject(t, nil)
	testkit.Git(t, "init", "--quiet", "--initial-branch", "main")
	testkit.Commit(t, testkit.Files{
		"docs/é b.md": "https://a.org/untouched\n[x](gone.md)\n", "docs/gone.md": "",
		"docs/c.md": "https://a.org/left-on-main\n",
	})
	testkit.Git(t, "branch", "topic")
	testkit.Commit(t, testkit.Files{"docs/c.md": ""})
	testkit.Git(t, "checkout", "--quiet", "topic")
	testkit.Must(t, os.Remove("docs/gone.md"))
	testkit.Commit(t, testkit.Files{"docs/é b.md": "++ https://a.org/committed\nhttps://a.org/untouched\n[x](gone.md)\n"})
}

func TestSince(t *testing.T) {
	inBranch(t)
	testkit.Files{
		"docs/c.md": "https://a.org/left-on-main\nhttps://a.org/uncommitted\n", "docs/d.md": "https://a.org/untracked",
	}.Write(t)
	t.Chdir("docs")
	testkit.Equal(t, linkvet(t, exitFindings, "--since main --format csv").columns(t, "url"), []string{
		"https://a.org/uncommitted", "https://a.org/untracked", "https://a.org/committed", "gone.md",
	})
}

func TestSinceInAShallowCloneSaysWhatToFetch(t *testing.T) {
	inBranch(t)
	origin, err := os.Getwd()
	testkit.Must(t, err)
	for _, revision := range []string{"origin/main", "main", "HEAD~1", "origin/main~1"} {
		t.Chdir(t.TempDir())
		testkit.Git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
		_, advice, _ := strings.Cut(linkvet(t, exitUntrusted, "--since "+revision).stderr, "run git ")
		advice, _, _ = strings.Cut(advice, ",")
		testkit.Git(t, strings.Fields(advice)...)
		linkvet(t, exitFindings, "--since "+revision)
	}
}

func TestMergedShardsGiveTheUnshardedReport(t *testing.T) {
	all := testkit.Files{}
	for i := range 12 {
		all[fmt.Sprintf("%d.md", i)] = strings.ReplaceAll(mixed, "a.org", fmt.Sprintf("a%d.org", i))
	}
	testkit.InProject(t, all)
	for i := 1; i <= 3; i++ {
		runOn(t.Context(), fakeWeb{}, "", "--fail-on=moved", fmt.Sprintf("--shard=%d/3", i),
			fmt.Sprintf("--output=%d.json", i))
	}
	for format := range strings.FieldsSeq("text csv json markdown html sarif junit github") {
		whole := linkvet(t, exitFindings, "--fail-on moved --format "+format)
		testkit.Equal(t, linkvet(t, exitFindings, "merge 3.json 1.json 2.json --format "+format).stdout, whole.stdout)
	}
	linkvet(t, exitClean, "merge --fail-on archived 1.json 2.json 3.json")
	testkit.Contains(t, linkvet(t, exitUntrusted, "merge 1.json 3.json").stderr, "shard 2/3 is missing")
}

func TestSinceKeepsTheLinksThatAreCheckedOnDisk(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"gone.md": "", "site/index.html": "",
		"a.md": "https://github.com/o/r/blob/main/gone.md https://a.org/docs/gone.html https://b.org/untouched"})
	testkit.Must(t, os.Remove("gone.md"))
	r := linkvet(t, exitFindings, "--since HEAD --offline --self o/r --remap https://a.org/docs/=site --format csv")
	testkit.Equal(t, r.columns(t, "status"), []string{"broken", "broken"})
}

func TestSinceIgnoresTheContextThatTheEnvironmentAsksOfGit(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"a.md": "https://a.org/old\n"})
	testkit.Files{"a.md": "https://a.org/old\nhttps://a.org/new\n"}.Write(t)
	t.Setenv("GIT_DIFF_OPTS", "-u9")
	testkit.Equal(t, linkvet(t, exitClean, "extract --since HEAD --columns url").stdout, "url\nhttps://a.org/new\n")
}
