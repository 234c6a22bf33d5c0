package github_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/check/verdict"
)

var withRepair = check.Options{Token: githubtest.Token, Repair: true}

// atChange returns the start of a permalink at the i-th change.
func atChange(i int) string { return tool + "/blob/" + githubtest.SHAOf(i) }

func TestAPlainCheckSuggestsTheLastCommitWithTheFile(t *testing.T) {
	n := githubtest.GitHub{}.With(start, write("unrelated", "text"), rename("lib", "pkg")).Network(nil)
	const dead = "broken missing-path "
	checktest.Expect(t, n, withToken, map[string]string{
		onMain + "/lib/shapes.go":           dead + atChange(1) + "/lib/shapes.go",
		onMain + "/lib/shapes.go#L5":        dead + atChange(1) + "/lib/shapes.go#L5",
		onMain + "/lib/shapes.go#L500":      dead + atChange(1) + "/lib/shapes.go",
		tool + "/blob/master/lib/shapes.go": dead + atChange(1) + "/lib/shapes.go",
		tool + "/tree/main/lib":             dead + tool + "/tree/" + githubtest.SHAOf(1) + "/lib",
		raw + "main/lib/shapes.go":          dead + raw + githubtest.SHAOf(1) + "/lib/shapes.go",

		raw + "main/lib":                           "broken missing-path",
		onMain + "/never.go":                       "broken missing-path",
		atChange(2) + "/lib/shapes.go":             "broken missing-path",
		gh + "acme/secret/blob/main/lib/shapes.go": "broken missing-path",
	})
	checktest.AssertEqual(t, len(n.Requests("api.github.com/repos/acme/tool/commits")), 0)
}

func TestLastCommitsShareBatches(t *testing.T) {
	n := githubtest.GitHub{}.Network(nil)
	o := checktest.Run(t, n, withToken, checktest.Numbered(gh+"many/r%d/blob/main/src/gone.go", 100)...)
	if queries := len(n.Requests("api.github.com/graphql")); queries > 12 || o.Findings[99].Suggestion == "" {
		t.Errorf("%d queries, and the suggestion %q", queries, o.Findings[99].Suggestion)
	}
}

func TestRepairOfADeadBranchLink(t *testing.T) {
	const file, folder = onMain + "/lib/shapes.go", tool + "/tree/main/lib"
	var undated time.Time
	dated := githubtest.DateOf(0).Add(time.Hour)
	shift := write("lib/shapes.go", "\n"+intro+area+other)
	guide := write("lib/guide.md", "# Guide\n\n## Setup\n")
	for name, c := range map[string]struct {
		history changes
		link    string
		date    time.Time
		want    string
		lack    verdict.Lack
	}{
		"renamed file":   {changes{rename("lib", "pkg"), rename("pkg", "x")}, file, dated, onMain + "/x/shapes.go", ""},
		"renamed folder": {changes{rename("lib", "pkg"), rename("pkg", "x/y")}, folder, undated, tool + "/tree/main/x/y", ""},
		"raw file":       {changes{rename("lib", "pkg")}, raw + "main/lib/shapes.go", undated, raw + "main/pkg/shapes.go", ""},
		"last file moved into an old folder": {
			changes{rename("lib/shapes.go", "src/shapes.go")}, folder, undated, tool + "/tree/" + githubtest.SHAOf(0) + "/lib", "",
		},
		"new name reused": {
			changes{rename("lib", "pkg"), rename("pkg", "x"), write("pkg/shapes.go", "package another\n")},
			file, undated, onMain + "/x/shapes.go", "",
		},
		"split by a rename, and put back": {
			changes{rename("lib", "pkg"), rename("pkg/shapes.go", "pkg/base.go"), write("pkg/shapes.go", intro+area)},
			file, undated, onMain + "/pkg/shapes.go", "",
		},
		"new name deleted, and given to another file": {
			changes{rename("lib", "pkg"), remove("pkg"), write("pkg/shapes.go", "package another\n")},
			file, undated, atChange(0) + "/lib/shapes.go", "",
		},
		"heading kept": {
			changes{guide, rename("lib", "pkg")}, onMain + "/lib/guide.md#setup", undated, onMain + "/pkg/guide.md#setup", "",
		},
		"heading lost": {
			changes{guide, rename("lib", "pkg"), write("pkg/guide.md", "# Guide\n")},
			onMain + "/lib/guide.md#setup", undated, atChange(1) + "/lib/guide.md#setup", "",
		},
		"deleted, with a date": {changes{shift, remove("lib")}, file, dated, atChange(0) + "/lib/shapes.go", ""},
		"deleted, without":     {changes{shift, remove("lib")}, file, undated, atChange(1) + "/lib/shapes.go", ""},
		"renamed and deleted in a pull request": {
			changes{inPull(rename("lib", "pkg")), inPull(remove("pkg"))}, file, undated, atChange(0) + "/lib/shapes.go", "",
		},
		"lines, with a date": {changes{shift, rename("lib", "pkg")}, file + "#L5", dated, atChange(0) + "/lib/shapes.go#L5", ""},
		"lines that never changed": {
			changes{write("lib/shapes.go", intro+area), remove("lib")}, file + "#L5", undated, atChange(1) + "/lib/shapes.go#L5", "",
		},
		"lines that are unknown": {
			changes{shift, rename("lib", "pkg")}, file + "#L5", undated, atChange(1) + "/lib/shapes.go#L5", verdict.LacksDate,
		},
		"lines past the end": {changes{write("lib/shapes.go", intro)}, file + "#L5", dated, atChange(0) + "/lib/shapes.go#L5", ""},
		"a live link":        {changes{shift}, file + "#L5", dated, "", ""},
	} {
		n := githubtest.GitHub{}.With(append(changes{start}, c.history...)...).Network(nil)
		f := checktest.RunLinks(t, n, withRepair, writtenAt(c.date, c.link)...).Findings[0]
		if f.Suggestion != c.want || f.Uncompared != c.lack {
			t.Errorf("%s:\n got %s %s (%s)\nwant %s %s", name, f.Suggestion, f.Uncompared, f.Detail, c.want, c.lack)
		}
	}
}

