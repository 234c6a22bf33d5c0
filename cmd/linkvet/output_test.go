package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

func TestConfigReplacesOnlyWhatLinkvetWroteInThatRole(t *testing.T) {
	all := testkit.Files{
		"a.md": "[a](a.md)", "package.json": `{"name": "x"}`, "Makefile": "all:\n", "empty.txt": "", "urls.csv": "url\n",
	}
	testkit.InProject(t, all)
	linkvet(t, exitClean, "--output report.json")
	all["report.json"] = testkit.ReadFile(t, "report.json")
	for setting, want := range map[string]exitStatus{
		"output = ['package.json']":                         exitUntrusted,
		"output = ['empty.txt']":                            exitUntrusted,
		"output = ['urls.csv']\ncolumns = ['url']":          exitUntrusted,
		"baseline = 'empty.txt'\nupdate-baseline = true":    exitUntrusted,
		"baseline = 'package.json'\nupdate-baseline = true": exitUntrusted,
		"cache = 'Makefile'":                                exitClean,
		"cache = 'report.json'":                             exitClean,
	} {
		testkit.Files{"linkvet.toml": setting}.Write(t)
		testkit.Contains(t, linkvet(t, want, "a.md").stderr, "a config file cannot replace it")
		for name, content := range all {
			testkit.Equal(t, testkit.ReadFile(t, name), content)
		}
	}
}

func TestConfigReplacesItsOwnFilesOnTheNextRun(t *testing.T) {
	testkit.InProject(t, testkit.Files{"linkvet.toml": `
		output = ["r.txt", "r.csv", "r.json", "r.md", "r.html", "r.sarif", "r.xml"]
		cache = "cache"
		baseline = "known.json"
		update-baseline = true`})
	for _, text := range []string{"no links", mixed, "see #1", "https://a.org/"} {
		testkit.Files{"a.txt": text}.Write(t)
		for _, flags := range []string{"", "--group-by host", "--group-by target", "--columns all", "--verbose"} {
			if stderr := linkvet(t, exitClean, flags).stderr; strings.Contains(stderr, "warning") {
				t.Errorf("%q with %q: %s", text, flags, stderr)
			}
		}
	}
}

func TestConfigCanNameAnEmptyFileToBecomeTheBaseline(t *testing.T) {
	for _, c := range []struct{ name, setting, flags string }{
		{"known.json", "update-baseline = true", ""},
		{".linkvet-known", "update-baseline = true", ""},
		{"known", "", "--update-baseline"},
	} {
		testkit.InProject(t, testkit.Files{
			"a.md": "[a](gone.md)", c.name: "", "linkvet.toml": "baseline = '" + c.name + "'\n" + c.setting,
		})
		linkvet(t, exitClean, c.flags)
		testkit.Contains(t, testkit.ReadFile(t, c.name), "gone.md")
	}
}

func TestSymbolicLinkCannotAimAFlagAtAnotherFile(t *testing.T) {
	testkit.InProject(t, testkit.Files{
		"outside/x": "", "repo/.git/config": "precious", "repo/Makefile": "precious", "repo/a.md": "https://a.org/",
	})
	t.Chdir("repo")
	for name, target := range map[string]string{"a.csv": "Makefile", "b.csv": ".git/config", "away": "../outside"} {
		testkit.Symlink(t, target, name)
	}
	for flags, want := range map[string]exitStatus{
		"--output a.csv": exitUntrusted, "--output b.csv": exitUntrusted,
		"--baseline away/x": exitUntrusted, "--repo-map away/x": exitUntrusted,
		"--cache away/cache": exitClean, "--cache a.csv": exitClean,
	} {
		testkit.Contains(t, linkvet(t, want, flags+" a.md").stderr, "symbolic link")
	}
	testkit.Equal(t, testkit.ReadFile(t, "Makefile")+testkit.ReadFile(t, ".git/config"), "preciousprecious")
	t.Chdir("../outside")
	testkit.Equal(t, testkit.Listing(t), []string{"x"})
}

func TestReportWithFewColumnsIsNotAnInputOfTheNextRun(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "https://a.org/"})
	for range 2 {
		linkvet(t, exitClean, "--columns url,title --output r.csv")
		testkit.Equal(t, testkit.ReadFile(t, "r.csv"), "url,title\nhttps://a.org/,\n")
	}
}

func TestNoFileOfTheUsersIsTakenOverOrCostsARequest(t *testing.T) {
	all := testkit.Files{
		"d.csv": "title,body\nhi,https://a.org/\n", "notes.md": "No links yet.", "README.md": "https://a.org/",
	}
	testkit.InProject(t, all)
	testkit.Must(t, os.Link("notes.md", "../twin.md"))
	silent := fakeWeb{func(r *http.Request) { t.Errorf("%s was asked for", r.URL) }}
	for _, line := range []string{
		"--text-field title --output d.csv d.csv", "--output notes.md",
		"--output ../twin.md", "--cache README.md", "--output notes.md/r.csv",
		"--baseline README.md --update-baseline", "--baseline none/b.json --update-baseline",
		"--baseline x.json --cache x.json --update-baseline",
	} {
		testkit.Equal(t, runOn(t.Context(), silent, "", strings.Fields(line)...).status, exitUntrusted)
		for name, content := range all {
			testkit.Equal(t, testkit.ReadFile(t, name), content)
		}
	}
}

func TestSecretBesideALinkReachesNoReport(t *testing.T) {
	testkit.InProject(t, testkit.Files{
		"a.md": "password = hunter2 " + strings.Repeat("and so ", 9) + "[token=hunter2](https://a.org/)",
	})
	for _, format := range []string{"json", "html", "csv --columns all"} {
		testkit.Equal(t, strings.Contains(linkvet(t, exitClean, "--format "+format).stdout, "hunter2"), false)
	}
}
