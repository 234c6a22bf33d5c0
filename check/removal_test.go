package check_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/git/gittest"
)

// A layout is a kind of project, whose pages and images are in three sections of docs/.
type layout struct {
	name  string
	signs treetest.Files
	// head starts each page.
	head string
	// spellings are the ways in which a page may link to a file.
	spellings []func(page, target string) string
}

func relativePath(page, target string) string {
	relative, _ := filepath.Rel(path.Dir(page), target)
	return filepath.ToSlash(relative)
}

func pathFromTop(_, target string) string { return "/" + target }

func siteAddress(_, target string) string {
	return strings.TrimSuffix(strings.TrimPrefix(target, "docs"), ".md")
}

func addressUnderBase(page, target string) string { return "/manual" + siteAddress(page, target) }

// relativeAddress leads from a page that is served as a folder.
func relativeAddress(page, target string) string {
	return strings.TrimSuffix(relativePath(page+"/", target), ".md")
}

func pathInDocs(_, target string) string { return strings.TrimPrefix(target, "docs/") }

func bareName(_, target string) string { return strings.TrimSuffix(path.Base(target), ".md") }

type spellings = []func(page, target string) string

var layouts = []layout{
	{name: "plain documents", spellings: spellings{relativePath, pathFromTop}},
	{
		name: "plain documents beside a generator", signs: treetest.Files{"eleventy.config.js": ""},
		spellings: spellings{relativePath, pathFromTop},
	},
	{
		name: "an unknown generator", signs: treetest.Files{"eleventy.config.js": ""},
		spellings: spellings{relativePath, siteAddress},
	},
	{
		name: "a base", signs: treetest.Files{"eleventy.config.js": ""}, head: "---\ntitle: A\n---\n",
		spellings: spellings{relativePath, addressUnderBase},
	},
	{name: "pages served as folders", signs: treetest.Files{"docs/CNAME": ""}, spellings: spellings{relativeAddress}},
	{name: "docsify", signs: treetest.Files{"docs/index.html": "$docsify"}, spellings: spellings{pathInDocs}},
	{name: "front matter", head: "---\nlayout: page\n---\n", spellings: spellings{relativePath, siteAddress}},
	{name: "a vault", signs: treetest.Files{".obsidian/app.json": ""}, spellings: spellings{bareName}},
	{
		name: "a known generator", signs: treetest.Files{"docs/.vitepress/config.js": ""},
		spellings: spellings{relativePath, siteAddress},
	},
}

var sections = []string{"docs/clay", "docs/site", "docs/kiln"}

// project returns random pages. Each link's label is its target, or "dead".
func (l layout) project(random *rand.Rand) (files treetest.Files, targets []string) {
	files = treetest.Files{}
	maps.Copy(files, l.signs)
	for i := range 12 {
		targets = append(targets, fmt.Sprintf("%s/f%d%s", sections[i%3], i, []string{".md", ".md", ".md", ".png"}[i%4]))
	}
	hasDeadLinks := random.IntN(4) > 0
	for _, page := range targets {
		files[page] = l.head + "# " + page + "\n"
		if path.Ext(page) != ".md" {
			continue
		}
		spell := func(target string) string { return l.spellings[random.IntN(len(l.spellings))](page, target) }
		for _, target := range targets {
			if random.IntN(3) > 0 {
				files[page] += fmt.Sprintf("\n[%s](%s)\n", target, spell(target))
			}
		}
		if hasDeadLinks {
			files[page] += fmt.Sprintf("\n[dead](%s) [dead](%s) [dead](#never)\n", spell("docs/never.md"), spell("docs/never.png"))
		}
	}
	return files, targets
}

// severity orders the statuses of local links from the best to the worst.
func severity(s verdict.Status) int {
	return slices.Index([]verdict.Status{verdict.OK, verdict.Skipped, verdict.Unverified, verdict.Suspect, verdict.Broken}, s)
}

// Since no link's verdict improves, neither does the exit status, unless the change takes the dead links themselves away.
func TestRemovingAFileImprovesNoVerdict(t *testing.T) {
	for _, l := range layouts {
		for seed := range uint64(10) {
			t.Run(fmt.Sprint(l.name, " ", seed), func(t *testing.T) {
				random := rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // It is seeded on purpose.
				files, targets := l.project(random)
				t.Chdir(treetest.Write(t, files))
				file, folder := targets[random.IntN(len(targets))], sections[2*random.IntN(2)]
				// The last two are moves that another reading would explain.
				changes := [][]string{
					{file, ""}, {folder, ""}, {file, path.Join(path.Dir(file), "new"+path.Ext(file))},
					{folder, "docs/site/" + folder}, {folder, "docs/site/" + path.Base(folder)},
				}
				removed, newName := changes[seed/2][0], changes[seed/2][1]
				hasHistory := seed%2 == 0
				// A vault finds a note in any folder.
				linksSurvive := l.name == "a vault" && removed == folder && newName != ""
				testRemoval(t, removed, newName, hasHistory, linksSurvive)
			})
		}
	}
}

// testRemoval deletes a file or a folder, or moves it if it has a new name.
func testRemoval(t *testing.T, removed, newName string, hasHistory, linksSurvive bool) {
	t.Helper()
	type position struct {
		file         string
		line, column int
	}
	before := map[position]verdict.Status{}
	for _, f := range checkTree(t, check.Options{}, ".") {
		before[position{f.File, f.Line, f.Column}] = f.Status
		if (f.Status == verdict.OK) == (f.Label == "dead") {
			t.Fatalf("before the change, %s in %s is %s", f.Text, f.File, f.Status)
		}
	}
	gittest.Commit(t)
	if newName == "" {
		applyChange(t, "rm "+removed)
	} else {
		applyChange(t, "mv "+removed+" "+newName)
	}
	least := verdict.Broken
	if !hasHistory {
		least = verdict.Suspect
		if err := os.RemoveAll(".git"); err != nil {
			t.Fatal(err)
		}
	}
	for _, f := range checkTree(t, check.Options{}, ".") {
		was, isInPlace := before[position{f.File, f.Line, f.Column}]
		if isInPlace && severity(f.Status) < severity(was) {
			t.Errorf("without %s, %s in %s went from %s to %s", removed, f.Text, f.File, was, f.Status)
		}
		_, err := os.Stat(path.Join(path.Dir(f.File), f.URL)) // A move may happen to make it a path that works.
		isDead := strings.HasPrefix(f.Label+"/", removed+"/") && !linksSurvive && err != nil
		if isInPlace && isDead && severity(f.Status) < severity(least) {
			t.Errorf("without %s, %s in %s is only %s", removed, f.Text, f.File, f.Status)
		}
	}
}
