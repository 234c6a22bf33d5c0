package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A docusaurusPlugin is one of the plugins that publish content.
type docusaurusPlugin string

const (
	docsPlugin  docusaurusPlugin = "docs"
	blogPlugin  docusaurusPlugin = "blog"
	pagesPlugin docusaurusPlugin = "pages"
)

// docusaurusLists are patterns of the pages that each plugin adds.
var docusaurusLists = map[docusaurusPlugin]string{docsPlugin: "/{category,tags}/**", blogPlugin: "/{archive,authors,page,tags}/**"}

type docusaurus struct {
	plugins       map[*section]docusaurusPlugin
	locales       []string
	trailingSlash bool
}

var docusaurusPluginName = lazyregexp.New(`^(?:@docusaurus/plugin-|docusaurus-plugin-)?content-(docs|blog|pages)$`)

func openDocusaurus(s *site) generator {
	script := siteconfig.ParseScript(s.withModules(s.configText(s.configFile)))
	s.profile = profile{
		static:          s.paths(script.Find("staticDirectories").Texts()...),
		components:      s.paths("src"),
		extensions:      []string{".md", ".mdx"},
		usesFrontMatter: true,
		base:            basePath(script.Find("baseUrl").Text()),
		addsBase:        true,
		pageLinks:       filesFromRoot,
		assetLinks:      filesAnywhere,
		generated:       []string{"/search"},
		slugs:           []slugRule{document.GitHubSlug},
		allMDX:          true,
		includes:        []includeRule{importRule(s.dir)},
	}
	if s.static == nil {
		s.static = s.paths("static")
	}
	d := &docusaurus{plugins: map[*section]docusaurusPlugin{}, trailingSlash: script.Find("trailingSlash").IsTrue()}
	for _, entry := range s.files.List(s.path("i18n")) {
		d.locales = append(d.locales, path.Base(entry.Name))
	}
	var preset *siteconfig.Value
	for _, group := range script.Groups {
		// A preset or a plugin is a list of its name and its options.
		if items := group.Items(); len(items) > 1 && strings.HasSuffix(items[0].Text(), "classic") {
			preset = items[1]
		} else if len(items) > 1 && docusaurusPluginName().MatchString(items[0].Text()) {
			d.addPlugin(s, docusaurusPlugin(docusaurusPluginName().FindStringSubmatch(items[0].Text())[1]), items[1])
		}
		for _, from := range group.Get("from").Texts() { // The plugin client-redirects.
			s.redirects.Add(from, group.Get("to").Text())
		}
	}
	for _, plugin := range []docusaurusPlugin{docsPlugin, blogPlugin, pagesPlugin} {
		if options := preset.Get(string(plugin)); !options.IsFalse() {
			d.addPlugin(s, plugin, options)
		}
	}
	return d
}

func (d *docusaurus) addPlugin(s *site, plugin docusaurusPlugin, options *siteconfig.Value) {
	dir := string(plugin)
	route := string(plugin)
	if plugin == pagesPlugin {
		dir = "src/pages"
		route = "/"
	}
	dir = s.path(options.Get("path").Or(dir))
	route = options.Get("routeBasePath").Or(route)
	s.excluded = append(s.excluded, options.Get("exclude").Texts()...)
	id := options.Get("id").Text()
	translated := strings.TrimSuffix("docusaurus-plugin-content-"+string(plugin)+"-"+id, "-")
	if plugin != docsPlugin {
		d.addSection(s, plugin, dir, route, translated)
		return
	}
	stem := strings.TrimPrefix(id+"_", "_")
	list, _ := siteconfig.Parse(".yaml", s.configText(s.path(stem+"versions.json"))) // YAML takes a list at the top.
	versions := append(list.Texts(), "current")
	latest := options.Get("lastVersion").Or(versions[0])
	for _, version := range versions {
		folder := "version-" + version
		source := s.path(stem+"versioned_docs", folder)
		prefix := version
		if version == "current" {
			folder = version
			source = dir
			prefix = "next"
		}
		if version == latest {
			prefix = ""
		}
		if chosen := options.Get("versions", version, "path"); chosen != nil {
			prefix = chosen.Text()
		}
		d.addSection(s, plugin, source, path.Join(route, prefix), path.Join(translated, folder))
	}
}

