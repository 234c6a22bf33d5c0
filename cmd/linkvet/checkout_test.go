package main

import (
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestWhatGitTracksIsReadThoughItIsIgnored(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"out/kept.md": "[a](gone.md)"})
	clitest.Files{".gitignore": "out/\n", "out/made.md": "[a](gone.md)"}.Write(t)
	got := linkvet(t, exitFindings, "--offline --format csv").columns(t, "file")
	clitest.Equal(t, got, []string{"out/kept.md"})
}

func TestATargetOutsideASparseCheckoutIsNotDead(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"docs/a.md": "[a](../lib/a.c) [b](../lib) [c](../lib/b.c)", "lib/a.c": ""})
	clitest.Git(t, "sparse-checkout", "set", "docs")
	got := linkvet(t, exitFindings, "--offline --format csv").columns(t, "reason")
	clitest.Equal(t, got, []string{"not-checked-out", "not-checked-out", "missing-path"})
}

func TestAHookLeavesFixturesAlone(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"testdata/a.md": "[a](gone.md)"})
	linkvet(t, exitClean, "--offline --force-exclude testdata/a.md")
	linkvet(t, exitFindings, "--offline testdata/a.md")
}
