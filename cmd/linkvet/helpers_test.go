package main

import (
	"context"
	"encoding/csv"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/linkvet/linkvet/internal/testkit"
)

// runAsCommand is the variable that makes the test binary act as linkvet, for tests that need a process.
const runAsCommand = "TEST_RUN_AS_LINKVET"

func TestMain(m *testing.M) {
	if os.Getenv(runAsCommand) != "" {
		// Its network is a fake that never answers.
		silent := fakeWeb{func(r *http.Request) { <-r.Context().Done() }}
		os.Exit(int(run(watchSignals(), os.Args[1:],
			system{os.Stdin, os.Stdout, os.Stderr, func() string { return "" }, silent})))
	}
	if !strings.HasSuffix(strings.TrimSuffix(os.Args[0], ".exe"), "linkvet") { // A script sets its own.
		testkit.ClearEnvironment()
	}
	testscript.Main(m, map[string]func(){"linkvet": func() {
		os.Exit(int(run(context.Background(), os.Args[1:],
			system{os.Stdin, os.Stdout, os.Stderr, func() string { return "" }, fakeWeb{}})))
	}})
}

// fakeWeb answers by the first segment of the path, on any host.
type fakeWeb struct {
	// before, if set, sees each request first.
	before func(*http.Request)
}

func (f fakeWeb) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host == "github.com" && r.URL.Path == "/robots.txt" {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("User-agent: *"))}, nil
	}
	if f.before != nil {
		f.before(r)
	}
	reply := httptest.NewRecorder()
	reply.Header().Set("Content-Type", "application/pdf")
	switch first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first {
	case "dead":
		reply.WriteHeader(http.StatusNotFound)
	case "site":
		// Each page leads to the next, without end.
		reply.Header().Set("Content-Type", "text/html")
		reply.Body.WriteString(`<a href="` + r.URL.Path + `x">next</a>`)
	case "o":
		reply.Body.WriteString("a line of a file on GitHub")
	case "wall":
		reply.WriteHeader(http.StatusForbidden)
	case "old":
		http.Redirect(reply, r, "/new", http.StatusMovedPermanently)
	case "ask":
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