// addSection adds a folder of content, and its translations, which have the given name under i18n/LOCALE.
func (d *docusaurus) addSection(s *site, plugin docusaurusPlugin, dir, route, translated string) {
	sections := []*section{{dir: dir, prefix: basePath(route)}}
	for _, locale := range d.locales {
		sections = append(sections, &section{
			dir: s.path("i18n", locale, translated), prefix: basePath(path.Join(locale, route)),
			language: "/" + locale, original: dir,
		})
	}
	for _, in := range sections {
		d.plugins[in] = plugin
		s.content = append(s.content, in)
	}
	if lists := docusaurusLists[plugin]; lists != "" {
		s.generated = append(s.generated, sections[0].prefix+lists)
	}
}

var (
	// numberPrefix orders files, unless it looks like a date or a version.
	numberPrefix    = lazyregexp.New(`^\d+\s*[-_.]+\s*([^-_.\s].*)$`)
	dateOrVersion   = lazyregexp.New(`^\d+[-_.]\d`)
	datedPost       = lazyregexp.New(`^(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*)$`)
	reactExtensions = []string{".js", ".jsx", ".ts", ".tsx"}
)

func (d *docusaurus) publish(s *site, p *Page) {
	plugin := d.plugins[p.section]
	stem := withoutExtension(p.name)
	if plugin == docsPlugin && path.Base(stem) == "_category_" {
		if slug := siteconfig.Read(s.files, p.file).Get("link", "slug").Text(); slug != "" {
			s.serveList(folderAddress(p.section.prefix, slug))
		}
	}
	if plugin == pagesPlugin && hasExtension(p.name, reactExtensions) {
		p.isSource = true
	}
	if !p.isSource {
		return
	}
	if strings.Contains("/"+p.name, "/_") {
		p.unpublished = "a name that starts with _ is for importing"
	} else if p.meta.Get("draft").IsTrue() {
		p.unpublished = "it is a draft"
	}
	route, isIndex := withoutIndex(stem, "index")
	if plugin == docsPlugin {
		route, isIndex = docRoute(stem, p.meta)
	} else {
		route = p.meta.Get("slug").Or(route)
	}
	if plugin == blogPlugin {
		s.serveList(folderAddress(p.section.prefix))
		isIndex = false
		if p.meta.Get("slug") == nil {
			route = datedPost().ReplaceAllString(route, "$2/$3/$4/$1$5")
		}
	}
	address := folderAddress(p.section.prefix, route)
	s.serve(p, address)
	s.alias(p, strings.TrimSuffix(address, "/")+".html") // The router drops the extension.
	if !isIndex && !d.trailingSlash {
		p.address = cmp.Or(strings.TrimSuffix(address, "/"), "/")
	}
}

func docRoute(stem string, meta *siteconfig.Value) (route string, endsInSlash bool) {
	parts := strings.Split(stem, "/")
	for i, part := range parts {
		if !dateOrVersion().MatchString(part) && !meta.Get("parse_number_prefixes").IsFalse() {
			parts[i] = numberPrefix().ReplaceAllString(part, "$1")
		}
	}
	dir, base := path.Split(path.Join(parts...))
	slug := meta.Get("slug").Text()
	switch {
	case strings.HasPrefix(slug, "/"):
		return slug, strings.HasSuffix(slug, "/")
	case slug != "":
		return dir + slug, strings.HasSuffix(slug, "/")
	case slices.Contains([]string{"index", "readme", strings.ToLower(path.Base(path.Dir(stem)))},
		strings.ToLower(path.Base(stem))):
		return dir, true
	}
	return dir + meta.Get("id").Or(base), false
}

func (*docusaurus) check(s *site, ref reference) Result {
	// A file is also looked for from the top of its section, and of the site.
	name, isAliased := strings.CutPrefix(ref.path, "@site/")
	isBeside := strings.HasPrefix(name, ".") || s.pages[path.Join(path.Dir(ref.from.file), name)] != nil
	isPageElsewhere := hasExtension(name, s.extensions) && !isBeside
	if isAliased || isPageElsewhere {
		for _, dir := range []string{ref.from.section.dir, ref.from.section.original, s.dir} {
			if target := s.pages[path.Join(dir, name)]; target != nil && dir != "" {
				return s.checkPage(ref, target)
			}
		}
	}
	if isAliased && s.files.IsFile(s.path(name)) {
		return Reached(s.path(name))
	} else if isAliased {
		return s.explainMissingSource(s.path(name))
	}
	return s.follow(ref)
}
