// Package gittest runs git for tests, in the working folder.
package gittest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Run returns what git prints. The user's own settings do not apply. Without git, the test is skipped.
func Run(tb testing.TB, args ...string) string {
	tb.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		tb.Skip(err)
	}
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	tb.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	out, err := exec.CommandContext(tb.Context(), "git", args...).CombinedOutput() //nolint:gosec // The tests choose the arguments.
	if err != nil {
		tb.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits everything, in a new repository if there is none, and returns the commit's hash.
func Commit(tb testing.TB) string {
	tb.Helper()
	if _, err := os.Stat(".git"); err != nil {
		Run(tb, "init", "--quiet")
	}
	Run(tb, "add", "--all")
	Run(tb, "commit", "--quiet", "--allow-empty", "--message", "change")
	return Run(tb, "rev-parse", "HEAD")
}
