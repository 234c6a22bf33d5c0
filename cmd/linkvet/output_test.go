package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestConfigReplacesOnlyWhatLinkvetWroteInThatRole(t *testing.T) {
	all := clitest.Files{
		"a.md": "[a](a.md)", "package.json": `{"name": "x"}`, "Makefile": "all:\n", "empty.txt": "", "urls.csv": "url\n",
	}
	clitest.InProject(t, all)
	linkvet(t, exitClean, "--output report.json")
	all["report.json"] = clitest.ReadFile(t, "report.json")
	for setting, want := range map[string]exitStatus{
		"output = ['package.json']":                         exitUntrusted,
		"output = ['empty.txt']":                            exitUntrusted,
		"output = ['urls.csv']\ncolumns = ['url']":          exitUntrusted,
		"baseline = 'empty.txt'\nupdate-baseline = true":    exitUntrusted,
		"baseline = 'package.json'\nupdate-baseline = true": exitUntrusted,
		"cache = 'Makefile'":                                exitClean,
		"cache = 'report.json'":                             exitClean,
	} {
		clitest.Files{"linkvet.toml": setting}.Write(t)
		clitest.Contains(t, linkvet(t, want, "a.md").stderr, "a config file cannot replace it")
		for name, content := range all {
			clitest.Equal(t, clitest.ReadFile(t, name), content)
		}
	}
}

func TestConfigReplacesItsOwnFilesOnTheNextRun(t *testing.T) {
	clitest.InProject(t, clitest.Files{"linkvet.toml": `
		output = ["r.txt", "r.csv", "r.json", "r.md", "r.html", "r.sarif", "r.xml"]
		cache = "cache"
		baseline = "known.json"
		update-baseline = true`})
	for _, text := range []string{"no links", mixed, "see #1", "https://a.org/"} {
		clitest.Files{"a.txt": text}.Write(t)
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
		clitest.InProject(t, clitest.Files{
			"a.md": "[a](gone.md)", c.name: "", "linkvet.toml": "baseline = '" + c.name + "'\n" + c.setting,
		})
		linkvet(t, exitClean, c.flags)
		clitest.Contains(t, clitest.ReadFile(t, c.name), "gone.md")
	}
}

func TestSymbolicLinkCannotAimAFlagAtAnotherFile(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"outside/x": "", "repo/.git/config": "precious", "repo/Makefile": "precious", "repo/a.md": "https://a.org/",
	})
	t.Chdir("repo")
	for name, target := range map[string]string{"a.csv": "Makefile", "b.csv": ".git/config", "away": "../outside"} {
		clitest.Symlink(t, target, name)
	}
	for flags, want := range map[string]exitStatus{
		"--output a.csv": exitUntrusted, "--output b.csv": exitUntrusted,
		"--baseline away/x": exitUntrusted, "--repo-map away/x": exitUntrusted,
		"--cache away/cache": exitClean, "--cache a.csv": exitClean,
	} {
		clitest.Contains(t, linkvet(t, want, flags+" a.md").stderr, "symbolic link")
	}
	clitest.Equal(t, clitest.ReadFile(t, "Makefile")+clitest.ReadFile(t, ".git/config"), "preciousprecious")
	t.Chdir("../outside")
	clitest.Equal(t, clitest.Listing(t), []string{"x"})
}

func TestReportWithFewColumnsIsNotAnInputOfTheNextRun(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/"})
	for range 2 {
		linkvet(t, exitClean, "--columns url,title --output r.csv")
		clitest.Equal(t, clitest.ReadFile(t, "r.csv"), "url,title\nhttps://a.org/,\n")
	}
}

func TestRunThatReadNothingLeavesTheLastReport(t *testing.T) {
	clitest.InProject(t, clitest.Files{"r.csv": "earlier"})
	for _, command := range []string{"check", "extract"} {
		linkvet(t, exitUntrusted, command+" --output r.csv none.md")
		clitest.Equal(t, clitest.ReadFile(t, "r.csv"), "earlier")
	}
	clitest.Must(t, os.Remove("r.csv"))
	clitest.Equal(t, clitest.Listing(t), nil)
}

