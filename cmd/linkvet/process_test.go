//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/linkvet/linkvet/internal/testkit"
)

// start runs the test binary as linkvet, and returns its standard output.
func start(t *testing.T, line string) (*exec.Cmd, io.ReadCloser) {
	t.Helper()
	self, err := os.Executable()
	testkit.Must(t, err)
	command := exec.CommandContext(t.Context(), self, strings.Fields(line)...) //nolint:gosec // It is this very program.
	command.Env = append(os.Environ(), runAsCommand+"=1")
	stdout, err := command.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, command.Start())
	return command, stdout
}

func exitStatusOf(command *exec.Cmd) exitStatus {
	_ = command.Wait() // The status says it all.
	return exitStatus(command.ProcessState.ExitCode())
}

func TestClosedPipeCostsNoFile(t *testing.T) {
	const links = 20_000
	for command, want := range map[string]exitStatus{"extract": exitClean, "check --offline": exitFindings} {
		testkit.InProject(t, testkit.Files{"a.md": strings.Repeat("[x](none.md)\n\n", links)})
		process, stdout := start(t, command+" --output r.csv a.md")
		stdout.Close()
		testkit.Equal(t, exitStatusOf(process), want)
		testkit.Equal(t, strings.Count(testkit.ReadFile(t, "r.csv"), "\n"), 1+links)
		testkit.Equal(t, testkit.Listing(t), []string{"a.md", "r.csv"})
	}
}

func TestClosedPipeEndsTheHelpQuietly(t *testing.T) {
	process, stdout := start(t, "--help")
	stdout.Close()
	testkit.Equal(t, exitStatusOf(process), exitClean)
}

func TestFindingsAreWrittenAsTheyArriveAndSurviveSignals(t *testing.T) {
	// Under nohup a child would inherit the ignoring of SIGHUP, unless this process handles it.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	for _, stop := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGINT} {
		testkit.InProject(t, testkit.Files{"a.md": "[x](none.md) https://a.org/slow"})
		process, stdout := start(t, "--columns reason,kind --output r.csv")
		first, err := bufio.NewReader(stdout).ReadString('\n')
		testkit.Must(t, err)
		testkit.Contains(t, first, "broken none.md")
		for range 3 {
			_ = process.Process.Signal(stop) // It may have ended already.
			time.Sleep(time.Millisecond)
		}
		testkit.Equal(t, exitStatusOf(process), exitUntrusted)
		testkit.Equal(t, testkit.ReadFile(t, "r.csv"), "reason,kind\nmissing-path,local\ninterrupted,web\n")
	}
}

func TestSignalEndsARunWhoseReaderHasStalled(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": strings.Repeat("[x](none.md)\n\n", 20_000)})
	process, stdout := start(t, "--offline --output r.json")
	_, err := stdout.Read(make([]byte, 1))
	testkit.Must(t, err)
	testkit.Must(t, process.Process.Signal(syscall.SIGTERM))
	testkit.Equal(t, exitStatusOf(process), exitUntrusted)
	testkit.Contains(t, testkit.ReadFile(t, "r.json"), "interrupted")
}