func TestDriftTellsOfADeadLinksNewName(t *testing.T) {
	n := githubtest.GitHub{}.With(start, write("lib/shapes.go", "\n"+intro+area), rename("lib", "pkg")).Network(nil)
	o := checktest.RunLinks(t, n, withDrift, append(writtenAt(githubtest.DateOf(0), onMain+"/lib/shapes.go#L5"),
		writtenAt(time.Time{}, onMain+"/lib/shapes.go#L6", onMain+"/lib/shapes.go")...)...)
	var got []string
	for _, f := range o.Findings {
		got = append(got, fateOf(f))
	}
	checktest.AssertEqual(t, got, []string{"shifted pkg/shapes.go#L6", "date pkg/shapes.go", "pkg/shapes.go"})
	checktest.AssertEqual(t, o.Findings[2].Detail, "there is no file lib/shapes.go at main; it was there until commit "+
		githubtest.SHAOf(2)[:7]+" of 1999-10-03; it is now pkg/shapes.go")
}

func TestAMissingFolderIsCalledAFolder(t *testing.T) {
	o := checktest.Run(t, githubtest.GitHub{}.Network(nil), withToken, tool+"/tree/main/never")
	checktest.AssertEqual(t, o.Findings[0].Detail, "there is no folder never at main")
}

func TestAStoppedRepairSaysWhy(t *testing.T) {
	fake := githubtest.GitHub{}.With(start, rename("lib", "pkg"))
	failing := checktest.Routes{"api.github.com/repos/acme/tool/commits/": checktest.Reply(http.StatusBadGateway, "")}
	const link = onMain + "/lib/shapes.go"
	checktest.AssertEqual(t, []verdict.Lack{
		checktest.Run(t, fake.Network(failing), withRepair, link).Findings[0].Uncompared,
		checktest.Run(t, fake.Network(nil), check.Options{Repair: true}, link).Findings[0].Uncompared,
	}, []verdict.Lack{verdict.LacksAnswer, verdict.LacksToken})
}

func TestRepairsAndPlainSuggestionsDoNotMixInTheCache(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	var hasNewName []bool
	for _, opts := range []check.Options{withRepair, withToken, withRepair} {
		opts.CacheFile = cache
		opts.CacheBroken = time.Hour
		n := githubtest.GitHub{}.With(start, rename("lib", "pkg")).Network(nil)
		suggestion := checktest.Run(t, n, opts, onMain+"/lib/shapes.go").Findings[0].Suggestion
		hasNewName = append(hasNewName, strings.Contains(suggestion, "pkg"))
	}
	checktest.AssertEqual(t, hasNewName, []bool{true, false, true})
}
