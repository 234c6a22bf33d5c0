package git_test

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// touched returns which of a file's first eight lines have changed since ref.
func touched(t *testing.T, ref, file string) (lines []int) {
	t.Helper()
	set, err := git.ChangesSince(t.Context(), ref)
	testkit.Must(t, err)
	for line := 1; line <= 8; line++ {
		if set.Touches(t.Context(), file, line, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

var everyLine = []int{1, 2, 3, 4, 5, 6, 7, 8}

func TestEveryLineOfAHunkIsTouchedAndNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []int
	}{
		"two hunks":        {"a\nb\nc\nd\n", "a\n1\n2\n3\nb\nc\n4\nd\n", []int{2, 3, 4, 7}},
		"no last line end": {"a\nb", "a\n1\n2", []int{2, 3}},
		"only a deletion":  {"a\nb\nc\n", "a\nc\n", nil},
		"CRLF":             {"a\r\nb\r\n", "a\r\n1\r\n2\r\nb\r\n", []int{2, 3}},
		"CR":               {"a\rb\r", "a\r1\rb", everyLine},
		"a stray CR above": {"a\rb\rc\nd\n", "a\rb\rc\n1\nd\n", []int{2}},
		"lines like git's": {"a\n", "a\n++ b\n@@ -1 +7 @@\n", []int{2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.InRepository(t, testkit.Files{"é b.md": c.before})
			testkit.Files{"é b.md": c.after}.Write(t)
			testkit.Equal(t, touched(t, "HEAD", "é b.md"), c.want)
		})
	}
}

func TestCompressedFileChangesAsAWhole(t *testing.T) {
	packed := func(text string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, err := w.Write([]byte(text))
		testkit.Must(t, err)
		testkit.Must(t, w.Close())
		return out.String()
	}
	testkit.InRepository(t, testkit.Files{"a.gz": packed("a\n"), "b.gz": packed("b\n")})
	testkit.Files{"a.gz": packed("a\nb\nc\n")}.Write(t)
	testkit.Equal(t, touched(t, "HEAD", "a.gz"), everyLine)
	testkit.Equal(t, touched(t, "HEAD", "b.gz"), nil)
}

func TestBumpedSubmoduleIsSeenWhateverTheSettings(t *testing.T) {
	testkit.InProject(t, testkit.Files{"sub/a.md": "a\n", ".gitmodules": "[submodule \"sub\"]\npath = sub\nurl = ./sub\n"})
	testkit.Git(t, "-C", "sub", "init", "--quiet")
	testkit.Git(t, "-C", "sub", "add", ".")
	testkit.Git(t, "-C", "sub", "commit", "--quiet", "--message", "start")
	testkit.Git(t, "init", "--quiet")
	testkit.Commit(t, nil)
	testkit.Equal(t, touched(t, "HEAD", "sub/a.md"), nil)

	testkit.Files{"sub/a.md": "a\nb\n"}.Write(t)
	testkit.Equal(t, touched(t, "HEAD", "sub/a.md"), []int{2})
	testkit.Git(t, "-C", "sub", "commit", "--quiet", "--all", "--message", "more")
	testkit.Commit(t, nil)
	for _, setting := range [][]string{
		{"diff.submodule", "log"}, {"diff.submodule", "diff"}, {"diff.ignoreSubmodules", "all"},
		{"--file", ".gitmodules", "submodule.sub.ignore", "all"}, {"submodule.sub.ignore", "all"},
	} {
		testkit.Git(t, append([]string{"config"}, setting...)...)
		testkit.Equal(t, touched(t, "HEAD~1", "sub/a.md"), everyLine)
	}
}
