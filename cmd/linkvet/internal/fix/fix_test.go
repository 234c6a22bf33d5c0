package fix_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/fix"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/testkit"
)

// read finds the links in a file, and suggests "newer" wherever one says "old".
func read(t *testing.T, name string) *fix.Planner {
	t.Helper()
	return suggesting(t, name, func(url string) string { return strings.Replace(url, "old", "newer", 1) })
}

func suggesting(t *testing.T, name string, suggest func(url string) string) *fix.Planner {
	t.Helper()
	planner := fix.NewPlanner(nil)
	for link, err := range extract.Files(t.Context(), []string{name}, extract.Options{OnFile: planner.Watch, Repeats: true}) {
		testkit.Must(t, err)
		if f := (check.Finding{Link: link}); strings.Contains(link.URL, "old") {
			f.Suggestion = suggest(link.URL)
			planner.Add(&f)
		}
	}
	return planner
}

// whyLeft returns why the planner repairs none of its links.
func whyLeft(t *testing.T, planner *fix.Planner) string {
	t.Helper()
	testkit.Equal(t, []int{len(slices.Collect(planner.Patches())), planner.SkipCount}, []int{0, 1})
	return planner.Skipped[0].Why
}

func TestFileThatChangedBeforeThePlanIsLeft(t *testing.T) {
	// The link stays where it was, so only the file's size or time can tell.
	for edited, later := range map[string]time.Duration{
		"https://a.org/old one more": 0, "https://a.org/old two": time.Hour,
	} {
		testkit.InProject(t, testkit.Files{"a.md": "https://a.org/old one"})
		before, err := os.Stat("a.md")
		testkit.Must(t, err)
		planner := read(t, "a.md")
		testkit.Files{"a.md": edited}.Write(t)
		testkit.Must(t, os.Chtimes("a.md", time.Time{}, before.ModTime().Add(later)))
		testkit.Contains(t, whyLeft(t, planner), "has changed")
	}
}

func TestFileThatChangedAfterThePlanIsLeft(t *testing.T) {
	const edited = "https://a.org/old two"
	testkit.InProject(t, testkit.Files{"a.md": "https://a.org/old one"})
	planner := read(t, "a.md")
	patches := slices.Collect(planner.Patches())
	testkit.Files{"a.md": edited}.Write(t)
	testkit.Fails(t, patches[0].Apply(), "has changed")
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), edited)
	testkit.Equal(t, testkit.Listing(t), []string{"a.md"})
}

func TestLabelMovesWithTheAddressThatItRepeats(t *testing.T) {
	// A % stands where "old" must become "newer", and a + for an escaped space.
	for _, c := range [][2]string{
		{"a.md", "[https://a.org/%](https://a.org/%) [a.org/%](https://a.org/%/#x) [**https://a.org/%**](<https://a.org/%>)"},
		{"a.md", "[`%.md`](%.md#top) [%.md](./%.md) [the old one](%.md) [old](%.md) [b.org/old](https://a.org/%)"},
		{"a.md", "[https://a.org/%][r] and [a.org/%][R], not [a.org/old][s]\n\n[r]: https://a.org/%\n[s]: https://b.org/\n"},
		{
			"a.html",
			`<a href="https://www.a.org/%" rel=x>a.org/%</a> <a href='https://a.org/%'><code>https://a.org/%</code></a>`,
		},
		{"a.md", `[my %.md](./my+%.md) [my old notes](my+%.md) <a href="my+%.md"> my %.md </a>`},
		{"a.rst", "`https://a.org/% <https://a.org/%>`_\n"},
		{"a.adoc", "https://a.org/%[a.org/%]\n"},
		{"a.jsonl", `{"text": "<https://a.org/%|https://a.org/%> <https://a.org/%|a.org/%> [a.org/%|https://a.org/%]"}`},
	} {
		testkit.InProject(t, testkit.Files{c[0]: strings.NewReplacer("%", "old", "+", "%20").Replace(c[1])})
		planner := read(t, c[0])
		patches := slices.Collect(planner.Patches())
		testkit.Equal(t, planner.Skipped, nil)
		testkit.Must(t, patches[0].Apply())
		testkit.Equal(t, testkit.ReadFile(t, c[0]), strings.NewReplacer("%", "newer", "+", "%20").Replace(c[1]))
	}
}

func TestCompressedFileIsLeft(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, "https://a.org/old")
	testkit.Must(t, errors.Join(err, w.Close()))
	testkit.InProject(t, testkit.Files{"a.txt": packed.String()})
	testkit.Equal(t, whyLeft(t, read(t, "a.txt")), "the file is compressed, so only --to repairs it")
}

func TestUnsafeSuggestionIsNotWritten(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "https://a.org/old"})
	for suggestion, why := range map[string]string{
		"https://a.org/new?X-Amz-Signature=abc": "the suggestion holds a secret",
		"http://a.org/new":                      "the suggestion is not https",
	} {
		testkit.Equal(t, whyLeft(t, suggesting(t, "a.md", func(string) string { return suggestion })), why)
	}
}

