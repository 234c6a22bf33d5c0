package site_test

import (
	"testing"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

func TestMkDocs(t *testing.T) {
	c := openCheckout(t, "mkdocs")
	c.expect("docs/use/clean.md", links{
		"bake.md#жар": ok, "bake.md#2.0": ok, "bake.md#inside": ok, "bake.md/#included": ok, "../README.md": ok,
		"../bake/": ok, "bake/": suspect, "../bake.md": plain, "/": ok, "/old/#inside": ok, "/use/": suspect,
		"../oven.png": ok, "../../oven.png": ok, "none.png": plain, "../../LICENSE.md": suspect, "/none.md": broken,
	})
}

func TestMkDocsPlugins(t *testing.T) {
	c := openCheckout(t, "mkdocs-plugins")
	c.expect("docs/a.md", links{
		"deep/b.html": ok, "deep/b/": suspect, "b.md": ok, "reference/x.md": needsBuild, "c.md": suspect,
	})
	if got, _ := c.check("docs/a.md",
		extract.Link{Text: "[Door][oven.Door]", Flaw: extract.UndefinedLabel}); got != needsBuild {
		t.Errorf("a label for mkdocstrings is %s", got)
	}
}

func TestMdBook(t *testing.T) {
	c := openCheckout(t, "mdbook")
	c.expect("text/a.md", links{
		"use/index.html#use": ok, "use/index.md": ok, "use/README.md": suspect,
		"index.html": ok, "old.md#use": ok, "a.html#moved": ok,
		"unlisted.md": suspect, "none.md": plain, "none.html": suspect, "../std/index.html": needsBuild,
		"../other/a.md": needsBuild, "../a.md": plain,
	})
	c.expect("text/SUMMARY.md", links{"use/README.md": ok})
	for file, want := range map[string]outcome{"text/SUMMARY.md": outcome(verdict.Placeholder), "text/a.md": plain} {
		if got, _ := c.check(file, extract.Link{Text: "[Later]()", Flaw: extract.EmptyAddress}); got != want {
			t.Errorf("an empty address in %s is %s", file, got)
		}
	}
}

func TestMdBookWithAPreprocessor(t *testing.T) {
	for command, want := range map[string][2]outcome{
		"python3 rules.py": {needsBuild, needsBuild}, "mdbook-mermaid": {suspect, plain},
	} {
		c := newCheckout(t, files{"book.toml": "[preprocessor.x]\ncommand = '" + command + "'", "src/a.md": ""})
		c.expect("src/a.md", links{
			"oven.door": want[0], "none.html": suspect, "use/none": suspect, "#none": suspect, "none.md": plain,
		})
		if got, _ := c.check("src/a.md",
			extract.Link{Text: "[Door][oven.door]", Flaw: extract.UndefinedLabel}); got != want[1] {
			t.Errorf("with %s a label is %s", command, got)
		}
	}
}

func TestVitePress(t *testing.T) {
	openCheckout(t, "vitepress").expect("src/en/use/index.md", links{
		"/use/a#part": ok, "./a.html": ok, "/use/a.md": ok, "/use/": ok,
		"/use/a/": suspect, "/en/use/a": suspect, "/oven/use/a": ok,
		"/logo.svg": ok, "/none.svg": suspect, "../../../art/x.png": ok, "/tags/bread": needsBuild, "/none.md": broken,
	})
}

func TestStarlight(t *testing.T) {
	const docs = "src/content/docs/"
	openCheckout(t, "starlight").expect(docs+"index.md", links{
		"/use/my-oven/": ok, "/de/use/my-oven/": ok, "/de/#start": ok, "/nur/": suspect,
		"/chosen/": ok, "/a/": suspect, "/draft/": suspect,
		"#_top": ok, "/use/my-oven/#top-rack": needsBuild, "/old/": ok,
		"/about": ok, "/tags/bread/": needsBuild, "/a.pdf": ok,
		"../../art.png": ok, "~/art.png": ok, "a.md": suspect, "none.md": plain, "/parts/#hinge": needsBuild,
	})
}

func TestDocusaurus(t *testing.T) {
	const french = "web/i18n/fr/docusaurus-plugin-content-docs/current/"
	c := openCheckout(t, "docusaurus")
	c.expect("manual/01-use/x.md", links{
		"bake#part": ok, "./02-bake.md": ok, "01-use/README.md": ok,
		"/docs/next/use/": ok, "grill": ok, "x": suspect, "../top": ok,
		"/docs/next/1.2-notes": ok, "/docs/new": ok, "/docs/1.0/was": ok,
		"/docs/was": suspect, "/oven/ref/door": ok, "/old": ok,
		"/blog": ok, "/blog/2025/01/02/hello": ok, "/blog/own": ok, "/blog/tags/x": needsBuild, "/team": ok, "/a.png": ok,
		"@site/static/a.png": ok, "../_part.mdx": suspect, "none.md": plain,
	})
	c.expect(french+"only.md", links{"/docs/next/only": ok, "/docs/next/top": ok, "01-use/x.md": ok})
}

func TestSphinx(t *testing.T) {
	openCheckout(t, "sphinx").expect("docs/use/b.md", links{
		"hot_air": ok, "#hot_air": ok, "from-rst": ok, "cold-air": suspect, "oven.Door": needsBuild,
		"a": ok, "/use/a.md#doors--racks": ok, "a.html#hot-air": ok, "a.md#news": ok,
		"../c.rst": ok, "../c.html#any": outcome(verdict.AnchorNotChecked),
		"/_static/a.png": ok, "../../setup.py": ok, "none.md": plain,
	})
}

func TestJekyll(t *testing.T) {
	c := openCheckout(t, "jekyll")
	c.expect("index.html", links{
		"/oven/about/#part": ok, "/about/": suspect, "us": ok, "guides/use/Bake/": ok,
		"data/x/": suspect, "archive/a": ok, "main.css": ok,
		"news/big/day/2025/01/02/Hello-there/": ok, "2025/01/03/hidden/": suspect, "notes/a.html": suspect, "about.md": ok,
		"{{ site.baseurl }}/about/": ok, "{{ site.url }}{{ site.baseurl }}/none/": suspect, "{{ page.url }}": plain,
		`{{ "about/" | relative_url }}#part`: ok, "{{ '/about/#none' | absolute_url }}": suspect,
		"{{ site.baseurl }}{% link _guides/use/Bake.md %}": ok,
		"{% link about.md %}#none":                         suspect, "{% link none.md %}": broken,
		"{% post_url 2025-1-2-Hello there %}": ok, "{% post_url 2025-01-02-none %}": broken,
	})
	c.expect("README.md", links{"about/": ok, "notes": plain, "#none": plain})
	c.expect("notes/a.md", links{"../about/": plain})
}

func TestMkDocsIncludesEachSnippetOfABlock(t *testing.T) {
	c := newCheckout(t, files{
		"mkdocs.yml": "", "docs/a.md": "--8<--\r\none.md\r\n\r\n; off.md\r\ndocs/in/two.md:part\r\n--8<--\r\n## After\r\n",
		"one.md": "# One", "off.md": "# Off", "docs/in/two.md": "# Two",
	})
	c.expect("docs/a.md", links{"#one": ok, "#two": ok, "#after": ok, "#off": suspect})
	c.expect("docs/in/two.md", links{"#one": ok})
}

func TestVitePressWithItsOwnSlugs(t *testing.T) {
	openCheckout(t, "vitepress-with-its-own-slugs").expect("a.md",
		links{"#oven-v2": ok, "#Oven-v2-": needsBuild, "#Oven-v3-": suspect, "#Door": suspect})
}
