package github_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/check/verdict"
)

type (
	changes = []githubtest.Change
	files   = map[string]string
)

const (
	intro = "package shapes\n\nimport \"math\"\n\n"
	area  = "func area(radius float64) float64 {\n\tsquare := radius * radius\n\treturn math.Pi * square\n}\n"
	other = "\nfunc greet(name string) string {\n\treturn \"hello \" + name\n}\n"
)

// start is the first change of most histories here. It has area at lines 5 to 8.
var start = githubtest.Change{Write: files{"lib/shapes.go": intro + area + other}}

// citedArea is a permalink to that.
var citedArea = tool + "/blob/" + githubtest.SHAOf(0) + "/lib/shapes.go#L5-L8"

func rename(from, to string) githubtest.Change  { return githubtest.Change{Rename: files{from: to}} }
func write(path, text string) githubtest.Change { return githubtest.Change{Write: files{path: text}} }
func remove(path string) githubtest.Change      { return githubtest.Change{Delete: []string{path}} }

func inPull(change githubtest.Change) githubtest.Change {
	change.InPull = true
	return change
}

// withMany adds files to a change, which are listed before any other.
func withMany(count int, change githubtest.Change) githubtest.Change {
	if change.Write == nil {
		change.Write = files{}
	}
	for i := range count {
		change.Write[fmt.Sprintf("a/%d.txt", i)] = fmt.Sprintln(i)
	}
	return change
}

// edits are commits that change the end of the cited file, and leave the cited lines alone.
func edits(count int, text string) (all changes) {
	for i := range count {
		all = append(all, write("lib/shapes.go", fmt.Sprintf("%s// edit %d\n", text, i)))
	}
	return all
}

// fateOf returns a finding's drift or what was lacking, and then the path and lines of its drift address.
func fateOf(f check.Finding) string {
	parts := strings.SplitAfterN(f.DriftURL, "/", 8)
	return strings.TrimSpace(string(f.Drift) + string(f.Uncompared) + " " + parts[len(parts)-1])
}