func TestRepairChangesNothingButItsLink(t *testing.T) {
	// A % stands where "old" must become "newer". Everywhere else it stays.
	for _, c := range [][2]string{
		{"a.md", "## [old.md](%.md)\n\n## See https://a.org/old\n\n[%.md](%.md)\n"},
		{"a.md", "[a.org/%][r]\n\n```\n[a.org/old][r]\n```\n\n`[a.org/old][r]`\n\n[r]: https://a.org/%\n"},
		{"a.rst", "See `old.md <%.md>`_, and again `old.md`_.\n\nhttps://a.org/old\n=================\n"},
		{
			"a.rst",
			"=================  ====\nhttps://a.org/old  x\ny                  https://a.org/%\n" +
				"=================  ====\n\nhttps://a.org/% z\n",
		},
		{"a.adoc", "== https://a.org/old[Tools]\n\nhttps://a.org/%[Tools]\n"},
	} {
		testkit.InProject(t, testkit.Files{c[0]: strings.ReplaceAll(c[1], "%", "old")})
		planner := read(t, c[0])
		patches := slices.Collect(planner.Patches())
		testkit.Must(t, patches[0].Apply())
		testkit.Equal(t, testkit.ReadFile(t, c[0]), strings.ReplaceAll(c[1], "%", "newer"))
	}
}

func TestDiffJoinsNearChangesInOneHunk(t *testing.T) {
	const link = "https://a.org/old"
	testkit.InProject(t, testkit.Files{"a.txt": link + "\n2\n" + link + " " + link + "\n4\n5\n6\n7\n8\n9\n10\n" + link})
	diff, err := slices.Collect(read(t, "a.txt").Patches())[0].Diff()
	testkit.Must(t, err)
	testkit.Equal(t, diff, `--- a/a.txt
+++ b/a.txt
@@ -1,6 +1,6 @@
-https://a.org/old
+https://a.org/newer
 2
-https://a.org/old https://a.org/old
+https://a.org/newer https://a.org/newer
 4
 5
 6
@@ -8,4 +8,4 @@
 8
 9
 10
-https://a.org/old
\ No newline at end of file
+https://a.org/newer
\ No newline at end of file
`)
}

func TestSearchAmongManyRefusedRepairsEndsAndCountsThemAll(t *testing.T) {
	const headings = 100
	filler := strings.Repeat("word ", 100_000)
	testkit.InProject(t, testkit.Files{"a.md": "[a](old.md)\n\n" + strings.Repeat("## https://a.org/old\n", headings) + filler})
	planner := read(t, "a.md")
	patches := slices.Collect(planner.Patches())
	testkit.Equal(t, []int{patches[0].Len(), planner.SkipCount}, []int{1, headings})
	testkit.Contains(t, planner.Skipped[len(planner.Skipped)-1].Why, "too many")
}

func TestLocalLinkIsNotRepairedFromAnotherFolder(t *testing.T) {
	testkit.InProject(t, testkit.Files{"a.md": "[a](old.md) https://a.org/old", "docs/b.md": ""})
	testkit.Symlink(t, "../a.md", "docs/a.md")
	planner := read(t, "docs/a.md")
	patches := slices.Collect(planner.Patches())
	testkit.Must(t, patches[0].Apply())
	testkit.Equal(t, testkit.ReadFile(t, "a.md"), "[a](old.md) https://a.org/newer")
}

func TestEachOccurrenceInALargeTableGetsASpellingThatReadsBack(t *testing.T) {
	row := "1,https://a.org/%s,\"" + strings.Repeat("word ", 400) + "[a](https://a.org/%s)\"\n"
	table := func(plain, quoted string) string {
		return "id,url,text\n" + strings.Repeat(fmt.Sprintf(row, plain, quoted), 1000)
	}
	testkit.InProject(t, testkit.Files{"a.csv": table("old", "old")})
	var repaired strings.Builder
	replaced, err := suggesting(t, "a.csv", func(string) string { return "https://a.org/a,b" }).Copy(&repaired, "a.csv")
	testkit.Must(t, err)
	testkit.Equal(t, replaced, 2000)
	testkit.Equal(t, repaired.String() == table("a%2Cb", "a,b"), true)
}

func TestADeadLinkIsLeftIfItsSearchWasNotFinished(t *testing.T) {
	const link = "https://github.com/o/r/blob/main/gone.go#L3"
	for _, c := range []struct {
		lack            verdict.Lack
		suggestion, why string
	}{
		{verdict.LacksDate, "https://github.com/o/r/blob/1a2b3c4/gone.go#L3", "the lines that its author saw are unknown"},
		{verdict.LacksToken, "", "there is no GitHub token"},
	} {
		f := check.Finding{Link: extract.NewLink(link), Verdict: verdict.For(verdict.MissingPath, "")}
		f.Uncompared = c.lack
		f.Suggestion = c.suggestion
		planner := fix.NewPlanner(nil)
		planner.Add(&f)
		testkit.Contains(t, whyLeft(t, planner), c.why)
	}
}