func TestEveryFormatCountsTheFilesThatAreNotRead(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/", "package.json": "{}", "dump.zip": "PK"})
	const line = "2 files passed over: data in another format (1 .zip), settings and manifests (1 .json)"
	for _, command := range []string{
		"--output r.json", "--output r.json", "merge r.json", "--format markdown", "--format csv", "--format sarif", "extract",
	} {
		r := linkvet(t, exitClean, command)
		clitest.Equal(t, strings.Count(r.stdout+r.stderr, line), 1)
	}
}

func TestExtractSelectsLinksByFlagsAlone(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"a.md": mixed, "linkvet.toml": "exclude = ['none']\nkind = ['gist']", ".lycheeignore": "dead",
	})
	for flags, want := range map[string]string{
		"--kind local": "none.md\n", "--kind web --exclude a.org": "https://b.org/old\n",
		"--only dead --only none": "https://a.org/dead\nnone.md\n",
	} {
		clitest.Equal(t, linkvet(t, exitClean, "extract --columns url "+flags).stdout, "url\n"+want)
	}
}

func TestMergeShapesTheCSV(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.md": "See [this](https://a.org/dead) now."})
	linkvet(t, exitFindings, "--output r.json")
	for _, flags := range []string{"--columns label,context,host", "--group-by host"} {
		clitest.Equal(t, linkvet(t, exitFindings, "merge r.json "+flags).stdout, linkvet(t, exitFindings, flags).stdout)
	}
	clitest.Contains(t, linkvet(t, exitFindings, "merge r.json --columns context").stdout, "now.")
}

func TestNoFileOfTheUsersIsTakenOverOrCostsARequest(t *testing.T) {
	all := clitest.Files{
		"d.csv": "title,body\nhi,https://a.org/\n", "notes.md": "No links yet.", "README.md": "https://a.org/",
	}
	clitest.InProject(t, all)
	clitest.Must(t, os.Link("notes.md", "../twin.md"))
	silent := fakeWeb{func(r *http.Request) { t.Errorf("%s was asked for", r.URL) }}
	for _, line := range []string{
		"--text-field title --output d.csv d.csv", "--output notes.md",
		"--output ../twin.md", "--cache README.md", "--output none/r.csv",
		"--baseline README.md --update-baseline", "--baseline none/b.json --update-baseline",
		"--baseline x.json --cache x.json --update-baseline",
	} {
		clitest.Equal(t, runOn(t.Context(), silent, "", strings.Fields(line)...).status, exitUntrusted)
		for name, content := range all {
			clitest.Equal(t, clitest.ReadFile(t, name), content)
		}
	}
}

func TestSecretBesideALinkReachesNoReport(t *testing.T) {
	clitest.InProject(t, clitest.Files{
		"a.md": "password = hunter2 " + strings.Repeat("and so ", 9) + "[token=hunter2](https://a.org/)",
	})
	for _, format := range []string{"json", "html", "csv --columns all"} {
		clitest.Equal(t, strings.Contains(linkvet(t, exitClean, "--format "+format).stdout, "hunter2"), false)
	}
}

func TestOutputSparesADumpThatWasPassedOver(t *testing.T) {
	dumps := clitest.Files{"dump.json": `[{"text": "https://a.org/"}]`, "dump.xml": "<posts/>"}
	clitest.InProject(t, clitest.Files{"a.md": "https://a.org/"})
	dumps.Write(t)
	for name, content := range dumps {
		linkvet(t, exitUntrusted, "--output "+name)
		clitest.Equal(t, clitest.ReadFile(t, name), content)
	}
	for range 2 {
		clitest.Contains(t, linkvet(t, exitClean, "--output r.xml").stdout, "1 file passed over")
	}
}

func TestMistypedFieldLeavesTheLastReport(t *testing.T) {
	clitest.InProject(t, clitest.Files{"a.csv": "body\nhttps://a.org/\n", "r.csv": "earlier"})
	clitest.Contains(t, linkvet(t, exitUntrusted, "--text-field boody --output r.csv a.csv").stderr, `"body"`)
	clitest.Equal(t, clitest.ReadFile(t, "r.csv"), "earlier")
}
