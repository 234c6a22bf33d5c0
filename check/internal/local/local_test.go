package local_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local"
	"github.com/linkvet/linkvet/check/internal/local/remap"
	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/extract"
)

const noPath, noAnchor, outside = "broken missing-path", "broken missing-anchor", "skipped outside-root"

func summary(v site.Result) string {
	return strings.Join(strings.Fields(string(v.Status)+" "+string(v.Reason)+" "+v.Suggestion), " ")
}

func newChecker(t *testing.T, opts local.Options) *local.Checker {
	t.Helper()
	return local.New(t.Context(), opts)
}

func linkIn(file, root, url string) extract.Link {
	link := extract.NewLink(url)
	link.File, link.Root = file, root
	return link
}

// expect checks the links of one file, all at once.
func expect(t *testing.T, c *local.Checker, file, root string, want map[string]string) {
	t.Helper()
	var all sync.WaitGroup
	for url, want := range want {
		all.Go(func() {
			if got := c.Check(linkIn(file, root, url)); summary(got) != want {
				t.Errorf("%s in %s\n got %s (%s)\nwant %s", url, file, summary(got), got.Detail, want)
			}
		})
	}
	all.Wait()
}

func inDocuments(t *testing.T) {
	t.Helper()
	t.Chdir(treetest.Write(t, treetest.Files{
		"outside.md": "# Secret", "root/README.md": "# Read me", "root/main.go": "a\nb\nc",
		"root/my file.md": "", "root/100%.md": "",
		"root/docs/page.md": "# This page", "root/docs/Guide.md": "# Set up\n\n## Own {#custom}\n",
		"root/docs/a.html":       `<p id="Here">`,
		"root/docs/api/index.md": "# Calls", "root/docs/logo.png": "",
		"root/out.md": "-> ../outside.md", "root/in.md": "-> README.md", "root/dead.md": "-> none.md",
	}))
}

func TestGitHubRules(t *testing.T) {
	inDocuments(t)
	expect(t, newChecker(t, local.Options{}), "root/docs/page.md", "root", map[string]string{
		"Guide.md": "ok", "./Guide.md?raw=1": "ok", "/main.go": "ok", "../docs/": "ok",
		"../my%20file.md": "ok", "../100%.md": "ok",
		"Guide": noPath, "/main.go/x": noPath, "api/#calls": noAnchor, "api#top": "ok",
		"#this-page": "ok", "#": "ok", "#none": noAnchor, "Guide.md#Set-Up": "ok",
		"Guide.md#custom": "ok", "Guide.md#none": noAnchor,
		"a.html#Here": "ok", "a.html#here": noAnchor, "/#read-me": "ok", "/#none": noAnchor, "#gh-dark-mode-only": "ok",
		"/main.go#L2-L3": "ok", "/main.go#L4": "broken line-out-of-range",
		"/main.go#anything": "unverified anchor-not-checked",
		"../in.md#read-me":  "ok", "../dead.md": noPath,
		"../out.md#none": outside, "../../outside.md": outside, "../../none.md": outside, "/../outside.md": outside,
	})
}

func TestWrongCaseIsMended(t *testing.T) {
	inDocuments(t)
	expect(t, newChecker(t, local.Options{}), "root/docs/page.md", "root", map[string]string{
		"guide.md#set-up": noPath + " Guide.md#set-up", "/DOCS/API/": noPath + " /docs/api/",
		"../My%20File.md": noPath + " ../my%20file.md", "guide": noPath,
	})
	expect(t, newChecker(t, local.Options{Site: true}), "root/docs/page.md", "root",
		map[string]string{"guide#set-up": noPath + " Guide#set-up"})
}

func TestNearMissIsNamedButNotSuggested(t *testing.T) {
	inDocuments(t)
	got := newChecker(t, local.Options{}).Check(linkIn("root/docs/page.md", "root", "Guide.md#setup"))
	if summary(got) != noAnchor || !strings.HasSuffix(got.Detail, "the nearest is #set-up") {
		t.Errorf("got %+v", got)
	}
}

func TestSiteAcceptsServedAddresses(t *testing.T) {
	inDocuments(t)
	c := newChecker(t, local.Options{Site: true})
	expect(t, c, "root/docs/page.md", "root", map[string]string{
		"Guide": "ok", "Guide.html#set-up": "ok", "../Guide/": "ok", "../logo.png": "ok",
		"api/#calls": "ok", "/docs/api/index.html": "ok",
		"api/#none": noAnchor, "none": noPath, "../Guide.md": noPath, "/docs/": "ok",
	})
	// An index is served at its folder, and so no deeper than its file.
	expect(t, c, "root/docs/api/index.md", "root", map[string]string{"../Guide/": "ok", "../../Guide/": noPath})
}

func TestRootOnlySaysWhatSlashMeans(t *testing.T) {
	files := treetest.Files{
		"outside.md": "", "project/README.md": "# Top", "project/docs/care.md": "# Care",
		"project/docs/top.md": "-> ../README.md",
	}
	t.Chdir(filepath.Join(treetest.Write(t, files), "project"))
	beside := map[string]string{
		"docs/care.md#care": "ok", "/care.md": "ok", "#top": "ok", "GUIDE.md": noPath,
		"/README.md": noPath, "../outside.md": outside,
	}
	expect(t, newChecker(t, local.Options{}), "README.md", "docs", beside)

	if err := os.Mkdir(".git", 0o750); err != nil {
		t.Fatal(err)
	}
	beside["../outside.md"] = noPath
	expect(t, newChecker(t, local.Options{}), "README.md", "docs", beside)
	expect(t, newChecker(t, local.Options{}), "docs/care.md", "docs", map[string]string{
		"../README.md": "ok", "../GUIDE.md": noPath, "/top.md": "ok", "/../README.md": outside, "../../outside.md": noPath,
	})
	expect(t, newChecker(t, local.Options{}), "README.md", "..", map[string]string{"../outside.md": "ok", "/outside.md": "ok"})
}

