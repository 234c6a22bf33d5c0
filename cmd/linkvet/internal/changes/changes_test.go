package changes_test

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/changes"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// touched returns which of a file's first eight lines have changed since ref.
func touched(t *testing.T, ref, file string) (lines []int) {
	t.Helper()
	set, err := changes.Since(t.Context(), ref)
	clitest.Must(t, err)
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
		"CR":               {"a\rb\r", "a\r1\rb", []int{1, 2, 3}},
		"a stray CR above": {"a\rb\rc\nd\n", "a\rb\rc\n1\nd\n", []int{4}},
		"lines like git's": {"a\n", "a\n++ b\n@@ -1 +7 @@\n", []int{2, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			clitest.InRepository(t, clitest.Files{"é b.md": c.before})
			clitest.Files{"é b.md": c.after}.Write(t)
			clitest.Equal(t, touched(t, "HEAD", "é b.md"), c.want)
		})
	}
}

func TestCompressedFileChangesAsAWhole(t *testing.T) {
	packed := func(text string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, err := w.Write([]byte(text))
		clitest.Must(t, err)
		clitest.Must(t, w.Close())
		return out.String()
	}
	clitest.InRepository(t, clitest.Files{"a.gz": packed("a\n"), "b.gz": packed("b\n")})
	clitest.Files{"a.gz": packed("a\nb\nc\n")}.Write(t)
	clitest.Equal(t, touched(t, "HEAD", "a.gz"), everyLine)
	clitest.Equal(t, touched(t, "HEAD", "b.gz"), nil)
}

func TestBumpedSubmoduleIsSeenWhateverTheSettings(t *testing.T) {
	clitest.InProject(t, clitest.Files{"sub/a.md": "a\n", ".gitmodules": "[submodule \"sub\"]\npath = sub\nurl = ./sub\n"})
	clitest.Git(t, "-C", "sub", "init", "--quiet")
	clitest.Git(t, "-C", "sub", "add", ".")
	clitest.Git(t, "-C", "sub", "commit", "--quiet", "--message", "start")
	clitest.Git(t, "init", "--quiet")
	clitest.Commit(t, nil)
	clitest.Equal(t, touched(t, "HEAD", "sub/a.md"), nil)

	clitest.Files{"sub/a.md": "a\nb\n"}.Write(t)
	clitest.Equal(t, touched(t, "HEAD", "sub/a.md"), []int{2})
	clitest.Git(t, "-C", "sub", "commit", "--quiet", "--all", "--message", "more")
	clitest.Commit(t, nil)
	for _, setting := range [][]string{
		{"diff.submodule", "log"}, {"diff.submodule", "diff"}, {"diff.ignoreSubmodules", "all"},
		{"--file", ".gitmodules", "submodule.sub.ignore", "all"}, {"submodule.sub.ignore", "all"},
	} {
		clitest.Git(t, append([]string{"config"}, setting...)...)
		clitest.Equal(t, touched(t, "HEAD~1", "sub/a.md"), everyLine)
	}
}
