package check_test

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// checkTree returns the findings on the inputs in the working folder.
func checkTree(t *testing.T, opts check.Options, inputs ...string) []check.Finding {
	t.Helper()
	var links []extract.Link
	for link, err := range extract.Files(t.Context(), inputs, extract.Options{Describe: true, Site: opts.Site}) {
		if err != nil {
			t.Fatal(err)
		}
		links = append(links, link)
	}
	opts.Offline = true
	return checktest.RunLinks(t, new(checktest.Network), opts, links...).Findings
}

// expectLabels takes each link's label for the reason that it should get, or else its status.
func expectLabels(t *testing.T, findings []check.Finding) {
	t.Helper()
	if len(findings) == 0 {
		t.Error("there are no links")
	}
	for _, f := range findings {
		if got := cmp.Or(string(f.Reason), string(f.Status)); got != f.Label {
			t.Errorf("%s in %s is %s (%s), want %s", f.Text, f.File, got, f.Detail, f.Label)
		}
	}
}

func inCheckout(t *testing.T, files treetest.Files) {
	t.Helper()
	files[".git/HEAD"] = ""
	t.Chdir(treetest.Write(t, files))
}

func TestAFileGetsItsVerdictsWithItsTreeAndAlone(t *testing.T) {
	archives, _ := filepath.Glob("testdata/trees/*.txtar")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			inCheckout(t, treetest.Read(t, archive))
			whole := checkTree(t, check.Options{}, ".")
			expectLabels(t, whole)
			for _, f := range slices.CompactFunc(whole, func(a, b check.Finding) bool { return a.File == b.File }) {
				if f.Reason != verdict.Fixture {
					expectLabels(t, checkTree(t, check.Options{}, f.File))
				}
			}
		})
	}
}

func TestAFolderOfFixturesThatIsNamedIsChecked(t *testing.T) {
	inCheckout(t, treetest.Files{"testdata/a.md": "[missing-path](gone.md)"})
	expectLabels(t, checkTree(t, check.Options{}, "testdata"))
	expectLabels(t, checkTree(t, check.Options{}, ".", "testdata"))
}

func TestAConventionIsSaidOnce(t *testing.T) {
	inCheckout(t, treetest.Files{
		"eleventy.config.js": "", "posts/a.md": "[ok](/a/) [ok](/b/)", "posts/b.md": "[ok](/a/)",
	})
	var notes []string
	expectLabels(t, checkTree(t, check.Options{Note: func(note string) { notes = append(notes, note) }}, "."))
	checktest.AssertEqual(t, notes, []string{
		`links in ./ are written for a site, as eleventy.config.js shows: "/" means posts/`,
	})
}

func TestSitesAreNamedOnceEachInTheOrderOfTheirLinks(t *testing.T) {
	files := treetest.Files{"unused/book.toml": ""}
	var want, notes []string
	for i := range 9 {
		dir := strconv.Itoa(i)
		files[dir+"/book.toml"] = ""
		files[dir+"/src/a.md"] = "[ok](#a) [ok](a.md)\n" + strings.Repeat("\n# A\n", 100*(9-i)) // The first is the slowest.
		want = append(want, "found "+dir+"/book.toml: checking that site's links by the rules of mdBook")
	}
	inCheckout(t, files)
	expectLabels(t, checkTree(t, check.Options{Note: func(note string) { notes = append(notes, note) }}, "."))
	checktest.AssertEqual(t, notes, want)
}

func TestABuiltSiteIsItsOwnRootAndHasItsHostsRedirects(t *testing.T) {
	inCheckout(t, treetest.Files{
		"LICENSE": "", "public/index.html": "", "public/_redirects": "/old/* /care/ 301\n/loop /loop\n/lost /gone\n",
		"public/care/index.html": `<a id="lid" href="/care/">ok</a> <a href="/LICENSE">missing-path</a>
			<a href="../old/a#lid">ok</a> <a href="/old/a#pot">missing-anchor</a>
			<a href="/loop">missing-path</a> <a href="/lost">missing-path</a>`,
	})
	for _, input := range []string{"public", "public/care", "public/care/index.html"} {
		expectLabels(t, checkTree(t, check.Options{Site: true}, input))
	}
}

func TestAFolderWithAHomePageIsOneBuiltSite(t *testing.T) {
	site := treetest.Files{"index.html": "", "v1/index.html": `<a href="/v2/">ok</a>`, "v2/index.html": ""}
	t.Chdir(treetest.Write(t, site))
	expectLabels(t, checkTree(t, check.Options{Site: true}, "."))
	inCheckout(t, site)
	expectLabels(t, checkTree(t, check.Options{Site: true}, "."))
}

func TestExcludedFilesShowNothingOfASite(t *testing.T) {
	inCheckout(t, treetest.Files{
		"eleventy.config.js": "", "src/a.md": "[missing-path](/gone)", "src/archive/b.md": "[a](/a)",
	})
	expectLabels(t, checkTree(t, check.Options{ExcludePaths: []string{"archive"}}, "src/a.md"))
}

func TestAPatternForFileAddressesMatchesLocalLinks(t *testing.T) {
	inCheckout(t, treetest.Files{"docs/a.md": "[excluded](later.md) [excluded](/docs/later.md) [missing-path](/later.md)"})
	opts := check.Options{Exclude: []*regexp.Regexp{regexp.MustCompile(`^file:///.*/docs/later\.md$`)}}
	expectLabels(t, checkTree(t, opts, "."))
}
