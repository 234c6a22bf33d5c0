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

func TestSinceIgnoresTheContextThatTheEnvironmentAsksOfGit(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"a.md": "https://a.org/old\n"})
	clitest.Files{"a.md": "https://a.org/old\nhttps://a.org/new\n"}.Write(t)
	t.Setenv("GIT_DIFF_OPTS", "-u9")
	clitest.Equal(t, linkvet(t, exitClean, "extract --since HEAD --columns url").stdout, "url\nhttps://a.org/new\n")
}
