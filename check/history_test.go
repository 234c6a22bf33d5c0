package check_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/internal/git/gittest"
)

// applyChange runs a line such as "mv old new" or "rm name". A "+" in a name stands for a space.
func applyChange(t *testing.T, change string) {
	t.Helper()
	args := strings.Fields(change)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "+", " ")
	}
	if args[0] == "rm" {
		gittest.Run(t, "rm", "-r", args[1])
		return
	}
	if err := os.MkdirAll(filepath.Dir(args[2]), 0o750); err != nil {
		t.Fatal(err)
	}
	gittest.Run(t, args...)
}

// Each archive has a file of changes. A link's label is its reason after them, or else its status, and any suggestion.
func TestHistoryProvesALinkBroken(t *testing.T) {
	archives, _ := filepath.Glob("testdata/history/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			files := treetest.Read(t, archive)
			t.Chdir(treetest.Write(t, files))
			gittest.Commit(t)
			for change := range strings.Lines(files["changes.sh"]) {
				applyChange(t, change)
			}
			for _, when := range []string{"in the working tree", "in a commit"} {
				for _, f := range checkTree(t, check.Options{}, ".") {
					if got := strings.TrimSpace(cmp.Or(string(f.Reason), string(f.Status)) + " " + f.Suggestion); got != f.Label {
						t.Errorf("%s, %s in %s is %s (%s), want %s", when, f.Text, f.File, got, f.Detail, f.Label)
					}
				}
				gittest.Commit(t)
			}
		})
	}
}

func TestAnIgnoreRuleExcusesOnlyAFileThatWasGenerated(t *testing.T) {
	for _, c := range []struct{ steps, rule, content, want string }{
		{"add, rm ignore", "a.png", "", "needs-build"},
		{"add, ignore, rm", "*.png", "", "needs-build"},
		{"add, rm, ignore", "a.png", "<!-- Do not edit -->", "needs-build"},
		{"add, rm, ignore", "img/", "", "not-in-source"},
		{"add, rm, ignore", "a.png", "", "missing-path"},
		{"ignore add, rm", "*.png", "", "missing-path"},
		{"ignore, add, rm", "*.png", "", "missing-path"},
		{"ignore", "*.png", "", "needs-build"},
	} {
		for config, target := range map[string]string{"unrelated": "img/a.png", "mkdocs.yml": "img/a.png", "docs/CNAME": "/img/a.png"} {
			t.Run(c.steps+" "+c.rule+" "+config, func(t *testing.T) {
				t.Chdir(treetest.Write(t, treetest.Files{config: "", "docs/a.md": "---\ntitle: A\n---\n![" + c.want + "](" + target + ")"}))
				for commit := range strings.SplitSeq(c.steps, ",") {
					for step := range strings.FieldsSeq(commit) {
						switch step {
						case "add":
							writeFile(t, "docs/img/a.png", c.content)
							gittest.Run(t, "init")
							gittest.Run(t, "add", "--force", "docs")
						case "ignore":
							writeFile(t, "docs/.gitignore", c.rule)
						default:
							applyChange(t, "rm docs/img/a.png")
						}
					}
					if strings.HasSuffix(c.steps, commit) {
						expectLabels(t, checkTree(t, check.Options{}, ".")) // The last step is not committed yet.
					}
					gittest.Commit(t)
				}
				expectLabels(t, checkTree(t, check.Options{}, "."))
			})
		}
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestTheDetailNamesTheCommit(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{
		"a.md": "[b](b.md) [c](c.md)", "b.md": "b", "c.md": "c", "d.md": "[a](a.md)",
	}))
	gittest.Commit(t)
	applyChange(t, "mv b.md e.md")
	applyChange(t, "mv d.md docs/d.md")
	commit := gittest.Commit(t)[:10]
	applyChange(t, "rm c.md")
	var details []string
	for _, f := range checkTree(t, check.Options{}, ".") {
		details = append(details, f.Detail)
	}
	checktest.AssertEqual(t, details, []string{
		"b.md was renamed in commit " + commit + ", and is now e.md",
		"c.md was deleted in the working tree",
		"the link led to a.md until this file was moved in commit " + commit,
	})
}

// gitCalls checks the working folder, and returns the arguments of each call of git.
func gitCalls(t *testing.T) string {
	t.Helper()
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	checkTree(t, check.Options{}, ".")
	t.Setenv("GIT_TRACE", "")
	calls, _ := os.ReadFile(trace) // There is no file if git was not called.
	return string(calls)
}

func TestGitIsAskedOnlyOfFailuresAndNoMoreForMany(t *testing.T) {
	files := treetest.Files{"hugo.toml": ""}
	names := strings.Fields("a b c d e f")
	for _, name := range names {
		files["content/"+name+".md"] = name
		files["content/_index.md"] += "[x](/" + name + "/) "
	}
	t.Chdir(treetest.Write(t, files))
	gittest.Commit(t)
	if calls := gitCalls(t); strings.Contains(calls, "diff") {
		t.Errorf("with no failure, git was called:\n%s", calls)
	}
	var counts []int
	for _, name := range names {
		applyChange(t, "mv content/"+name+".md content/new-"+name+".md")
		gittest.Commit(t)
		counts = append(counts, strings.Count(gitCalls(t), "built-in"))
	}
	if counts[0] == 0 || counts[len(counts)-1] != counts[0] {
		t.Errorf("for more and more renames, git was called %v times", counts)
	}
}

func TestTheRemoteNamesTheRepositoryThatALinkClimbsInto(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{"README.md": "[a](../../issues/1)"}))
	gittest.Commit(t)
	for remote, want := range map[string]string{
		"git@github.com:acme/kiln.git": notAsked, "https://git.kiln.org/acme/kiln": "skipped outside-root",
	} {
		gittest.Run(t, "config", "remote.origin.url", remote)
		checktest.AssertEqual(t, checktest.VerdictOf(checkTree(t, check.Options{}, ".")[0]), want)
	}
}
