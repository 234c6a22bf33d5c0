//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/linkvet/linkvet/internal/testkit"
)

// The stand-in for gh logs what it is asked to do with issues, and has one open once it has created it.
const fakeGH = `#!/usr/bin/env bash
case "$1 $2" in
"issue list") cat open-issue 2>/dev/null || true ;;
"issue create") echo create >>gh.log; echo 7 | tee open-issue ;;
issue*) echo "$2 $3" >>gh.log ;;
esac
`

// scriptsOfWeeklyRecipe returns the shell script of each named step in the manual's workflow for a corpus.
func scriptsOfWeeklyRecipe(t *testing.T) map[string]string {
	t.Helper()
	blocks := blocksOfManual(t, "yaml")
	recipe := blocks[slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "corpus.yml") })]
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ Name, Run string }
		}
	}
	testkit.Must(t, yaml.Unmarshal([]byte(recipe), &workflow))
	scripts := map[string]string{}
	for _, step := range workflow.Jobs["links"].Steps {
		scripts[step.Name] = step.Run
	}
	return scripts
}

func TestWeeklyRecipeKeepsOneIssue(t *testing.T) {
	scripts := scriptsOfWeeklyRecipe(t)
	testkit.InProject(t, testkit.Files{"a.md": "[b](b.md)", "b.md": "", "bin/gh": fakeGH, "bin/date": "#!/bin/sh\necho $DAY"})
	for _, program := range []string{"bin/gh", "bin/date"} {
		testkit.Must(t, os.Chmod(program, 0o700)) //nolint:gosec // It has to run.
	}
	bin, err := filepath.Abs("bin")
	testkit.Must(t, err)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	step := func(name string, status exitStatus) (outputs string) {
		testkit.Files{"outputs": ""}.Write(t)
		command := exec.CommandContext(t.Context(), "bash", "-ec", scripts[name]) //nolint:gosec // It is the manual's.
		command.Env = append(os.Environ(), fmt.Sprint("STATUS=", status), "GITHUB_OUTPUT=outputs")
		testkit.Must(t, command.Run())
		return testkit.ReadFile(t, "outputs")
	}
	linkvetStep := func(args ...string) exitStatus { return runOn(t.Context(), fakeWeb{}, "", args...).status }

	var kept []string
	for week := 1; week <= 6; week++ {
		t.Setenv("DAY", fmt.Sprint("2025-01-0", week))
		if week == 4 {
			testkit.Must(t, os.Remove("b.md"))
		}
		status := linkvetStep("--offline", "a.md", "--output", "links.json", "--output", "reports/links.csv")
		if lines := strings.Fields(step("Keep the last five reports", status)); len(lines) > 0 {
			kept = lines[1 : len(lines)-1]
			step("Update the tracking issue", linkvetStep(append([]string{"diff", "--output", "changes.md"}, kept...)...))
		}
	}
	testkit.Equal(t, []string{kept[0], kept[len(kept)-1]}, []string{"reports/2025-01-02.json", "reports/2025-01-06.json"})
	testkit.Equal(t, testkit.ReadFile(t, "gh.log"), "create\nedit 7\nedit 7\ncomment 7\nedit 7\nedit 7\n")
}
