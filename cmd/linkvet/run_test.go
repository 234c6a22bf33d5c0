package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/output"
	"github.com/linkvet/linkvet/internal/testkit"
)

const mixed = "https://a.org/ https://a.org/dead https://b.org/old [x](none.md)\n"

func TestExitStatus(t *testing.T) {
	testkit.InProject(t, testkit.Files{
		"a.md": mixed, "fine.md": "https://a.org/wall https://a.org/old", "bad.json": "{", "empty/main.go": "",
	})
	for line, want := range map[string]exitStatus{
		"fine.md": exitClean, "check fine.md": exitClean, "": exitFindings, "--fail-on moved,suspect fine.md": exitFindings,
		"--kind blog --exclude dead a.md": exitClean, "--kind github a.md": exitClean, "--offline a.md": exitFindings,
		"extract a.md": exitClean, "--help": exitClean, "--version": exitClean,
	} {
		linkvet(t, want, line)
	}
	for line, message := range map[string]string{
		"--nonsense": "unknown flag", "--fail-on dead": `unknown status "dead"`, "--format pdf": `unknown format "pdf"`,
		"--kind books": `unknown kind "books"`, "--exclude (": "missing closing )",
		"--repo name": "OWNER/NAME", "--shard 3/2": "not a shard",
		"--timeout 5": "not a duration", "--concurrency 0": "at least 1",
		"--output a.pdf": "names no format", "--root none": "not a folder",
		"--crawl": "needs a page", "--crawl --offline https://a.org/": "cannot be given with --offline",
		"fix --pin --offline": "has to ask GitHub",
		"--update-baseline":   "needs --baseline", "--baseline none.json": "create it with --update-baseline",
		"none.md": "none.md: ", "empty": "no input files", "extract bad.json": "bad.json: malformed JSON",
		"merge a.md": "not a linkvet-report",
	} {
		testkit.Contains(t, linkvet(t, exitUntrusted, line).stderr, message)
	}
}

func TestUnreadableInputStillReportsTheRest(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": mixed})
	r := linkvet(t, exitUntrusted, "--format csv none.md a.md")
	testkit.Equal(t, r.columns(t, "status"), []string{"ok", "broken", "moved", "broken"})
}

func TestCrawlIsReportedBesideOtherInputs(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "[a](a.md)"})
	r := linkvet(t, exitClean, "--crawl --max-pages 2 --format csv https://a.org/site/ a.md")
	testkit.Equal(t, r.columns(t, "file"), []string{"a.md", "https://a.org/site/", "https://a.org/site/x"})
	testkit.Contains(t, r.stderr, "--max-pages")
}

func TestStandardInput(t *testing.T) {
	testkit.InProject(t, nil)
	r := runOn(t.Context(), fakeWeb{}, "[a](none.md)", "--input-format", "md", "--format", "csv", "-")
	testkit.Equal(t, r.columns(t, "file", "reason"), []string{"'- missing-path"})
}

func TestInterruptReportsWhatIsKnown(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "https://example.com/ https://a.org/"})
	ctx, cancel := context.WithCancel(t.Context())
	r := runOn(ctx, fakeWeb{func(*http.Request) { cancel() }}, "", "--format", "csv")
	testkit.Equal(t, r.columns(t, "reason"), []string{"placeholder", "interrupted"})
	testkit.Equal(t, r.stderr, "linkvet: error: interrupted\n")
	testkit.Equal(t, r.status, exitUntrusted)
}

func TestOwnOutputIsNeverAnInput(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": mixed})
	const flags = "--include * --cache c.jsonl --baseline b.json "
	linkvet(t, exitClean,
		flags+"--update-baseline --output r.csv --output r.json --output r.md --output "+
			"r.html --output r.sarif --output r.xml --output r.txt")
	linkvet(t, exitClean, "extract --output l.csv --output l.json --output l.txt a.md")
	testkit.Files{"annotations.txt": linkvet(t, exitFindings, "--format github a.md").stdout, "a.md": ""}.Write(t)
	testkit.Equal(t, linkvet(t, exitClean, flags+"--format csv").columns(t, "file"), nil)
}

func TestOutputDoesNotFollowALinkOutOfTheProject(t *testing.T) {
	testkit.InProject(t, testkit.Files{"victim": "precious", "repo/.git/HEAD": "", "repo/a.md": mixed})
	t.Chdir("repo")
	testkit.Symlink(t, "../victim", "r.csv")
	testkit.Contains(t, linkvet(t, exitUntrusted, "--output r.csv a.md").stderr, "symbolic link")
	testkit.Equal(t, testkit.ReadFile(t, "../victim"), "precious")
}

func TestStepSummaryStaysUnderItsLimit(t *testing.T) {
	const stepSummaryBytes = 1 << 20
	testkit.InProject(t, testkit.Files{
		"a.md": strings.Repeat("[x](none.md)\n", 500), "summary": strings.Repeat(".", stepSummaryBytes-2000),
	})
	t.Setenv("GITHUB_STEP_SUMMARY", "summary")
	testkit.Contains(t, linkvet(t, exitFindings, "--format github a.md").stdout, "::error file=a.md,line=1,")
	summary := testkit.ReadFile(t, "summary")
	testkit.Contains(t, strings.TrimLeft(summary, "."), "did not fit")
	testkit.Equal(t, len(summary) <= stepSummaryBytes, true)
}

func TestFlagsAndLibraryShareTheirDefaults(t *testing.T) {
	var s config.Settings
	testkit.Must(t, kong.ApplyDefaults(&s))
	testkit.Equal(t, []int{s.Retries, s.Concurrency, s.HostConcurrency},
		[]int{check.DefaultRetries, check.DefaultConcurrency, check.DefaultHostConcurrency})
	testkit.Equal(t, []time.Duration{s.Timeout.Duration, s.CacheTTL.Duration, s.MaxWait.Duration},
		[]time.Duration{check.DefaultTimeout, check.DefaultCacheTTL, check.DefaultMaxWait})
}

func TestAnotherServersJobTokenIsWithheld(t *testing.T) {
	for _, c := range []struct{ server, inEnvironment, token, want string }{
		{"https://github.com", "ghs_job", "ghs_job", "ghs_job"},
		{"https://git.corp.example", "ghp_personal", "ghp_personal", "ghp_personal"},
		{"https://git.corp.example", "", "ghs_job", ""},
		{"https://forge.example", "0a1b2c", "0a1b2c", ""},
		{"https://forge.example", "0a1b2c", "another", "another"},
	} {
		t.Setenv("GITHUB_SERVER_URL", c.server)
		t.Setenv("GITHUB_TOKEN", c.inEnvironment)
		in := &invocation{
			system:  system{token: func() string { return c.token }},
			console: output.NewConsole(output.NewStream(t.Context(), io.Discard)),
		}
		testkit.Equal(t, tokenForGitHub(in), c.want)
	}
}

func BenchmarkOfflineCSV(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "https://h%d.site.net/posts/%d/some-title\n", i%5000, i)
	}
	b.Chdir(b.TempDir())
	for b.Loop() {
		status := run(b.Context(), []string{"--offline", "--format=csv", "-"},
			system{stdin: strings.NewReader(text.String()), stdout: io.Discard, stderr: io.Discard})
		if status != exitClean {
			b.Fatalf("exit status %d", status)
		}
	}
}

func TestProblemsAreSplitOnlyWhereTheyWereJoined(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	testkit.Equal(t, problemsOf(errors.Join(a, fmt.Errorf("both %w and %w", a, b))), []string{"a", "both a and b"})
}
