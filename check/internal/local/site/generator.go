package site

import (
	"path"
	"regexp"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/tree"
)

// generators are tried in this order where one folder has several configs.
var generators = []generatorKind{
	{"MkDocs", []string{"mkdocs.yml", "mkdocs.yaml"}, openMkDocs},
	{"Docusaurus", configNames(scriptExtensions, "docusaurus.config"), openDocusaurus},
	{"VitePress", configNames(scriptExtensions, ".vitepress/config", ".vitepress/config/index"), openVitePress},
	{"Starlight", configNames(scriptExtensions, "astro.config"), openStarlight},
	{"mdBook", []string{"book.toml"}, openMdBook},
	{"Sphinx with MyST", []string{"conf.py"}, openSphinx},
	{"Hugo", configNames(hugoFormats, "hugo", "config/_default/hugo", "config/_default/config", "config"), openHugo},
	{"Jekyll", []string{"_config.yml", "_config.yaml", "_config.toml"}, openJekyll},
}

func configNames(extensions []string, stems ...string) (names []string) {
	for _, stem := range stems {
		names = append(names, tree.WithExtensions(stem, extensions...)...)
	}
	return names
}

// A generatorKind recognises the sites of one generator.
type generatorKind struct {
	name string
	// configs are the names of its config file, from the site's folder.
	configs []string
	// open reads the config, and fills in s.profile. It returns nil if the file is some other tool's.
	open func(s *site) generator
}

// openAt returns nil if a folder has no site of this kind.
func (k generatorKind) openAt(files *tree.Tree, dir string) *site {
	for _, name := range k.configs {
		if name = path.Join(dir, name); files.IsFile(name) {
			if s := k.openConfig(files, dir, name); s.generator != nil {
				return s
			}
		}
	}
	return nil
}

func (k generatorKind) openConfig(files *tree.Tree, dir, configFile string) *site {
	s := newSite(k.name, files, dir, configFile)
	s.withRemoved = sync.OnceValue(func() *site { return k.openConfig(files.WithRemoved(), dir, configFile) })
	s.generator = k.open(s)
	return s
}

// A generator does what cannot be said in a [profile].
type generator interface {
	// publish gives a file of the content its address, and adds its routes to the site.
	publish(s *site, p *Page)
	// check follows a link's destination. It deals with the generator's own ways
	// to write one, and leaves the rest to [site.follow].
	check(s *site, ref reference) Result
}

// A profile is a generator's defaults, as one site's config has changed them.
// Folders are names in the tree. Addresses start with "/" and leave out the base.
type profile struct {
	content []*section
	// static folders are served as they are.
	static []string
	// overlays are served too, but belong to a theme or have other uses.
	overlays []string
	// templates are the folders of layouts, whose HTML ends up in many pages.
	templates []string
	// components are other folders whose files, unless they are content, end up in pages that cannot be told.
	components []string
	// skips tells the files and folders in the content that the generator does not read.
	skips func(name string) bool

	// excluded are patterns of the files that the config keeps from being published, from the top of their section.
	excluded []string
	// extensions are those of the files that become pages.
	extensions []string
	// usesFrontMatter is set if front matter can change an address.
	usesFrontMatter bool

	// base is the path that the site is served under, such as "/manual".
	base string
	// addsBase is set if the generator puts the base before a link that starts with "/".
	addsBase bool
	// hasNeighbours is set if such sites are often served side by side, and link to each other with "..".
	hasNeighbours bool
	// pageLinks and assetLinks say which links the generator takes for paths of source files.
	pageLinks, assetLinks linkReach
	// rewritesHTML is set if it does the same for the links in raw HTML.
	rewritesHTML bool
	// generated are patterns of the addresses that come from no one file, such as lists of tags.
	generated []string
	// fileMaker names a plugin or module that may add source files during the build.
	fileMaker string

	// slugs make an anchor of a heading. There are several where the config leaves a doubt.
	slugs []slugRule
	// hasOwnSlugs is set if the config makes anchors by a function of its own, so that slugs are guesses.
	hasOwnSlugs bool
	// repeatSeparator stands between a repeated slug and its number. It is "-" if empty.
	repeatSeparator string
	// allMDX is set if .md files are read as MDX too.
	allMDX bool
	// terms matches what gets an anchor as a heading does, in its first group.
	terms *regexp.Regexp
	// ids are on every page. builtIDs matches those that the build numbers or derives.
	ids      []string
	builtIDs *regexp.Regexp
	includes []includeRule
	// appended files are included at the end of every page.
	appended []string
	// makesAnchors tells a page whose text has the build add headings to it.
	makesAnchors func(text []byte) bool
	// readsComments is set if a hook may replace an HTML comment.
	readsComments bool
	// labelResolver names what resolves a [text][label] that has no definition.
	labelResolver string
	// tableOfContents is the file in which [text]() marks a page that is still to be written.
	tableOfContents string
}

// A section is a folder of content.
type section struct {
	dir string
	// prefix is the address that its pages are under, such as "/fr/docs".
	prefix string
	// language is the part of the prefix that says the language, such as "/fr".
	language string
	// original is the folder that this one translates, which supplies the files that it lacks.
	original string
}

// linkReach says how far a generator goes to find the file that a link names.
type linkReach uint8

const (
	noFiles        linkReach = iota // a link is an address, and is left as it is
	filesInContent                  // a relative link names a file of the content
	filesFromRoot                   // so does a link that starts with "/"
	filesAnywhere                   // the file may also be outside the content
)
