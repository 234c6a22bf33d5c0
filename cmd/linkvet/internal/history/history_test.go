package history_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/history"
	"github.com/linkvet/linkvet/extract"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// years returns the year of each of a file's first lines, where now is in 2030 and 1 means no date.
func years(t *testing.T, dates *history.Dates, file string, lines int) (all []int) {
	t.Helper()
	for line := 1; line <= lines; line++ {
		all = append(all, dates.Of(t.Context(), &extract.Link{File: file, Line: line}).Year())
	}
	return all
}

func newDates(warnings *[]string) *history.Dates {
	return history.NewDates(time.Date(2030, 6, 1, 0, 0, 0, 0, time.UTC),
		func(err error) { *warnings = append(*warnings, err.Error()) })
}

func TestEachLineHasTheDateOfItsAuthor(t *testing.T) {
	clitest.InRepository(t, clitest.Files{"docs/é.md": "a\rb\nc\nd\n", ".gitignore": "built.md"},
		"--date=2020-06-01T00:00:00Z")
	clitest.Commit(t, clitest.Files{"docs/é.md": "a\rb\nnew\n  c\nd\n"}, "--date=2022-06-01T00:00:00Z")
	clitest.Files{
		"docs/é.md": "a\rb\nnew\n  c\ntoday\nd\n", "staged.md": "a\n", "untracked.md": "a\n", "built.md": "a\n",
	}.Write(t)
	clitest.Git(t, "add", "staged.md")
	t.Chdir("docs")

	var warnings []string
	dates := newDates(&warnings)
	clitest.Equal(t, years(t, dates, "é.md", 6), []int{2020, 2020, 2022, 2020, 2030, 2020})
	clitest.Equal(t, years(t, dates, "../staged.md", 1), []int{2030})
	clitest.Equal(t, years(t, dates, "../untracked.md", 1), []int{2030})
	clitest.Equal(t, warnings, nil)
	clitest.Equal(t, years(t, dates, "../built.md", 1), []int{1})
	clitest.Contains(t, warnings[0], "git ignores it")
}

func TestNothingIsGuessedWithoutTheHistory(t *testing.T) {
	all := clitest.Files{"a.md": "a\n", "b.md": "b\n"}
	assertUndated := func(why string) {
		t.Helper()
		var warnings []string
		dates := newDates(&warnings)
		clitest.Equal(t, append(years(t, dates, "a.md", 1), years(t, dates, "b.md", 1)...), []int{1, 1})
		clitest.Equal(t, len(warnings), 1)
		clitest.Contains(t, warnings[0], why)
	}
	clitest.InProject(t, all)
	assertUndated("not a file in a git repository")

	clitest.InRepository(t, all)
	clitest.Commit(t, clitest.Files{"c.md": ""})
	origin, err := os.Getwd()
	clitest.Must(t, err)
	t.Chdir(t.TempDir())
	clitest.Git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
	assertUndated("shallow")
}
