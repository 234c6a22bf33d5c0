package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/internal/testkit"
)

// repairs gives each file before and after. The fake web sends /odd to /new_(1)?a=1&b=2.
var repairs = map[string][2]string{
	"a b.md": {
		"\ufeffé [a](https://a.org/old#x)\r\nhttps://a.org/old. \xff https://a.org/dead",
		"\ufeffé [a](https://a.org/new#x)\r\nhttps://a.org/new. \xff https://a.org/dead",
	},
	"odd.md":  {"[a](https://a.org/odd)\n", "[a](https://a.org/new_(1)?a=1&b=2)\n"},
	"a.html":  {`<a href="https://a.org/odd">`, `<a href="https://a.org/new_(1)?a=1&amp;b=2">`},
	"a.jsonl": {`{"a": "https:\/\/a.org\/old"}` + "\n", `{"a": "https:\/\/a.org\/new"}` + "\n"},
	"a.xml":   {`<a href="https://a.org/ask?a=1&amp;b=2"/>`, `<a href="https://a.org/new?a=1&amp;b=2"/>`},
	"a.txt":   {"see www.a.org/old\n", "see www.a.org/new\n"},
	"code.md": {"`https://a.org/old` https://a.org/insecure\n", "`https://a.org/old` https://a.org/insecure\n"},
}

func inProjectToRepair(t *testing.T) {
	t.Helper()
	all := testkit.Files{}
	for name, content := range repairs {
		all[name] = content[0]
	}
	t.Setenv("LINKVET_INCLUDE", "*.xml")
	testkit.InProject(t, all)
}

func assertRepaired(t *testing.T) {
	t.Helper()
	for name, content := range repairs {
		testkit.Equal(t, testkit.ReadFile(t, name), content[1])
	}
	testkit.Equal(t, linkvet(t, exitClean, "fix").stdout, "")
}

func TestFixWrites(t *testing.T) {
	inProjectToRepair(t)
	testkit.Contains(t, linkvet(t, exitClean, "fix --write").stderr, "addresses replaced: 7")
	assertRepaired(t)
}

func TestFixPrintsADiffThatGitApplies(t *testing.T) {
	inProjectToRepair(t)
	testkit.Git(t, "init", "--quiet")
	testkit.Files{"fix.diff": linkvet(t, exitClean, "fix").stdout}.Write(t)
	testkit.Git(t, "apply", "fix.diff")
	assertRepaired(t)
}

func TestFixKeepsModeAndSymbolicLink(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "https://a.org/old"})
	testkit.Symlink(t, "a.md", "link.md")
	testkit.Must(t, os.Chmod("a.md", 0o500)) //nolint:gosec // An odd mode is the point.
	linkvet(t, exitClean, "fix --write link.md")
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), "https://a.org/new")
	target, err := os.Readlink("link.md")
	testkit.Must(t, err)
	info, err := os.Stat(target)
	testkit.Must(t, err)
	testkit.Equal(t, info.Mode(), 0o500)
}

func TestFixLeavesAFileThatChangedMeanwhile(t *testing.T) {
	const edited = "https://a.org/old and a new thought"
	testkit.InProject(t, testkit.Files{"a.md": "https://a.org/old"})
	r := runOn(t.Context(), fakeWeb{func(*http.Request) { testkit.Files{"a.md": edited}.Write(t) }}, "", "fix", "--write")
	testkit.Contains(t, r.stderr, "the file has changed since it was read")
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), edited)
}

func TestFixListsWhatItCannotRewrite(t *testing.T) {
	all := testkit.Files{
		"wide.txt": "\xff\xfe" + strings.Join(strings.Split("https://a.org/old", ""), "\x00") + "\x00",
		"cut.txt":  "https://a.org/old...",
		"run.sh":   "curl https://a.org/odd",
		"grid.rst": "| https://a.org/old?a | x |",
		"log.txt":  "```\nGET https://a.org/old\n```\n",
		"login.md": "https://me:secret@a.org/old",
	}
	testkit.InProject(t, all)
	stderr := linkvet(t, exitClean, "fix --write --include *.sh").stderr
	for name, why := range map[string]string{
		"wide.txt": "the file is UTF-16", "cut.txt": "it may be cut off",
		"run.sh": "cannot be written safely", "login.md": "it holds credentials",
		"grid.rst": "the columns of a table", "log.txt": "it is in code",
	} {
		testkit.Contains(t, stderr, why)
		testkit.Equal(t, testkit.ReadFile(t, name), all[name])
	}
}

func TestFixMendsLocalLinks(t *testing.T) {
	testkit.InRepository(t, testkit.Files{
		"a.md": "[a](Notes.md) [setup.md](setup.md#install)", "notes.md": "notes", "setup.md": "# Install", "docs/x.md": "",
	})
	testkit.Git(t, "mv", "setup.md", "docs")
	testkit.Commit(t, nil)
	testkit.Equal(t, linkvet(t, exitFindings, "--format csv").columns(t, "suggestion"),
		[]string{"notes.md", "docs/setup.md#install"})
	linkvet(t, exitClean, "fix --offline --write")
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), "[a](notes.md) [docs/setup.md](docs/setup.md#install)")
	linkvet(t, exitClean, "--offline")
}

func TestFixPrintsNoSecretAndRunsNoWorkflowCommand(t *testing.T) {
	const far = "https://b.org/?token=hunter2\n\n"
	testkit.InRepository(t, testkit.Files{"a.txt": far + "::error::x\nhttps://a.org/old\n"})
	diff := linkvet(t, exitClean, "fix").stdout
	testkit.Equal(t, strings.HasPrefix(diff, "::stop-commands::") && !strings.Contains(diff, "hunter2"), true)
	testkit.Files{"fix.diff": diff}.Write(t)
	testkit.Git(t, "apply", "fix.diff")
	testkit.Equal(t, testkit.ReadFile(t, "a.txt"), far+"::error::x\nhttps://a.org/new\n")

	testkit.Files{"a.txt": "https://a.org/old https://b.org/?token=hunter2\n"}.Write(t)
	r := linkvet(t, exitClean, "fix")
	testkit.Contains(t, r.stdout, "+https://a.org/new https://b.org/?token=***\n")
	testkit.Contains(t, r.stderr, "only --write can apply it")
}

func TestFixFollowsAFolderUnlessItWasSplit(t *testing.T) {
	testkit.InRepository(t, testkit.Files{
		"a.md":      "[a](old/) [b](./old/deep) [c](split)\n",
		"old/1.txt": "one\n", "old/deep/2.txt": "two\n", "old-not/3.txt": "three\n",
		"split/4.txt": "four\n", "split/5.txt": "five\n",
	})
	testkit.Git(t, "mv", "old", "new")
	testkit.Git(t, "mv", "old-not", "other")
	testkit.Git(t, "mv", "split/4.txt", "new")
	testkit.Git(t, "mv", "split/5.txt", "other")
	testkit.Must(t, os.RemoveAll("split"))
	linkvet(t, exitClean, "fix --offline --write a.md")
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), "[a](new/) [b](./new/deep) [c](split)\n")
}
