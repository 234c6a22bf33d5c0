package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestCheckoutsProgramsAreNotRun(t *testing.T) {
	clitest.InRepository(t, clitest.Files{
		"a.md": "[a](gone.md)", "b.md": "b\n", ".gitattributes": "*.md filter=a=b diff=x",
	})
	clitest.Git(t, "mv", "b.md", "c.md")
	clitest.Files{"c.md": "b\nhttps://a.org/dead\n"}.Write(t)
	for _, key := range []string{
		"core.fsmonitor", "filter.a=b.clean", "filter.a=b.process", "diff.x.textconv", "diff.external",
	} {
		clitest.Git(t, "config", key, "touch ran; false")
	}
	clitest.Git(t, "config", "filter.a=b.required", "true")
	for _, flags := range []string{"--offline", "--since HEAD", "--wayback", "--tracked"} {
		linkvet(t, exitFindings, flags)
		clitest.Equal(t, slices.Contains(clitest.Listing(t), "ran"), false)
	}
}

func TestConfigsTextGoesIntoNoSuggestedCommand(t *testing.T) {
	for _, ref := range []string{"x;id", "$(id)", "--upload-pack=id"} {
		clitest.InRepository(t, clitest.Files{"a.md": "", "linkvet.toml": "since = '" + ref + "'"})
		clitest.Equal(t, strings.Contains(linkvet(t, exitUntrusted, "").stderr, "git fetch"), false)
	}
}

func TestNestedWorktreeIsNotRead(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"a.md": "[a](gone.md)"})
	clitest.Git(t, "worktree", "add", "--quiet", "old")
	clitest.Equal(t, linkvet(t, exitFindings, "--format csv").columns(t, "file"), []string{"a.md"})
	clitest.Equal(t, linkvet(t, exitFindings, "--format csv old").columns(t, "file"), []string{"old/a.md"})
}

func TestSinceSeesWhatAChangeBringsToLife(t *testing.T) {
	const old = "https://a.org/dead/old\n\n"
	clitest.InRepository(t, clitest.Files{
		"used.md": old + "x\n\n[d]: https://a.org/dead/1\n", "fence.md": old + "```\nhttps://a.org/dead/2\n```\n",
	})
	clitest.Files{
		"used.md": old + "[x][d]\n\n[d]: https://a.org/dead/1\n", "fence.md": old + "https://a.org/dead/2\n",
	}.Write(t)
	clitest.Equal(t, linkvet(t, exitFindings, "--since HEAD --format csv").columns(t, "url"),
		[]string{"https://a.org/dead/2", "https://a.org/dead/1"})
}

func TestHooksJudgeWhatIsCommitted(t *testing.T) {
	entries := regexp.MustCompile(`entry: linkvet (.*)`).FindAllStringSubmatch(clitest.ReadFile(t,
		"../../.pre-commit-hooks.yaml"), -1)
	staged, offline := entries[0][1], entries[1][1]
	clitest.InRepository(t, clitest.Files{
		"linkvet.toml": "exclude-path = ['vendor']", "vendor/a.md": "[a](gone.md)", "b.md": "[b](b.md)",
	})
	clitest.Files{"scratch.md": "[a](gone.md)"}.Write(t)
	linkvet(t, exitClean, staged+" vendor/a.md b.md")
	linkvet(t, exitClean, staged+" vendor/a.md")
	linkvet(t, exitClean, offline)

	clitest.Files{"b.md": "[b](scratch.md)"}.Write(t)
	clitest.Contains(t, linkvet(t, exitFindings, offline).stdout, "scratch.md is not tracked by git")
	linkvet(t, exitFindings, staged+" b.md")
}