func TestCitedLinesAreFollowed(t *testing.T) {
	moveOut := githubtest.Change{Write: files{"lib/shapes.go": intro + other, "lib/area.go": area}}
	var manyRenames changes
	for i := range 13 {
		manyRenames = append(manyRenames, rename("lib"+strings.Repeat("x", i), "lib"+strings.Repeat("x", i+1)))
	}
	manyMoves := changes{{Write: files{"lib/shapes.go": intro + other, "lib/0.go": area}}}
	for i := range 4 {
		from, to := fmt.Sprintf("lib/%d.go", i), fmt.Sprintf("lib/%d.go", i+1)
		manyMoves = append(manyMoves, githubtest.Change{Write: files{from: intro, to: area}})
	}
	for name, c := range map[string]struct {
		history changes
		want    string
	}{
		"renamed": {changes{rename("lib/shapes.go", "lib/geometry.go")}, "shifted lib/geometry.go#L5-L8"},
		"renamed with its folder, and again": {
			changes{rename("lib", "pkg"), write("pkg/shapes.go", "\n"+intro+area), rename("pkg/shapes.go", "pkg/a.go")},
			"shifted pkg/a.go#L6-L9",
		},
		"renamed and changed": {
			changes{rename("lib", "pkg"), write("pkg/shapes.go", intro+strings.ReplaceAll(area, "64", "32")+other)},
			"changed pkg/shapes.go#L5-L8",
		},
		"renamed, and the lines removed": {
			changes{rename("lib", "pkg"), write("pkg/shapes.go", intro+other)}, "removed pkg/shapes.go",
		},
		"renamed back and forth": {
			changes{rename("lib", "pkg"), rename("pkg", "lib"), rename("lib", "x")}, "shifted x/shapes.go#L5-L8",
		},
		"renamed on a later page of a commit": {
			changes{withMany(650, rename("lib", "pkg"))}, "shifted pkg/shapes.go#L5-L8",
		},
		"renamed past what a commit lists": {changes{withMany(3000, rename("lib", "pkg"))}, "shifted pkg/shapes.go#L5-L8"},
		"renamed twice in a pull request": {
			changes{
				inPull(rename("lib/shapes.go", "lib/a.go")), inPull(rename("lib/a.go", "lib/b.go")),
				write("lib/b.go", intro+area),
			},
			"shifted lib/b.go#L5-L8",
		},
		"renamed too often": {manyRenames, "requests"},

		"its name taken by another file": {
			changes{rename("lib", "pkg"), write("lib/shapes.go", "package another\n")}, "shifted pkg/shapes.go#L5-L8",
		},
		"deleted": {changes{remove("lib")}, "removed"},
		"deleted beside an unrelated namesake": {
			changes{{Delete: []string{"lib"}, Write: files{"pkg/shapes.go": "package another\n"}}}, "removed",
		},
		"deleted, put back and renamed": {
			changes{remove("lib"), start, rename("lib", "pkg")}, "shifted pkg/shapes.go#L5-L8",
		},
		"deleted past what a commit lists": {changes{withMany(3000, remove("lib"))}, "requests"},

		"moved to a new file": {changes{moveOut}, "shifted lib/area.go#L1-L4"},
		"moved to an old file": {
			changes{
				write("lib/area.go", intro), {Write: files{"lib/shapes.go": intro + other, "lib/area.go": intro + area}},
			},
			"shifted lib/area.go#L5-L8",
		},
		"moved too often": {manyMoves, "requests lib/shapes.go"},
		"moved amid many edits": {
			slices.Concat(edits(5, intro+area+other), changes{moveOut}, edits(130, intro+other)), "shifted lib/area.go#L1-L4",
		},
		"moved, renamed and changed": {
			changes{moveOut, rename("lib", "pkg"), write("pkg/area.go", strings.ReplaceAll(area, "math.Pi", "pi"))},
			"changed pkg/area.go#L1-L4",
		},
		"moved twice": {
			changes{moveOut, {Write: files{"lib/area.go": intro, "lib/circle.go": "\n" + area}}}, "shifted lib/circle.go#L2-L5",
		},
		"moved out of a deleted file": {
			changes{{Delete: []string{"lib/shapes.go"}, Write: files{"lib/area.go": area, "lib/greet.go": other}}},
			"shifted lib/area.go#L1-L4",
		},
		"copied, and then deleted in the same pull request": {
			changes{inPull(write("lib/area.go", area)), inPull(write("lib/shapes.go", intro+other))}, "shifted lib/area.go#L1-L4",
		},
		"removed beside an older copy": {
			changes{
				write("lib/copy.go", area), {Write: files{"lib/shapes.go": intro + other, "lib/copy.go": area + other}},
			},
			"removed lib/shapes.go",
		},
	} {
		for _, contrary := range []bool{false, true} {
			fake := githubtest.GitHub{Contrary: contrary}.With(append(changes{start}, c.history...)...)
			if f := checktest.Run(t, fake.Network(nil), withDrift, citedArea).Findings[0]; fateOf(f) != c.want {
				t.Errorf("%s, contrary=%t: got %s (%s), want %s", name, contrary, fateOf(f), f.Detail, c.want)
			}
		}
	}
}

func TestLinesAreFollowedThroughManySmallEdits(t *testing.T) {
	steps := []string{"fetch the sources", "configure a toolchain", "compile each package", "archive its binaries"}
	history := changes{write("steps.txt", intro+strings.Join(steps, "\n")+other)}
	for i, step := range []string{"download upstream", "select compilers", "build everything", "publish releases"} {
		steps[i] = step
		history = append(history, write("steps.txt", intro+other+"\n"+strings.Join(steps, "\n")))
	}
	cited := atChange(0) + "/steps.txt#L5-L8"
	f := checktest.Run(t, githubtest.GitHub{}.With(history...).Network(nil), withDrift, cited).Findings[0]
	checktest.AssertEqual(t, fateOf(f)+": "+f.Detail, "changed steps.txt#L10-L13: the lines have changed on the default branch")
	checktest.AssertEqual(t, f.Excerpt.Then.FirstLine, 5)
	checktest.AssertEqual(t, f.Excerpt.Now.Text, strings.Join(steps, "\n"))

	history = append(history, write("steps.txt", intro+other))
	f = checktest.Run(t, githubtest.GitHub{}.With(history...).Network(nil), withDrift, cited).Findings[0]
	checktest.AssertEqual(t, f.Detail, "the lines were removed by commit "+githubtest.SHAOf(5)[:7]+" of 1999-10-06")
}

func TestACommitOlderThanTheCitationMayHaveTakenItsLines(t *testing.T) {
	cited := tool + "/blob/" + githubtest.SHAOf(1) + "/lib/shapes.go#L5-L8"
	for want, change := range map[string]githubtest.Change{
		"shifted lib/area.go#L1-L4":   {Write: files{"lib/shapes.go": intro + other, "lib/area.go": area}},
		"shifted pkg/shapes.go#L5-L8": rename("lib", "pkg"),
	} {
		change.Date = githubtest.DateOf(0).Add(time.Hour)
		n := githubtest.GitHub{}.With(start, write("unrelated", "text"), change).Network(nil)
		checktest.AssertEqual(t, fateOf(checktest.Run(t, n, withDrift, cited).Findings[0]), want)
	}
}