func TestOwnAnchors(t *testing.T) {
	inDocuments(t)
	c := newChecker(t, local.Options{})
	expect(t, c, "root/out.md", "root", map[string]string{"#secret": "ok", "#none": noAnchor})
	expect(t, c, "-", ".", map[string]string{"#a": "unverified unreadable", "outside.md": "ok"})
	expect(t, c, "", "", map[string]string{"#a": "unverified unreadable", "root/README.md#read-me": "ok"})
	expect(t, c, "root/none.md", "root", map[string]string{"#a": "unverified unreadable"})
}

func inBuiltSite(t *testing.T) {
	t.Helper()
	t.Chdir(treetest.Write(t, treetest.Files{
		".git/HEAD": "", "README.md": "", "public/index.html": "", "public/style.css": "",
		"public/care/index.html": `<h2 id="rinse">`, "public/care/README.md": "# Notes",
		"public/parts/lid.html": "", "public/parts/README.txt": "",
		"public/blog.html": `<p id="new">`, "public/blog/post.html": "",
	}))
}

func TestFolderMeansIndexPageFromHTML(t *testing.T) {
	inBuiltSite(t)
	expect(t, newChecker(t, local.Options{}), "public/index.html", "public", map[string]string{
		"care/#rinse": "ok", "care/#notes": noAnchor, "parts/": "ok", "../README.md": "ok",
	})
	expect(t, newChecker(t, local.Options{}), "README.md", ".",
		map[string]string{"public/care/#notes": "ok", "public/care/#rinse": noAnchor})
	for _, file := range []string{"public/index.html", "public/style.css"} {
		expect(t, newChecker(t, local.Options{Site: true}), file, "public", map[string]string{
			"/": "ok", "care": "ok", "blog#new": "ok", "parts/lid": "ok", "parts/": noPath,
			"/parts#top":   noPath,
			"../README.md": noPath, "../../care/": "ok", "/../care/": "ok",
			"blog.html/": noPath, "blog.html#L1": noAnchor, "blog.html#readme": noAnchor,
		})
	}
}

func TestAnchorsThroughRedirectStubs(t *testing.T) {
	stub := func(to string) string { return `<meta http-equiv="refresh" content="0; url=` + to + `"><p id="moved">` }
	t.Chdir(treetest.Write(t, treetest.Files{
		"index.html": "", "new/index.html": `<p id="a b">`, "old/index.html": stub("../new/"),
		"older.html": stub("/old/"), "part.html": stub("new/#a%20b"),
		"lost.html": stub("none.html"), "loop.html": stub("loop.html"),
		"away.html": stub("https://b.org/"), "alias.html": stub("https://a.org/new/"),
	}))
	remaps := new(remap.Table)
	remaps.AddPrefix("https://a.org", ".")
	c := newChecker(t, local.Options{Remaps: remaps})
	expect(t, c, "index.html", ".", map[string]string{
		"old/#a%20b": "ok", "older.html#a%20b": "ok", "alias.html#a%20b": "ok",
		"part.html#any": "ok", "lost.html#moved": "ok", "lost.html": "ok",
		"older.html#none": noAnchor, "lost.html#a": noPath, "loop.html#a": "broken redirect-loop", "away.html#a": outside,
	})
}

func TestAPathThatClimbsOutOfTheCheckout(t *testing.T) {
	t.Chdir(treetest.Write(t, treetest.Files{".git/HEAD": "", "README.md": "", "docs/a.md": "", "docs/a.html": ""}))
	expect(t, newChecker(t, local.Options{}), "docs/a.md", ".", map[string]string{
		"../../README.md#top": noPath + " ../README.md#top", "../../gone.md": noPath, "../../../../gone.md": noPath,
		"../../../../docs/a.md": noPath + " ../docs/a.md", "../../../issues/1": outside,
	})
	expect(t, newChecker(t, local.Options{}), "docs/a.html", ".", map[string]string{"../../a.js": "suspect not-in-source"})

	c := newChecker(t, local.Options{Repo: "acme/kiln"})
	for written, want := range map[string]string{
		"../../issues/1#top":          "https://github.com/acme/kiln/issues/1#top",
		"/../../pulls?q=a":            "https://github.com/acme/kiln/pulls?q=a",
		"../gh-pages/index.html":      "https://github.com/acme/kiln/blob/gh-pages/index.html",
		"../../../glaze":              "https://github.com/acme/glaze",
		"../../../../other/pot/wiki":  "https://github.com/other/pot/wiki",
		"../README.md":                "../README.md",
		"../../../../docs/nowhere.md": "../../../../docs/nowhere.md",
	} {
		if got, onDisk := c.Rewrite(linkIn("README.md", ".", written)); got.URL != want || onDisk != (want == written) {
			t.Errorf("%s is checked at %s, want %s", written, got.URL, want)
		}
	}
}

func TestAnInterruptedCheckGivesNoVerdict(t *testing.T) {
	inDocuments(t)
	ctx, cancel := context.WithCancel(t.Context())
	c := local.New(ctx, local.Options{})
	cancel()
	expect(t, c, "root/README.md", "root", map[string]string{"gone.md": "unverified interrupted"})
}
