package site_test

import "testing"

// Each anchor is the one that the real generator gave the heading.
func TestHeadingSlugs(t *testing.T) {
	const headings = "## Doors & racks\n## Crème `bake(t, n)`\n## 2. Preheat\n" +
		"## v1.2 oven_temp\n## Again\n## Again\n## Named {#own}\n"
	for _, c := range []struct {
		config, settings, file string
		anchors                []string
	}{
		{"mkdocs.yml", "", "docs/a.md", []string{"doors-racks", "creme-baket-n", "2-preheat", "v12-oven_temp", "again_1"}},
		{
			".vitepress/config.js", "", "a.md", []string{
				"doors-racks", "creme-bake-t-n", "_2-preheat", "v1-2-oven-temp", "again-1",
			},
		},
		{
			"conf.py", "extensions = ['myst_parser']", "a.md", []string{
				"doors-racks", "creme-bake-t-n", "preheat", "v1-2-oven-temp",
			},
		},
		{"hugo.toml", "", "content/a.md", githubAnchors},
		{"book.toml", "", "src/a.md", githubAnchors},
		{"_config.yml", "", "a.md", githubAnchors},
		{"docusaurus.config.js", "", "docs/a.md", githubAnchors},
		{"astro.config.mjs", "import s from '@astrojs/starlight'", "src/content/docs/a.md", githubAnchors},
	} {
		t.Run(c.config, func(t *testing.T) {
			want := links{
				"#own": ok, "#named": suspect, "#Again": suspect, "#again-2": suspect,
				"#doors-racks": suspect, "#doors--racks": suspect,
			}
			for _, anchor := range c.anchors {
				want["#"+anchor] = ok
			}
			newCheckout(t, files{c.config: c.settings, c.file: page("title: A") + headings}).expect(c.file, want)
		})
	}
}

var githubAnchors = []string{"doors--racks", "cr%C3%A8me-baket-n", "2-preheat", "v12-oven_temp", "again-1"}