func TestLinesThatWereNeverMergedAreRemoved(t *testing.T) {
	proposal := write("lib/shapes.go", intro+area+other)
	proposal.Unmerged = true
	n := githubtest.GitHub{}.With(write("lib/shapes.go", intro+other), proposal).Network(nil)
	f := checktest.Run(t, n, withDrift, atChange(1)+"/lib/shapes.go#L5-L8").Findings[0]
	checktest.AssertEqual(t, string(f.Drift)+": "+f.Detail,
		"removed: the lines are not in the file on the default branch, and history shows no move")
}

func TestDetailTellsTheWayOfTheLines(t *testing.T) {
	moveOut := githubtest.Change{Write: files{"lib/shapes.go": intro + other, "lib/area.go": intro + area}}
	removal := "commit " + githubtest.SHAOf(2)[:7] + " of 1999-10-03"
	for want, history := range map[string]changes{
		"the file is now pkg/shapes.go; the lines were removed by " + removal: {
			start, rename("lib", "pkg"), write("pkg/shapes.go", intro+other),
		},
		"lib/shapes.go is no longer on the default branch; the lines were removed by " + removal: {
			start, rename("lib", "pkg"), remove("pkg"),
		},
		"the lines were moved to lib/area.go, and later removed by " + removal: {start, moveOut, write("lib/area.go", intro)},
		"the code was moved to lib/area.go; the lines are now at " + tool + "/blob/" + githubtest.SHAOf(1) +
			"/lib/area.go#L5-L8": {start, moveOut},
	} {
		o := checktest.Run(t, githubtest.GitHub{}.With(history...).Network(nil), withDrift, citedArea)
		checktest.AssertEqual(t, o.Findings[0].Detail, want)
	}
}

func TestContentFindsAFileThatHistoryDoesNot(t *testing.T) {
	unmerged := start
	unmerged.Unmerged = true
	edited := write("pkg/shapes.go", "\n"+intro+area+other)
	for name, c := range map[string]struct {
		fake githubtest.GitHub
		want string
	}{
		"squashed under another name": {githubtest.GitHub{}.With(unmerged, edited), "shifted pkg/shapes.go#L6-L9"},
		"never merged":                {githubtest.GitHub{}.With(unmerged, write("pkg/shapes.go", "package another\n")), "removed"},
		"rename not listed": {
			githubtest.GitHub{HidesRemovals: true}.With(start, rename("lib", "pkg"), edited), "shifted pkg/shapes.go#L6-L9",
		},
		"deletion not listed": {githubtest.GitHub{HidesRemovals: true}.With(start, remove("lib")), "history"},
	} {
		if f := checktest.Run(t, c.fake.Network(nil), withDrift, citedArea).Findings[0]; fateOf(f) != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, fateOf(f), f.Detail, c.want)
		}
	}
}

func TestAStoppedSearchNeverSaysRemoved(t *testing.T) {
	const commits = "api.github.com/repos/acme/tool/commits/"
	spent := checktest.Reply(http.StatusForbidden, "",
		"X-Ratelimit-Remaining", "0", "X-Ratelimit-Reset", fmt.Sprint(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC).Unix()))
	failure := checktest.Reply(http.StatusInternalServerError, "")
	for _, change := range []githubtest.Change{remove("lib"), write("lib/shapes.go", intro+other)} {
		fake := githubtest.GitHub{}.With(start, change)
		for lack, o := range map[verdict.Lack]checktest.Outcome{
			verdict.LacksToken:  checktest.Run(t, fake.Network(checktest.Routes{commits: spent}), check.Options{Drift: true}, citedArea),
			verdict.LacksQuota:  checktest.Run(t, fake.Network(checktest.Routes{commits: spent}), withDrift, citedArea),
			verdict.LacksAnswer: checktest.Run(t, fake.Network(checktest.Routes{commits: failure}), withDrift, citedArea),
		} {
			f := o.Findings[0]
			if f.Status != verdict.OK || f.Drift != "" || f.Uncompared != lack || !strings.Contains(f.Detail, "cannot tell") {
				t.Errorf("for lack of %s: %+v", lack, f.Verdict)
			}
		}
	}
}

