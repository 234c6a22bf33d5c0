package git_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/testkit"
)

// years returns the year of each of a file's first lines, where now is in 2030 and 1 means no date.
func years(t *testing.T, dates *git.Dates, file string, lines int) (all []int) {
	t.Helper()
	for line := 1; line <= lines; line++ {
		all = append(all, dates.Of(t.Context(), file, line).Year())
	}
	return all
}

func newDates(warnings *[]string) *git.Dates {
	return git.NewDates(time.Date(2030, 6, 1, 0, 0, 0, 0, time.UTC),
		func(err error) { *warnings = append(*warnings, err.Error()) })
}

func TestEachLineHasTheDateOfItsAuthor(t *testing.T) {
	testkit.InRepository(t, testkit.Files{"docs/é.md": "a\rb\nc\nd\n", ".gitignore": "built.md"},
		"--date=2020-06-01T00:00:00Z")
	testkit.Commit(t, testkit.Files{"docs/é.md": "a\rb\nnew\n  c\nd\n"}, "--date=2022-06-01T00:00:00Z")
	testkit.Files{
		"docs/é.md": "a\rb\nnew\n  c\ntoday\nd\n", "staged.md": "a\n", "untracked.md": "a\n", "built.md": "a\n",
	}.Write(t)
	testkit.Git(t, "add", "staged.md")
	t.Chdir("docs")

	var warnings []string
	dates := newDates(&warnings)
	testkit.Equal(t, years(t, dates, "é.md", 5), []int{2020, 2022, 2020, 2030, 2020})
	testkit.Equal(t, years(t, dates, "../staged.md", 1), []int{2030})
	testkit.Equal(t, years(t, dates, "../untracked.md", 1), []int{2030})
	testkit.Equal(t, warnings, nil)
	testkit.Equal(t, years(t, dates, "../built.md", 1), []int{1})
	testkit.Contains(t, warnings[0], "git ignores it")
}

func TestNothingIsGuessedWithoutTheHistory(t *testing.T) {
	all := testkit.Files{"a.md": "a\n", "b.md": "b\n"}
	assertUndated := func(why string) {
		t.Helper()
		var warnings []string
		dates := newDates(&warnings)
		testkit.Equal(t, append(years(t, dates, "a.md", 1), years(t, dates, "b.md", 1)...), []int{1, 1})
		testkit.Equal(t, len(warnings), 1)
		testkit.Contains(t, warnings[0], why)
	}
	testkit.InProject(t, all)
	assertUndated("not a file in a git repository")

	testkit.InRepository(t, all)
	testkit.Commit(t, testkit.Files{"c.md": ""})
	origin, err := os.Getwd()
	testkit.Must(t, err)
	t.Chdir(t.TempDir())
	testkit.Git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
	assertUndated("shallow")
}
