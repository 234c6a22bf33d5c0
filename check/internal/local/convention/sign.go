package convention

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A sign shows that a folder may hold a site. It would be there if every link worked.
type sign struct {
	kind signKind
	dir  string
	// evidence names it for the user.
	evidence string
}

type signKind uint8

const (
	noSign          signKind = iota
	generatorSign            // a generator's config, or its name among the dependencies or in a build script
	vaultSign                // the settings of a vault, in which a link is a note's name
	wikiSign                 // a wiki's own pages. There a link is a name too, in any letter case
	docsifySign              // the page that loads docsify, from whose folder every link starts
	frontMatterSign          // pages with a site's front matter
	neighbourSign            // a known generator's site nearby, into which a build may copy the file
	htmlSign                 // the file is itself a page for browsers
)

func (s sign) isByName() bool { return s.kind == vaultSign || s.kind == wikiSign }

// isBroad reports whether the sign is likely to cover documents that are read on GitHub too.
func (s sign) isBroad() bool {
	if s.kind == generatorSign {
		return s.dir == "."
	}
	return s.kind == frontMatterSign
}

var (
	generatorConfig = lazyregexp.New(`^(?:` +
		`(?:astro|blume|contentlayer|docusaurus|eleventy|gridsome|next|nuxt|rspress|source|vocs)\.config\.\w+|` +
		`\.eleventy\.c?js|gatsby-config\.\w+|\.vuepress|\.vitepress|\.dumirc\.\w+|_config\.(?:ya?ml|ts)|` +
		`(?:_quarto|_pkgdown|_bookdown|\.gitbook|antora|myst|retype|nanoc)\.ya?ml|(?:book|docfx|docs|mint)\.json|` +
		`(?:zola|zensical)\.toml|pelicanconf\.py|make\.jl|\.nojekyll|CNAME)$`)
	// manifest matches the files that list dependencies or build steps, and generatorName what they say of a generator.
	manifest = lazyregexp.New(
		`^(?:package\.json|Gemfile|requirements.*\.txt|(?:pyproject|config|netlify)\.toml|Makefile|[Jj]ustfile|build\.sh)$`)
	generatorName = lazyregexp.New(`"(?:astro|next|nuxt|@sveltejs/kit)" *:|(?m:^base_url *=)|\b(?:` +
		`bridgetown|docfx|docsify|docusaurus|eleventy|fumadocs|gatsby|gitbook|github-pages|hexo|honkit|hugo|jekyll|` +
		`lektor|metalsmith|middleman|mintlify|nanoc|nextra|nikola|pandoc|pelican|rspress|vitepress|vuepress|zola)\b`)
	// vaultFile matches what Obsidian, Foam and Quartz keep beside their notes.
	vaultFile = lazyregexp.New(`^(?:\.obsidian|publish\.css|\.foam|quartz\.config\.\w+)$`)
	// wikiFile matches what GitHub's wikis and Gollum have.
	wikiFile = lazyregexp.New(`^Home\.md$|(?:^|/)_(?:Sidebar|Footer)\.md$`)
)

func (l *Learner) signOf(files *tree.Tree, file string) sign {
	dir := path.Dir(file)
	switch {
	case document.FormatOf(file) == document.HTML:
		return sign{htmlSign, topFolder(".", file), "its HTML"}
	case !document.IsPageSource(file):
		return sign{}
	case dir == "." && document.IsReadme(file):
		return sign{} // GitHub shows it, whatever else is made of it.
	}
	return l.signs.Get(files.Place(dir), func() sign {
		if s := l.configSignAbove(files, file); s.kind != noSign {
			return s
		}
		top := topFolder(".", file)
		if hasFrontMatterIn(files, dir) && l.hasPages.Get(files.Place(top), func() bool { return hasSitePages(files, top) }) {
			return sign{frontMatterSign, top, "the front matter"}
		}
		for _, above := range tree.FoldersAbove(file) {
			if content := l.Known.ContentNear(files, above); len(content) > 0 {
				return sign{neighbourSign, above, "the site in " + content[0] + "/"}
			}
		}
		return sign{}
	})
}

// configSignAbove returns the nearest. But each folder of a wiki may have a sidebar, so of those it takes the highest.
func (l *Learner) configSignAbove(files *tree.Tree, file string) (found sign) {
	for _, dir := range tree.FoldersAbove(file) {
		s := l.configSigns.Get(files.Place(dir), func() sign { return configSignIn(files, dir) })
		isSameWiki := found.isByName() && s.isByName()
		if found.kind == noSign || isSameWiki {
			found = s
		}
	}
	return found
}

// topFolder returns the folder directly in dir that holds a file, or dir if the file is directly in that.
func topFolder(dir, file string) string {
	below, _ := tree.Within(dir, file)
	if first, _, isNested := strings.Cut(below, "/"); isNested {
		return path.Join(dir, first)
	}
	return dir
}

// configSignIn prefers the signs that also say how links are read.
func configSignIn(files *tree.Tree, dir string) (found sign) {
	for _, entry := range files.List(dir) {
		switch base := path.Base(entry.Name); {
		case vaultFile().MatchString(base):
			return sign{vaultSign, dir, entry.Name}
		case wikiFile().MatchString(entry.Name):
			return sign{wikiSign, dir, entry.Name}
		case base == "index.html" && bytes.Contains(files.Head(entry.Name, tree.MaxHeadBytes), []byte("$docsify")):
			return sign{docsifySign, dir, entry.Name}
		case generatorConfig().MatchString(base), namesGenerator(files, entry.Name):
			found = sign{generatorSign, dir, entry.Name}
		}
	}
	return found
}

func namesGenerator(files *tree.Tree, file string) bool {
	return manifest().MatchString(path.Base(file)) && generatorName().Match(files.Head(file, tree.MaxHeadBytes))
}

var (
	// siteSettings mean nothing outside a site, whereas any document may have documentSettings.
	siteSettings     = strings.Fields("layout permalink slug sidebar_position sidebar_label nav_order weight")
	documentSettings = strings.Fields("title date id")
)

// pageSigns reports whether a file has the settings of a document, and whether they clearly are those of a site's page.
func pageSigns(files *tree.Tree, file string) (isDocument, isSitePage bool) {
	if !document.IsPageSource(file) {
		return false, false
	}
	settings := siteconfig.FrontMatterOf(files, file)
	has := func(key string) bool { return settings.Get(key) != nil }
	if has("about") { // It is one of GitHub's templates for an issue.
		return false, false
	}
	isSitePage = document.FormatOf(file) == document.MDX || slices.ContainsFunc(siteSettings, has)
	return isSitePage || slices.ContainsFunc(documentSettings, has), isSitePage
}

// hasFrontMatterIn reports whether any file directly in a folder has some.
func hasFrontMatterIn(files *tree.Tree, dir string) bool {
	return slices.ContainsFunc(files.List(dir), func(entry tree.Entry) bool {
		isDocument, _ := pageSigns(files, entry.Name)
		return entry.IsFile() && isDocument
	})
}

// hasSitePages looks in and below a folder for one page with a site's settings, or two with a title.
func hasSitePages(files *tree.Tree, dir string) bool {
	documents := 0
	for file := range files.Files(dir, files.IsLocalOnly) {
		isDocument, isSitePage := pageSigns(files, file.Name)
		if isDocument {
			documents++
		}
		if isSitePage || documents == 2 {
			return true
		}
	}
	return false
}
