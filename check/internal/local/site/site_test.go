package site_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// An outcome is a verdict's reason, or else one of the first two here.
type outcome string

const (
	ok         outcome = "ok"
	plain      outcome = "left to the plain rules"
	suspect            = outcome(verdict.NotInSource)
	needsBuild         = outcome(verdict.NeedsBuild)
	broken             = outcome(verdict.MissingPath)
)

type (
	files = treetest.Files
	// links have the outcome that each destination should have.
	links map[string]outcome
)

type checkout struct {
	*testing.T
	finder site.Finder
	files  *tree.Tree
}

func newCheckout(t *testing.T, content files) *checkout {
	t.Helper()
	return &checkout{T: t, files: treetest.Open(t, treetest.Write(t, content))}
}

// openCheckout unpacks an archive in testdata.
func openCheckout(t *testing.T, name string) *checkout {
	t.Helper()
	return newCheckout(t, treetest.Read(t, "testdata/"+name+".txtar"))
}

func (c *checkout) check(file string, link extract.Link) (outcome, string) {
	link.Kind = extract.KindLocal
	page := c.finder.PageAt(c.files, file)
	if page == nil {
		return plain, ""
	}
	judge := page.Check
	if link.URL == "" {
		judge = page.CheckLabel
	}
	v, applies := judge(link)
	if !applies {
		return plain, ""
	}
	return cmp.Or(outcome(v.Reason), ok), v.Detail
}

func (c *checkout) expect(file string, want links) {
	c.Helper()
	for destination, wanted := range want {
		if got, detail := c.check(file, extract.Link{URL: destination}); got != wanted {
			c.Errorf("%s in %s is %s (%s), want %s", destination, file, got, detail, wanted)
		}
	}
}

// page returns a page with the lines as its front matter.
func page(settings ...string) string { return "---\n" + strings.Join(settings, "\n") + "\n---\n" }

func TestEachFileHasTheRulesOfItsNearestSite(t *testing.T) {
	c := openCheckout(t, "each-file-has-the-rules-of-its-nearest-site")
	c.expect("README.md", links{"/oven/": plain})
	c.expect("site/index.html", links{"/oven/": plain})
	c.expect("docs/index.md", links{"/oven/": ok})
	c.expect("docs/inner/src/a.md", links{"/a.html": ok, "/oven/": suspect})
	c.expect("docs/inner/README.md", links{"/oven/": ok})
	c.expect("manual/a.md", links{"/a/": ok, "/oven/": suspect})
}

func TestOtherToolsConfigsAreNoSites(t *testing.T) {
	for name, content := range (files{
		"config.toml": `base_url = "https://a.org"`, "_config.yml": "source_dir: source",
		"conf.py": "extensions = []  # 'myst_parser'", "astro.config.mjs": "export default {}",
	}) {
		c := newCheckout(t, files{name: content, "content/a.md": page("a: b"), "src/content/docs/a.md": ""})
		c.expect("content/a.md", links{"/none": plain})
		c.expect("src/content/docs/a.md", links{"/none": plain})
	}
}

func TestTheNoteNamesAConfigThatCannotBeRead(t *testing.T) {
	c := newCheckout(t, files{"mkdocs.yml": "a: [", "docs/a.md": "# A", "docs/b.md": "", "unused/book.toml": ""})
	var checks sync.WaitGroup
	for _, file := range []string{"docs/a.md", "docs/b.md", "docs/a.md"} {
		checks.Go(func() { c.expect(file, links{"a.md#a": ok, "a.md#b": suspect}) })
	}
	checks.Wait()
	note := c.finder.PageAt(c.files, "docs/a.md").Note()
	if !strings.Contains(note, "MkDocs, with default settings because mkdocs.yml cannot be read") {
		t.Errorf("the note is %q", note)
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	newCheckout(t, files{
		"_config.yml": "\ufeffbaseurl: /b\r\n",
		"a.md":        "\ufeff---\r\npermalink: /one/\r\n---\r\n## Title\r\n",
		"b.md":        utf16("---\npermalink: /two/\n---\n## Title\n"),
	}).expect("a.md", links{"/b/one/#title": ok, "/b/two/#title": ok})
}

func TestWhatTheBuildMaySupply(t *testing.T) {
	c := openCheckout(t, "what-the-build-may-supply")
	c.expect("docs/index.md", links{
		"api/door.md#hinge": needsBuild, "api/door/": needsBuild, "gone.html": suspect, "gone.md": plain,
		"sub/a.md#oven.Door": needsBuild, "#banner": needsBuild, "#footer": suspect,
		"/oven/sub/a/": ok, "/sub/a/": suspect, "/other-project/": needsBuild, "sitemap.xml": needsBuild,
		"{{ config.url }}": plain, "@ref": plain,
	})
	c.expect("theme/main.html",
		links{"sub/a/": needsBuild, "#anything": needsBuild, "/oven/sub/a/": ok, "/oven/b/": suspect})
}

func TestAProjectUnderItsRepositorysName(t *testing.T) {
	c := newCheckout(t, files{"book.toml": "", "src/a.md": ""})
	project := "/" + filepath.Base(c.files.Root())
	c.expect("src/a.md", links{project + "/a.html": needsBuild, project + "/b.html": suspect})
}

func TestRedirectsOfHosts(t *testing.T) {
	openCheckout(t, "redirects-of-hosts").expect("new/a.md", links{
		"/old#here": ok, "/old#there": suspect, "/older/": ok, "/was/a": ok, "/was/b": suspect, "/v/a": ok,
		"/gone": suspect, "/other": suspect, "/loop": suspect, "/chat": needsBuild, "/find?id=1": ok,
	})
}

func TestIncludes(t *testing.T) {
	c := openCheckout(t, "includes")
	c.expect("src/top.md", links{"a.md#twice-1": ok, "a.md#deep": ok, "a.md#twice-2": suspect})
	c.expect("src/parts/b.md", links{"top.md": ok, "none.md": plain})
	for text, want := range map[string]outcome{"[a][Shared]": ok, "[shared][]": ok, "[a][other]": plain} {
		if got, _ := c.check("src/a.md", extract.Link{Text: text, Flaw: extract.UndefinedLabel}); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestIncludesThatMultiplyAreCutShort(t *testing.T) {
	content := files{"book.toml": ""}
	for i := range 8 {
		content[fmt.Sprintf("src/%d.md", i)] = strings.Repeat(fmt.Sprintf("{{#include %d.md}}\n", i+1), 20)
	}
	newCheckout(t, content).expect("src/0.md", links{"#any": needsBuild})
}

func TestNothingIsReadOutsideTheRoot(t *testing.T) {
	dir := treetest.Write(t, files{
		"private.md": "# Private", "root/book.toml": "", "root/src/linked.md": "-> ../../private.md",
		"root/src/a.md": "{{#include ../../private.md}}\n{{#include linked.md}}",
	})
	c := &checkout{T: t, files: treetest.Open(t, filepath.Join(dir, "root"))}
	c.expect("src/a.md", links{"#private": suspect, "linked.md#private": plain, "../../private.md#private": plain})
}

func TestANearMissIsNamed(t *testing.T) {
	c := newCheckout(t, files{"mkdocs.yml": "", "docs/a.md": "## Doors & racks"})
	if _, detail := c.check("docs/a.md", extract.Link{URL: "#doors--racks"}); !strings.HasSuffix(detail, "#doors-racks") {
		t.Errorf("the detail is %q", detail)
	}
}