func TestOneLinkReadsOnlySoManyFiles(t *testing.T) {
	large := write("lib/shapes.go", intro+other)
	for i := range 250 {
		large.Write[fmt.Sprintf("lib/%d.go", i)] = "package shapes\n"
	}
	// Only where GitHub shows no diffs do the files have to be read.
	for contrary, want := range map[bool]string{false: "removed lib/shapes.go", true: "requests lib/shapes.go"} {
		n := githubtest.GitHub{Contrary: contrary}.With(start, large).Network(nil)
		checktest.AssertEqual(t, fateOf(checktest.Run(t, n, withDrift, citedArea).Findings[0]), want)
		if sent := len(n.Requests("")); sent > 130 || !contrary && sent > 12 {
			t.Errorf("contrary=%t: %d requests", contrary, sent)
		}
	}
}

func TestARenameIsLearnedOnce(t *testing.T) {
	many, links := githubtest.Change{Write: files{}}, []string{}
	for i := range 10 {
		many.Write[fmt.Sprintf("lib/%d.go", i)] = area
		links = append(links, fmt.Sprintf("%s/blob/%s/lib/%d.go#L1", tool, githubtest.SHAOf(0), i))
	}
	fake := githubtest.GitHub{}.With(many, rename("lib", "pkg"))
	opts := withDrift
	opts.CacheFile = filepath.Join(t.TempDir(), "cache")
	opts.CacheTTL = time.Nanosecond
	for _, want := range []int{1, 0} {
		n := fake.Network(nil)
		checktest.AssertEqual(t, fateOf(checktest.Run(t, n, opts, links...).Findings[9]), "shifted pkg/9.go#L1")
		checktest.AssertEqual(t, len(n.Requests("api.github.com/repos")), want)
	}
}

func TestAMoveIsCached(t *testing.T) {
	moveOut := githubtest.Change{Write: files{"lib/shapes.go": intro + other, "lib/area.go": area}}
	history := slices.Concat(changes{start, moveOut}, edits(20, intro+other))
	opts := withDrift
	opts.CacheFile = filepath.Join(t.TempDir(), "cache")
	checktest.Run(t, githubtest.GitHub{}.With(history...).Network(nil), opts, citedArea)

	n := githubtest.GitHub{}.With(append(history, write("lib/area.go", "\n"+area))...).Network(nil)
	checktest.AssertEqual(t, fateOf(checktest.Run(t, n, opts, citedArea).Findings[0]), "shifted lib/area.go#L2-L5")
	checktest.AssertEqual(t, len(n.Requests("api.github.com/repos")), 0)
	checktest.AssertEqual(t, len(n.Requests("raw.")), 3) // The cited version, and today's of both files.
}

func TestAVisitorFollowsAFewCitations(t *testing.T) {
	moveOut := githubtest.Change{Write: files{"lib/shapes.go": intro + other, "lib/area.go": area}}
	visitor := check.Options{Drift: true}
	for want, history := range map[string]changes{
		"shifted x/shapes.go#L5-L8": {start, rename("lib", "pkg"), rename("pkg", "x")},
		"shifted pkg/area.go#L1-L4": slices.Concat(changes{start, moveOut}, edits(5, intro+other), changes{rename("lib", "pkg")}),
		"removed lib/shapes.go":     {start, write("lib/shapes.go", intro+other)},
		"removed":                   {start, remove("lib")},
	} {
		n := githubtest.GitHub{}.With(history...).Network(nil)
		checktest.AssertEqual(t, fateOf(checktest.Run(t, n, visitor, citedArea).Findings[0]), want)
	}

	// The first links get the requests, even one whose file is the last to arrive.
	fake := githubtest.GitHub{}.With(start, remove("lib"))
	n := fake.Network(checktest.Routes{"raw.githubusercontent.com/many/r1/": func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(5 * time.Second)
		fake.ServeRaw(w, r)
	}})
	o := checktest.Run(t, n, visitor,
		checktest.Numbered(gh+"many/r%d/blob/"+githubtest.SHAOf(0)+"/lib/shapes.go#L5", 30)...)
	checktest.AssertEqual(t, len(n.Requests("api.github.com")), 40)
	var fates []string
	for _, f := range o.Findings {
		fates = append(fates, fateOf(f))
	}
	checktest.AssertEqual(t, fates, slices.Concat(slices.Repeat([]string{"removed"}, 10), slices.Repeat([]string{"token"}, 20)))
}
