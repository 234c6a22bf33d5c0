package main

import (
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestConfigIsRelativeToItsOwnFolder(t *testing.T) {
	testkit.InProject(t, testkit.Files{
		"linkvet.toml":     "not even TOML",
		"repo/.git/HEAD":   "",
		"repo/docs/a.txt":  "#1 https://a.org/wall https://a.org/dead/1 https://a.org/dead/2",
		"repo/docs/old.md": mixed,
		"repo/linkvet.toml": "\ufeff" + strings.ReplaceAll(`
			exclude-path = ["docs/old.md"]
			exclude = ['/1$']
			repo = ["docs/*.txt=o/r"]
			output = ["r.csv"]
			[hosts."A.org"]
			accept = [403]
			interval = "1ms"`, "\n", "\r\n"),
		"repo/.lycheeignore": "# a comment\r\n\r\ndead/2\r\n",
	})
	t.Chdir("repo/docs")
	r := linkvet(t, exitClean, "--format csv")
	testkit.Equal(t, r.columns(t, "url", "status"), []string{
		"https://github.com/o/r/issues/1 skipped", "https://a.org/wall ok",
		"https://a.org/dead/1 skipped", "https://a.org/dead/2 skipped",
	})
	testkit.Equal(t, testkit.ReadFile(t, "../r.csv"), r.stdout)
}

func TestBadConfigIsRefusedWithItsLine(t *testing.T) {
	testkit.InProject(t, testkit.Files{"repo/.git/HEAD": "", "repo/a.md": mixed})
	t.Chdir("repo")
	testkit.Symlink(t, "..", "up")
	for setting, message := range map[string]string{
		"ofline = true":                 `linkvet.toml:2: unknown key "ofline"`,
		"hosts.x.accepts = [403]":       `linkvet.toml:2: unknown key "hosts.x.accepts"`,
		"retries = 'two'":               "linkvet.toml:2: retries: it takes a whole number",
		"offline = 'yes'":               "linkvet.toml:2: offline: it takes true or false",
		"cache = true":                  "linkvet.toml:2: cache: it takes a text in quotes",
		"[hosts.crates.io]":             `such as [hosts."go.dev"]`,
		"fail-on = 'broken'":            "linkvet.toml:2: fail-on: it takes a list",
		"exclude = [{}]":                "takes a list of strings",
		"[[fail-on]]":                   "takes a list of strings",
		"shard = {Index=5, Count=2}":    "shard takes a string",
		"hosts.x.accept = [4030]":       "only HTTP statuses",
		"[hosts.'https://a.org']":       "must be a name alone",
		"retries = ":                    "linkvet.toml:2: ",
		"timeout = 'soon'":              `linkvet.toml:2: timeout: "soon" is not a duration`,
		"timeout = 15":                  `"15" is not a duration`,
		"format = 'pdf'":                `linkvet.toml:2: format: unknown format "pdf"`,
		"fail-on = ['dead']":            `linkvet.toml:2: fail-on: unknown status "dead"`,
		"input-format = 'pdf'":          `linkvet.toml:2: input-format: unknown input format "pdf"`,
		"exclude = ['(']":               "linkvet.toml:2: exclude: error parsing regexp",
		"allow-private = true":          "linkvet.toml:2: a config file cannot set allow-private",
		"Allow-Private = true":          "linkvet.toml:2: ",
		"AllowPrivate = true":           "linkvet.toml:2: ",
		"cache = '../cache'":            "outside the git root",
		"remap = ['https://a.org/=up']": "outside the git root",
		"repo-map = '../map.csv'":       "outside the git root",
		"user-agent = 'x'":              "a config file cannot set user-agent",
		"root = '/'":                    "outside the git root",
		"output = ['up/r.csv']":         "outside the git root",
		"baseline = '.git/HEAD'":        "inside .git",
		"since = '--output=written'":    "--since: ",
	} {
		testkit.Files{"linkvet.toml": "# a comment\n" + setting}.Write(t)
		r := runOn(t.Context(), fakeWeb{}, "")
		if r.status != exitUntrusted || !strings.Contains(r.stderr, message) {
			t.Errorf("%s: exit status %d and %q, want %q", setting, r.status, r.stderr, message)
		}
	}
}

func TestTypedFlagWorksOrFails(t *testing.T) {
	testkit.InProject(t, testkit.Files{
		"a.jsonl": `{"a": "o/a", "b": "o/b", "text": "#1"}` + "\n" + `{"b": "o/b", "text": "#2"}`,
	})
	for _, line := range []string{
		"merge --kind gist r.json", "extract --group-by host", "fix --drift",
		"--repo-map a --repo-map b", "--format json --columns url", "--keep-field a --group-by record",
		"--max-pages 5", "--cache-ttl 1h", "--input-format markdown", "--offline --fail-on changed",
	} {
		testkit.Contains(t, linkvet(t, exitUntrusted, line).stderr, "--")
	}
	want := "url\nhttps://github.com/o/a/issues/1\nhttps://github.com/o/b/issues/2\n"
	testkit.Equal(t, linkvet(t, exitClean, "extract --columns url --repo-field a --repo-field b").stdout, want)

	t.Setenv("LINKVET_GROUP_BY", "host")
	testkit.Files{"linkvet.toml": "drift = true\nid-field = 'b'\nrepo-field = ['a', 'b']"}.Write(t)
	testkit.Contains(t, runOn(t.Context(), fakeWeb{}, "", "extract", "--kind", "gist, issue-ref").stdout, "o/b/issues/2")
}
