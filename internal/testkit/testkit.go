// Package testkit has what the tests of several packages share:
// a project in a temporary folder, git, and a few assertions.
package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/linkvet/linkvet/internal/git/gittest"
)

// Main keeps the developer's own settings, and the CI runner's, out of a package's tests.
func Main(m *testing.M) {
	ClearEnvironment()
	m.Run()
}

// ClearEnvironment is the part of [Main] that comes before the tests.
func ClearEnvironment() {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "LINKVET_") || strings.HasPrefix(name, "GIT") {
			os.Unsetenv(name)
		}
	}
}

// Files maps names to their content.
type Files map[string]string

// InProject makes a new folder with these files the working folder.
func InProject(t *testing.T, all Files) {
	t.Helper()
	t.Chdir(t.TempDir())
	all.Write(t)
}

// Write writes the files, and the folders that they need.
func (all Files) Write(t *testing.T) {
	t.Helper()
	for name, content := range all {
		Must(t, os.MkdirAll(filepath.Dir(name), 0o750))
		Must(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

// ReadFile returns a file's content.
func ReadFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	Must(t, err)
	return string(content)
}

// Listing returns the names in the working folder, hidden ones too.
func Listing(t *testing.T) []string {
	t.Helper()
	names, err := filepath.Glob("*")
	Must(t, err)
	return names
}

// Symlink skips the test on a system that does not allow the link.
func Symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

// Git runs git without the user's settings, or skips the test if there is no git.
func Git(t *testing.T, args ...string) {
	t.Helper()
	gittest.Run(t, args...)
}

// Commit writes the files and commits everything, passing on any further flags.
func Commit(t *testing.T, changed Files, flags ...string) {
	t.Helper()
	changed.Write(t)
	Git(t, "add", "--all")
	Git(t, append([]string{"commit", "--quiet", "--message", "change"}, flags...)...)
}

// InRepository is [InProject] with a first commit on the branch main.
func InRepository(t *testing.T, all Files, commitFlags ...string) {
	t.Helper()
	InProject(t, nil)
	Git(t, "init", "--quiet", "--initial-branch", "main")
	Commit(t, all, commitFlags...)
}

// Must ends the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless the two are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Contains fails the test unless text holds part.
func Contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}

// Fails fails the test unless err is an error whose message holds part.
func Fails(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, want one with %q", err, part)
	}
}
