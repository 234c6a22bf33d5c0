//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

// startAction runs the action's last step with a script in linkvet's place.
func startAction(t *testing.T, script, args string) (*exec.Cmd, io.Reader) {
	t.Helper()
	_, step, _ := strings.Cut(testkit.ReadFile(t, "../../action.yml"), "run: |\n")
	temp := t.TempDir()
	stand := filepath.Join(temp, "linkvet/bin/linkvet")
	testkit.Files{stand: "#!/usr/bin/env bash\n" + script}.Write(t)
	testkit.Must(t, os.Chmod(stand, 0o700))                                            //nolint:gosec // It has to run.
	command := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", step) //nolint:gosec // It is the project's own.
	command.Env = append(os.Environ(),
		"RUNNER_TEMP="+temp, "GITHUB_OUTPUT="+filepath.Join(temp, "output"),
		"INPUT_COMMAND=check", "INPUT_PATHS=a b", "INPUT_ARGS="+args)
	stdout, err := command.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, command.Start())
	return command, stdout
}

func TestActionSplitsItsArgumentsAndRunsNone(t *testing.T) {
	for args, want := range map[string]string{
		`--exclude '^https://a\.org|b c' --only="$(id) *"` +
			"\n-v ''": `check,--exclude,^https://a\.org|b c,--only=$(id) *,-v,,--,a b,`,
		"":              "check,--,a b,",
		"--exclude 'it": "::error title=linkvet::args has a quote that is never closed\n",
	} {
		command, stdout := startAction(t, `printf '%s,' "$@"`, args)
		got, err := io.ReadAll(stdout)
		testkit.Must(t, err)
		exitStatusOf(command)
		testkit.Equal(t, string(got), want)
	}
}

func TestCancelledActionWaitsForTheReports(t *testing.T) {
	command, stdout := startAction(t, `trap 'sleep 0.1; exit 2' TERM; echo started; while true; do sleep 0.05; done`, "")
	_, err := stdout.Read(make([]byte, 1))
	testkit.Must(t, err)
	testkit.Must(t, command.Process.Signal(syscall.SIGINT))
	testkit.Equal(t, exitStatusOf(command), exitUntrusted)
}
