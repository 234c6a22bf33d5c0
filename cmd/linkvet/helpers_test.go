package main

import (
	"context"
	"encoding/csv"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestMain keeps the developer's own settings, and the CI runner's, out of the tests.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "LINKVET_") || strings.HasPrefix(name, "GIT") {
			os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// fakeWeb answers by the first segment of the path, on any host.
type fakeWeb struct {
	// before, if set, sees each request first.
	before func(*http.Request)
}

func (f fakeWeb) RoundTrip(r *http.Request) (*http.Response, error) {
	if f.before != nil {
		f.before(r)
	}
	reply := httptest.NewRecorder()
	reply.Header().Set("Content-Type", "text/plain")
	switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
	case "dead":
		reply.WriteHeader(http.StatusNotFound)
	case "wall":
		reply.WriteHeader(http.StatusForbidden)
	case "old":
		http.Redirect(reply, r, "/new", http.StatusMovedPermanently)
	case "kept":
		http.Redirect(reply, r, "/new?"+r.URL.RawQuery, http.StatusMovedPermanently)
	case "odd":
		http.Redirect(reply, r, "/new_(1)?a=1&b=2", http.StatusMovedPermanently)
	case "insecure":
		http.Redirect(reply, r, "http://a.org/new", http.StatusMovedPermanently)
	}
	return reply.Result(), r.Context().Err()
}

type result struct {
	status         exitStatus
	stdout, stderr string
}

func runOn(ctx context.Context, web fakeWeb, stdin string, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(ctx, args, system{strings.NewReader(stdin), &stdout, &stderr, func() string { return "" }, web})
	return result{status, stdout.String(), stderr.String()}
}

// linkvet runs a command line whose arguments have no spaces, and checks its exit status.
func linkvet(t *testing.T, want exitStatus, line string) result {
	t.Helper()
	r := runOn(t.Context(), fakeWeb{}, "", strings.Fields(line)...)
	if r.status != want {
		t.Fatalf("linkvet %s: exit status %d, want %d\n%s%s", line, r.status, want, r.stdout, r.stderr)
	}
	return r
}

// columns returns the named cells of each row of CSV output.
func (r result) columns(t *testing.T, names ...string) (rows []string) {
	t.Helper()
	table, err := csv.NewReader(strings.NewReader(r.stdout)).ReadAll()
	if err != nil || len(table) == 0 {
		t.Fatalf("not CSV: %v\n%s", err, r.stdout)
	}
	for _, row := range table[1:] {
		var cells []string
		for _, name := range names {
			cells = append(cells, row[slices.Index(table[0], name)])
		}
		rows = append(rows, strings.TrimSpace(strings.Join(cells, " ")))
	}
	return rows
}

type files map[string]string

// inProject makes a new folder with these files the working folder.
func inProject(t *testing.T, all files) {
	t.Helper()
	t.Chdir(t.TempDir())
	all.write(t)
}

func (all files) write(t *testing.T) {
	t.Helper()
	for name, content := range all {
		must(t, os.MkdirAll(filepath.Dir(name), 0o750))
		must(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func git(t *testing.T, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	args = append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)
	if out, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil { //nolint:gosec // The tests choose the arguments.
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func assertContains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}
