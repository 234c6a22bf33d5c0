package config_test

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/config"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/testkit"
	"github.com/linkvet/linkvet/report"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func load(t *testing.T, line string) (c *config.Config, warnings []string) {
	t.Helper()
	c, err := config.Load(strings.Fields(line), "", io.Discard,
		func(message string) { warnings = append(warnings, message) })
	testkit.Must(t, err)
	return c, warnings
}

func refusal(args ...string) error {
	_, err := config.Load(args, "", io.Discard, func(string) {})
	return err
}

func TestHelpListsOnlyTheFlagsThatACommandUses(t *testing.T) {
	testkit.InProject(t, nil)
	for command, c := range map[string]struct{ listed, unlisted string }{
		"":        {"--drift", "--write"},
		"check":   {"--baseline", "--pin"},
		"extract": {"--kind", "--timeout"},
		"fix":     {"--pin", "--fail-on"},
		"merge":   {"--group-by", "--exclude"},
	} {
		var help strings.Builder
		_, err := config.Load(strings.Fields(command+" --help"), "", &help, nil)
		_, flags, _ := strings.Cut(help.String(), "\nFlags:")
		if !errors.Is(err, config.ErrAnswered) || !strings.Contains(flags, "  "+c.listed) ||
			strings.Contains(flags, "  "+c.unlisted) {
			t.Errorf("%s --help gives %v and:\n%s", command, err, &help)
		}
	}
}

func TestConfigFileCannotLiftTheLimits(t *testing.T) {
	testkit.InProject(t, testkit.Files{"linkvet.toml": `
		concurrency = 100000
		host-concurrency = 100000
		retries = 1000000
		timeout = "9999h"
		max-wait = "9999h"
		hosts."a.org" = {concurrency = 100000, interval = "9999h"}`})
	c, warnings := load(t, "")
	opts := c.CheckOptions()
	testkit.Equal(t, []int{opts.Concurrency, opts.HostConcurrency, opts.Retries}, []int{512, 32, 5})
	testkit.Equal(t, []time.Duration{opts.Timeout, opts.MaxWait}, []time.Duration{time.Minute, 65 * time.Minute})
	testkit.Equal(t, opts.Hosts["a.org"], check.Host{Concurrency: 32, Interval: 10 * time.Second})
	testkit.Equal(t, len(warnings), 7)

	c, warnings = load(t, "--max-wait 8h")
	testkit.Equal(t, c.CheckOptions().MaxWait, 8*time.Hour)
	testkit.Equal(t, len(warnings), 6)
}

func TestHeadersComeOnlyFromTheUserAndAreNeverEchoed(t *testing.T) {
	testkit.InProject(t, nil)
	t.Setenv("LINKVET_HEADER", "a.org=Cookie: a=1, b=2\r\nb.org=X-Key: k\n")
	c, _ := load(t, "")
	testkit.Equal(t, c.CheckOptions().Headers,
		[]check.Header{{Host: "a.org", Name: "Cookie", Value: "a=1, b=2"}, {Host: "b.org", Name: "X-Key", Value: "k"}})

	refusals := []error{refusal("--header", "Authorization: hunter2"), refusal("--header=a.org=Authorization:", "hunter2")}
	testkit.Files{"linkvet.toml": "header = ['a.org=X-Key: hunter2']"}.Write(t)
	for _, err := range append(refusals, refusal()) {
		testkit.Fails(t, err, "header")
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error shows the header: %v", err)
		}
	}
}

func TestLycheeIgnoreWithAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		testkit.InProject(t, testkit.Files{
			".lycheeignore": strings.Join([]string{"# a comment", "a\\.org", "b\\.org", ""}, end),
		})
		c, _ := load(t, "")
		for address, want := range map[string]bool{"https://a.org": false, "https://b.org": false, "https://c.org": true} {
			testkit.Equal(t, c.Selects(new(extract.NewLink(address))), want)
		}
	}
}

func TestSettingsAreReadWithinBounds(t *testing.T) {
	for _, name := range []string{"linkvet.toml", ".lycheeignore"} {
		testkit.InProject(t, testkit.Files{name: strings.Repeat("#", 1<<20+1)})
		testkit.Fails(t, refusal(), "over the limit of 1 MiB")
		testkit.Must(t, os.Remove(name))
		testkit.Symlink(t, os.DevNull, name)
		testkit.Fails(t, refusal(), "outside the git root")
	}
	testkit.Fails(t, refusal("--config", ".lycheeignore"), "symbolic link")
	testkit.InProject(t, testkit.Files{".lycheeignore": strings.Repeat("a{1000}\n", 2000)})
	testkit.Fails(t, refusal(), "too large together")
}

func TestColumns(t *testing.T) {
	testkit.InProject(t, nil)
	for line, want := range map[string][]report.Column{
		"":                                    report.DefaultColumns(),
		"--id-field id":                       append(report.DefaultColumns(), "record", "field"),
		"--id-field id --columns host,status": {"host", "status"},
		"--columns all":                       report.AllColumns(),
		"extract --id-field id":               {"file", "line", "column", "text", "kind", "url", "record", "field"},
		"extract --columns all": {
			"file", "line", "column", "text", "kind", "url", "record", "field", "host", "label", "context", "record_repo",
		},
	} {
		c, _ := load(t, line)
		testkit.Equal(t, c.CSVColumns(false), want)
	}
	testkit.Fails(t, refusal("extract", "--columns=status"), `no column "status"`)
	testkit.Fails(t, refusal("--columns=url", "--group-by=host"), "columns of its own")
}

func TestLinksAreDescribedOnlyIfAnOutputShowsThat(t *testing.T) {
	testkit.InProject(t, nil)
	for line, want := range map[string]bool{
		"": false, "--format csv": false, "--columns url,host": false, "extract --format json": false, "fix": false,
		"--columns context": true, "extract --columns label": true, "--output r.json": true, "--format html": true,
	} {
		c, _ := load(t, line)
		if opts, err := c.ExtractOptions(); err != nil || opts.Describe != want {
			t.Errorf("%q: Describe is %t, and the error %v", line, opts.Describe, err)
		}
	}
}

func TestFailingOnDriftLooksForIt(t *testing.T) {
	testkit.InProject(t, nil)
	c, _ := load(t, "--fail-on broken,changed")
	testkit.Equal(t, c.CheckOptions().Drift, true)
	testkit.Fails(t, refusal("--fail-on=current"), `unknown status "current"`)
}
