package site_test

import (
	"testing"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

func TestMkDocs(t *testing.T) {
	c := newCheckout(t, files{
		"mkdocs.yml": `markdown_extensions:
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
  - toc: {slugify: !!python/name:pymdownx.slugs.uslugify }
  - pymdownx.snippets: {base_path: [parts]}
plugins:
  - redirects: {redirect_maps: {old.md: use/bake.md}}
`,
		"docs/README.md": "", "docs/oven.png": "", "LICENSE.md": "", "parts/p.md": "## Included",
		"docs/use/bake.md": "## Жар\n## Year { id=\"2.0\" }\n!!! note\n\n    ## Inside\n\n--8<-- \"p.md\"\n", "docs/use/clean.md": "",
	})
	c.expect("docs/use/clean.md", links{
		"bake.md#жар": ok, "bake.md#2.0": ok, "bake.md#inside": ok, "bake.md/#included": ok, "../README.md": ok,
		"../bake/": ok, "bake/": suspect, "../bake.md": plain, "/": ok, "/old/#inside": ok, "/use/": suspect,
		"../oven.png": ok, "../../oven.png": ok, "none.png": plain, "../../LICENSE.md": suspect, "/none.md": broken,
	})
}

func TestMkDocsPlugins(t *testing.T) {
	c := newCheckout(t, files{
		"mkdocs.yml": "INHERIT: base.yml\nplugins: {gen-files: {}, mkdocstrings: {}, autolinks: {}}", "base.yml": "use_directory_urls: false",
		"docs/a.md": "", "docs/deep/b.md": "",
	})
	c.expect("docs/a.md", links{"deep/b.html": ok, "deep/b/": suspect, "b.md": ok, "reference/x.md": needsBuild, "c.md": suspect})
	if got, _ := c.check("docs/a.md", extract.Link{Text: "[Door][oven.Door]", Flaw: extract.UndefinedLabel}); got != needsBuild {
		t.Errorf("a label for mkdocstrings is %s", got)
	}
}

func TestMdBook(t *testing.T) {
	c := newCheckout(t, files{
		"book.toml":       "[book]\nsrc = 'text'\n[output.html.redirect]\n'/old.html' = 'use/index.html'\n'/a.html#moved' = 'use/index.html'",
		"text/SUMMARY.md": "- [A](./a.md)\n- [B](<use/README.md>)\n- [Later]()", "text/a.md": "", "text/use/README.md": "# Use", "text/unlisted.md": "",
	})
	c.expect("text/a.md", links{
		"use/index.html#use": ok, "use/index.md": ok, "use/README.md": suspect, "index.html": ok, "old.md#use": ok, "a.html#moved": ok,
		"unlisted.md": suspect, "none.md": plain, "none.html": suspect, "../std/index.html": needsBuild, "../other/a.md": needsBuild, "../a.md": plain,
	})
	c.expect("text/SUMMARY.md", links{"use/README.md": ok})
	for file, want := range map[string]outcome{"text/SUMMARY.md": outcome(verdict.Placeholder), "text/a.md": plain} {
		if got, _ := c.check(file, extract.Link{Text: "[Later]()", Flaw: extract.EmptyAddress}); got != want {
			t.Errorf("an empty address in %s is %s", file, got)
		}
	}
}

func TestMdBookWithAPreprocessor(t *testing.T) {
	for command, want := range map[string][2]outcome{"python3 rules.py": {needsBuild, needsBuild}, "mdbook-mermaid": {suspect, plain}} {
		c := newCheckout(t, files{"book.toml": "[preprocessor.x]\ncommand = '" + command + "'", "src/a.md": ""})
		c.expect("src/a.md", links{"oven.door": want[0], "none.html": suspect, "use/none": suspect, "#none": suspect, "none.md": plain})
		if got, _ := c.check("src/a.md", extract.Link{Text: "[Door][oven.door]", Flaw: extract.UndefinedLabel}); got != want[1] {
			t.Errorf("with %s a label is %s", command, got)
		}
	}
}

func TestVitePress(t *testing.T) {
	newCheckout(t, files{
		".vitepress/config/index.ts":  "import { shared } from './shared'\nexport default { ...shared, sidebar: { base: '/x/', items: [] } }",
		".vitepress/config/shared.ts": "export const shared = define({ srcDir: 'src', base: '/oven/', rewrites: { 'en/:rest*': ':rest*' } })",
		"src/en/use/a.md":             "<!--@include: @/parts/p.md-->", "src/en/use/index.md": "", "src/parts/p.md": "## Part",
		"src/public/logo.svg": "", "src/tags/[tag].md": "", "art/x.png": "",
	}).expect("src/en/use/index.md", links{
		"/use/a#part": ok, "./a.html": ok, "/use/a.md": ok, "/use/": ok, "/use/a/": suspect, "/en/use/a": suspect, "/oven/use/a": ok,
		"/logo.svg": ok, "/none.svg": suspect, "../../../art/x.png": ok, "/tags/bread": needsBuild, "/none.md": broken,
	})
}

func TestStarlight(t *testing.T) {
	const docs = "src/content/docs/"
	newCheckout(t, files{
		"astro.config.mjs": "import starlight from '@astrojs/starlight'\nimport moved from './moved.js'\nconst locales = { root: {}, de: {} }\n" +
			"export default { redirects: moved, integrations: [starlight({ locales })] }",
		"moved.js":               "export default { '/old': '/use/my-oven/' }",
		docs + "Use/My Oven.mdx": "import Racks from '~/Racks.astro'\n\n<Racks/>", docs + "index.md": "## Start",
		docs + "a.md": page("slug: chosen"), docs + "draft.md": page("draft: true"), docs + "de/nur.md": "",
		docs + "parts.mdx": "import Parts from '@widgets/Parts.astro'", "src/widgets/Parts.astro": "<Fragment set:html={list} />",
		"src/Racks.astro": "<h2 id={name}>", "src/pages/about.astro": "", "src/pages/tags/[tag].astro": "", "src/art.png": "", "public/a.pdf": "",
	}).expect(docs+"index.md", links{
		"/use/my-oven/": ok, "/de/use/my-oven/": ok, "/de/#start": ok, "/nur/": suspect, "/chosen/": ok, "/a/": suspect, "/draft/": suspect,
		"#_top": ok, "/use/my-oven/#top-rack": needsBuild, "/old/": ok, "/about": ok, "/tags/bread/": needsBuild, "/a.pdf": ok,
		"../../art.png": ok, "~/art.png": ok, "a.md": suspect, "none.md": plain, "/parts/#hinge": needsBuild,
	})
}

func TestDocusaurus(t *testing.T) {
	const french = "web/i18n/fr/docusaurus-plugin-content-docs/current/"
	c := newCheckout(t, files{
		"web/docusaurus.config.ts": `export default { baseUrl: '/oven/', presets: [['classic', { docs: { path: '../manual' } } satisfies Options]],
			plugins: [['@docusaurus/plugin-content-docs', { id: 'api', path: 'api', routeBasePath: 'ref' }],
				['client-redirects', { redirects: [{ from: ['/old'], to: '/ref/door' }] }]] }`,
		"web/versions.json": `["2.0", "1.0"]`, "web/versioned_docs/version-2.0/new.md": "", "web/versioned_docs/version-1.0/was.md": "",
		"manual/01-use/02-bake.md": "import Part from '../_part.mdx'\n\n<Part/>", "manual/01-use/README.md": "", "manual/_part.mdx": "## Part",
		"manual/01-use/x.md": page("id: grill"), "manual/01-use/y.md": page("slug: /top"), "manual/1.2-notes.md": "", french + "only.md": "",
		"web/api/door.md": "", "web/blog/2025-01-02-hello/index.md": "", "web/blog/b.md": page("slug: own"),
		"web/src/pages/team.tsx": "", "web/static/a.png": "",
	})
	c.expect("manual/01-use/x.md", links{
		"bake#part": ok, "./02-bake.md": ok, "01-use/README.md": ok, "/docs/next/use/": ok, "grill": ok, "x": suspect, "../top": ok,
		"/docs/next/1.2-notes": ok, "/docs/new": ok, "/docs/1.0/was": ok, "/docs/was": suspect, "/oven/ref/door": ok, "/old": ok,
		"/blog": ok, "/blog/2025/01/02/hello": ok, "/blog/own": ok, "/blog/tags/x": needsBuild, "/team": ok, "/a.png": ok,
		"@site/static/a.png": ok, "../_part.mdx": suspect, "none.md": plain,
	})
	c.expect(french+"only.md", links{"/docs/next/only": ok, "/docs/next/top": ok, "01-use/x.md": ok})
}

func TestSphinx(t *testing.T) {
	newCheckout(t, files{
		"docs/conf.py":  "extensions = [\n  'myst_parser', 'sphinx.ext.autodoc']\nmyst_heading_anchors = 2",
		"docs/use/a.md": "(Hot_Air)=\n## Doors & racks\n```{include} ../../NEWS.md\n:start-line: 1\n```\n",
		"docs/use/b.md": "", "docs/c.rst": ".. _from-rst:\n", "docs/_static/a.png": "", "NEWS.md": "## News", "setup.py": "",
	}).expect("docs/use/b.md", links{
		"hot_air": ok, "#hot_air": ok, "from-rst": ok, "cold-air": suspect, "oven.Door": needsBuild,
		"a": ok, "/use/a.md#doors--racks": ok, "a.html#hot-air": ok, "a.md#news": ok, "../c.rst": ok, "../c.html#any": needsBuild,
		"/_static/a.png": ok, "../../setup.py": ok, "none.md": plain,
	})
}

func TestJekyll(t *testing.T) {
	c := newCheckout(t, files{
		"_config.yml": "baseurl: /oven\npermalink: pretty\nexclude: [notes]\ncollections: {guides: {output: true}, data: {}}\n" +
			"defaults: [{scope: {path: old}, values: {permalink: /archive/:basename}}]",
		"index.html": page(), "about.md": page("redirect_from: /us") + "{% include part.md %}", "_includes/part.md": "## Part",
		"_guides/use/Bake.md": page(), "_data/x.md": page(), "old/a.md": page(), "main.scss": page(), "README.md": "", "notes/a.md": "",
		"news/_posts/2025-1-2-Hello there.md": page("categories: Big day"), "_posts/2025-01-03-hidden.md": page("published: false"),
	})
	c.expect("index.html", links{
		"/oven/about/#part": ok, "/about/": suspect, "us": ok, "guides/use/Bake/": ok, "data/x/": suspect, "archive/a": ok, "main.css": ok,
		"news/big/day/2025/01/02/Hello-there/": ok, "2025/01/03/hidden/": suspect, "notes/a.html": suspect, "about.md": ok,
		"{{ site.baseurl }}/about/": ok, "{{ site.url }}{{ site.baseurl }}/none/": suspect, "{{ page.url }}": plain,
		`{{ "about/" | relative_url }}#part`: ok, "{{ '/about/#none' | absolute_url }}": suspect,
		"{{ site.baseurl }}{% link _guides/use/Bake.md %}": ok, "{% link about.md %}#none": suspect, "{% link none.md %}": broken,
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
	newCheckout(t, files{
		".vitepress/config.ts": "import {markdown} from './shared'\nexport default {markdown}",
		".vitepress/shared.ts": "export const markdown = {anchor: {slugify}}", "a.md": "## Oven (v2)\n## Door {#hatch}",
	}).expect("a.md", links{"#oven-v2": ok, "#Oven-v2-": needsBuild, "#Oven-v3-": suspect, "#Door": suspect})
}

func TestAViteAppsPage(t *testing.T) {
	c := newCheckout(t, files{
		"app/vite.config.ts": "", "app/index.html": "", "app/README.md": "", "app/src/main.ts": "", "app/public/logo.svg": "", "index.html": "",
		"app/admin/index.html": "",
	})
	c.expect("app/admin/index.html", links{"/src/main.ts": ok, "/logo.svg": ok, "/none.svg": plain})
	c.expect("app/index.html", links{"/src/main.ts": ok, "/logo.svg": ok, "/none.svg": suspect, "none.svg": plain})
	c.expect("app/README.md", links{"/logo.svg": plain})
	c.expect("index.html", links{"/logo.svg": plain})
}
