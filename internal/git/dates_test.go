package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/testkit"
)

// years returns the year of each of a file's first lines, where now is in 2030.
func years(t *testing.T, file string, lines int) (all []int) {
	t.Helper()
	dates := git.NewDates(time.Date(2030, 6, 1, 0, 0, 0, 0, time.UTC))
	for line := 1; line <= lines; line++ {
		date, err := dates.Of(t.Context(), file, line)
		testkit.Must(t, err)
		all = append(all, date.Year())
	}
	return all
}

func assertUndated(t *testing.T, file, why string) {
	t.Helper()
	date, err := git.NewDates(time.Now()).Of(t.Context(), file, 1)
	testkit.Equal(t, date, time.Time{})
	testkit.Fails(t, err, why)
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

	testkit.Equal(t, years(t, "é.md", 5), []int{2020, 2022, 2020, 2030, 2020})
	testkit.Equal(t, years(t, "../staged.md", 1), []int{2030})
	testkit.Equal(t, years(t, "../untracked.md", 1), []int{2030})
	assertUndated(t, "../built.md", "git ignores it")
}

func TestACitationKeepsItsDateWhenItsLineIsEdited(t *testing.T) {
	const master, main = "https://github.com/o/r/blob/master/a.go#L", "https://github.com/o/renamed/blob/main/a.go#L"
	const filler = "\nEnough other text for git to see that the file was renamed."
	post := func(links ...string) string { return strings.Join(links, " ") + strings.Repeat(filler, 10) }
	testkit.InRepository(t, testkit.Files{"[draft].md": post("Old", master+"1", master+"22", master+"3")},
		"--date=2020-06-01T00:00:00Z")
	testkit.Git(t, "mv", "[draft].md", "[post].md")
	testkit.Commit(t, testkit.Files{"[post].md": post("New", master+"1", master+"2", master+"4")}, "--date=2022-06-01T00:00:00Z")
	links := []string{main + "1", main + "2", main + "3", "https://example.com/"}
	testkit.Files{"[post].md": post(links...)}.Write(t)

	dates := git.NewDates(time.Date(2030, 6, 1, 0, 0, 0, 0, time.UTC))
	var got []int
	for _, link := range links {
		date, err := dates.OfLink(t.Context(), "[post].md", 1, link)
		testkit.Must(t, err)
		got = append(got, date.Year())
	}
	testkit.Equal(t, got, []int{2020, 2022, 2030, 2030})
}

func TestNothingIsGuessedWithoutTheHistory(t *testing.T) {
	all := testkit.Files{"a.md": "a\n", "b.md": "b\n"}
	testkit.InProject(t, all)
	assertUndated(t, "a.md", "not a file in a git repository")

	testkit.InRepository(t, all)
	testkit.Commit(t, testkit.Files{"c.md": ""})
	origin, err := os.Getwd()
	testkit.Must(t, err)
	t.Chdir(t.TempDir())
	testkit.Git(t, "clone", "--quiet", "--depth", "1", "file://"+filepath.ToSlash(origin), ".")
	assertUndated(t, "a.md", "shallow")
}
