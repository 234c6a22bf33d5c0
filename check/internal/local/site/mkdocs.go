package site

import (
	"path"
	"strings"

	"github.com/git-pkgs/gitignore"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type mkdocs struct {
	// flat is use_directory_urls: false.
	flat bool
	// byName has the files by their base names, if a plugin lets links leave out the folder.
	byName map[string]*Page
	// excluded has the files that the config leaves out, which it lists as a .gitignore would.
	excluded *gitignore.Matcher
}

var (
	mkdocsSnippet = lazyregexp.New(`-+8<-+ +["']((?:https?:)?[^"'\s:]+)[^\n]*`)
	// mkdocsSnippets matches the block form, which has a path on each line.
	mkdocsSnippets = lazyregexp.New(`(?ms)-+8<-+[ \t\r]*\n(.*?)-+8<-+[ \t\r]*$`)
	listedSnippet  = lazyregexp.New(`(?m)^[ \t]*((?:https?:)?[^\s:;]+)`)
	mkdocsInclude  = lazyregexp.New(`\{(?:%-?\s*include(?:-markdown)?\s+["']|!>?\s*)([^"'\s!]+)[^{}]*\}`)
	// mkdocsGenerated matches a block of mkdocstrings, or a call of a macro.
	mkdocsGenerated = lazyregexp.New(`(?m)^\s*::: ?[\w.-]+\s*$|^\{\{ *[\w.]+(?:\(.*\))? *\}\}\s*$`)
	mkdocsIDs       = lazyregexp.New(`^__|^_\d+$|^only-(?:dark|light)$`)
	// mkdocsNavFolder matches an entry in the navigation that leaves a folder's pages to a plugin.
	mkdocsNavFolder = lazyregexp.New(`(?m)^\s*- (?:.*: +)?["']?([\w/-]+)/["']?\s*$`)
	// slashAfterSource matches the end of page.md/, which MkDocs reads as page.md.
	slashAfterSource = lazyregexp.New(`\.md/(#|$)`)
	mkdocsTab        = lazyregexp.New(`===[!+]* +"(.+)"`)

	// These plugins add files, resolve labels, and find a file by its name alone.
	mkdocsFileMakers = strings.Fields("gen-files api-autonav autoapi mkapi monorepo multirepo simple gallery mkdoxy i18n")
	mkdocsResolvers  = strings.Fields("autorefs mkdocstrings mkapi")
	mkdocsFinders    = strings.Fields("autolinks ezlinks roamlinks")
)

func openMkDocs(s *site) generator {
	settings := s.settings(s.configFile)
	if parent := settings.Get("INHERIT").Text(); parent != "" {
		settings.Inherit(s.settings(s.path(parent)))
	}
	docs := s.path(settings.Get("docs_dir").Or("docs"))
	output := s.path(settings.Get("site_dir").Or("site"))
	plugins := settings.Get("plugins").Named()
	extensions := settings.Get("markdown_extensions").Named()
	snippets := extensions.Get("pymdownx.snippets")
	snippetDirs := append(s.paths(snippets.Get("base_path").Texts()...), s.dir, docs)
	s.profile = profile{
		content:    []*section{{dir: docs}},
		skips:      func(name string) bool { return name == output },
		extensions: markdownExtensions,
		base:       basePath(settings.Get("site_url").Text()),
		pageLinks:  filesInContent,
		assetLinks: filesInContent,
		generated:  []string{"/assets/{javascripts,stylesheets}/**", "/objects.inv", "/search.html"},
		fileMaker:  firstPlugin(plugins, mkdocsFileMakers),

		slugs:           []slugRule{func(title string) string { return pythonSlug(asciiOnly(title)) }},
		repeatSeparator: "_",
		builtIDs:        mkdocsIDs(),
		includes: []includeRule{
			{pattern: mkdocsSnippet(), dirs: snippetDirs},
			{pattern: mkdocsSnippets(), listed: listedSnippet(), dirs: snippetDirs},
			{pattern: mkdocsInclude(), dirs: []string{besideFile, docs, s.dir}},
		},
		makesAnchors:  mkdocsGenerated().Match,
		readsComments: settings.Get("hooks") != nil,
		labelResolver: firstPlugin(plugins, mkdocsResolvers),
	}
	if s.fileMaker != "" {
		for _, folder := range captures(mkdocsNavFolder(), s.configText(s.configFile)) {
			s.generated = append(s.generated, "/"+folder+"/**")
		}
	}
	if s.readsComments {
		s.labelResolver = "a hook"
	}
	for _, name := range snippets.Get("auto_append").Texts() {
		if file, exists := s.includedFile(s.includes[0], s.configFile, name); exists {
			s.appended = append(s.appended, file)
		}
	}
	if theme := settings.Get("theme", "custom_dir").Text(); theme != "" {
		s.templates = s.paths(theme)
		s.overlays = s.templates
	}
	if toc := extensions.Get("toc"); toc.Get("slugify") != nil ||
		extensions.Get("markdown.extensions.toc", "slugify") != nil {
		s.slugs = []slugRule{pythonSlug, document.GitHubSlug, caseKeepingSlug}
	} else if separator := toc.Get("separator").Text(); separator != "" {
		s.slugs[0] = func(title string) string { return strings.ReplaceAll(pythonSlug(asciiOnly(title)), "-", separator) }
	}
	if extensions.Get("smarty") != nil {
		s.slugs = orWithSmartDashes(s.slugs...)
	}
	if extensions.Get("pymdownx.tabbed", "slugify") != nil {
		s.terms = mkdocsTab()
	}
	validation := settings.Get("validation")
	if validation.Get("links", "absolute_links").Or(validation.Get("absolute_links").Text()) == "relative_to_docs" {
		s.pageLinks = filesFromRoot
		s.addsBase = true
	}
	if blog := plugins.Get("blog"); blog != nil {
		s.generated = append(s.generated,
			path.Join("/", blog.Get("blog_dir").Or("blog"), "{[0-9]*,archive,author,category,page}/**"))
	}
	if plugins.Get("mkdocs-jupyter") != nil || plugins.Get("mknotebooks") != nil {
		s.extensions = append([]string{".ipynb"}, s.extensions...)
	}
	m := &mkdocs{flat: settings.Get("use_directory_urls").IsFalse(), excluded: gitignore.New("")}
	m.excluded.AddPatterns([]byte(settings.Get("exclude_docs").Text()+"\n"+settings.Get("draft_docs").Text()), "")
	if firstPlugin(plugins, mkdocsFinders) != "" {
		m.byName = map[string]*Page{}
	}
	for from, to := range plugins.Get("redirects", "redirect_maps").Fields() {
		target := to.Text()
		if name, _, _ := strings.Cut(target, "#"); !address.IsHTTP(name) {
			target = m.addressOf(name) + target[len(name):]
		}
		s.redirects.Add(m.addressOf(from), target)
	}
	return m
}

// firstPlugin names the first of the plugins that is in use, or returns "".
func firstPlugin(plugins *siteconfig.Value, names []string) string {
	for _, name := range names {
		if plugins.Get(name) != nil {
			return "the plugin " + name
		}
	}
	return ""
}

func (m *mkdocs) addressOf(name string) string {
	stem, isIndex := withoutIndex(withoutExtension(name), "index", "README")
	if m.flat && !isIndex {
		return "/" + stem + ".html"
	}
	return folderAddress(stem)
}

func (m *mkdocs) publish(s *site, p *Page) {
	if p.isSource {
		s.serve(p, m.addressOf(p.name))
	} else {
		s.serveAsFile(p)
	}
	if m.excluded.MatchPath(p.name, false) {
		p.unpublished = s.configFile + " leaves it out"
	}
	if m.byName != nil {
		m.byName[path.Base(p.name)] = p
	}
}

func (m *mkdocs) check(s *site, ref reference) Result {
	result := s.follow(ref.from.reference(slashAfterSource().ReplaceAllString(ref.written, ".md$1")))
	if result.Status != verdict.OK && m.byName[ref.path] != nil {
		return s.checkPage(ref, m.byName[ref.path])
	}
	return result
}

var (
	notWordOrSpace  = lazyregexp.New(`[^\pL\pN_\s-]`)
	spacesOrHyphens = lazyregexp.New(`[\s-]+`)
)

// pythonSlug is Python-Markdown's slugify_unicode.
func pythonSlug(title string) string {
	return spacesOrHyphens().ReplaceAllString(
		strings.ToLower(strings.TrimSpace(notWordOrSpace().ReplaceAllString(title, ""))), "-")
}

// caseKeepingSlug is the default of PyMdown's slugify.
func caseKeepingSlug(title string) string {
	return strings.ReplaceAll(notWordOrSpace().ReplaceAllString(title, ""), " ", "-")
}
