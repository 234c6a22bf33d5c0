package site

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
)

var hugoFormats = []string{".toml", ".yaml", ".yml", ".json"}

func openHugo(s *site) generator {
	if path.Base(path.Dir(s.dir)) == "themes" { // A theme has a config too.
		return nil
	}
	// Many tools have a config.toml, and most folders that have one are no site.
	isGeneric := withoutExtension(s.configFile) == s.path("config")
	if isGeneric && !s.files.IsDir(s.path("content")) && !s.files.IsDir(s.path("archetypes")) &&
		!s.files.IsDir(s.path("layouts")) {
		return nil
	}
	settings := hugoSettings(s)
	if isGeneric && settings.Get("baseURL") == nil {
		return nil
	}
	h := &hugo{settings: settings, byPath: map[string]*Page{}, byName: map[string]*Page{}}
	s.profile = profile{
		extensions:      slices.Concat(markdownExtensions, htmlExtensions, strings.Fields(".adoc .org .rst .pandoc")),
		usesFrontMatter: true,
		base:            basePath(settings.Get("baseURL").Text()),
		addsBase:        settings.Get("canonifyURLs").IsTrue() || settings.Get("relativeURLs").IsTrue(),
		generated:       []string{"/**/index.{xml,json}", "/**/page/[0-9]*"},
		slugs:           []slugRule{alphanumericSlug},
		ids:             []string{"TableOfContents"},
		makesAnchors:    func(text []byte) bool { return h.hasGeneratingShortcode(s, text) },
	}
	parser := settings.Get("markup", "goldmark", "parser")
	switch parser.Get("autoIDType").Or(parser.Get("autoHeadingIDType").Text()) {
	case "github-ascii":
		s.slugs[0] = func(title string) string { return alphanumericSlug(asciiOnly(title)) }
	case "blackfriday":
		s.slugs[0] = hyphenated
	}
	s.slugs = orWithSmartDashes(s.slugs...)
	if parser.Get("autoDefinitionTermID").IsTrue() {
		s.terms = definitionTerm()
	}
	h.addFolders(s)
	h.addThemes(s)

	hook := settings.Get("markup", "goldmark", "renderHooks", "link")
	h.hasOwnHook = h.template(s, "_markup/render-link.html", "_default/_markup/render-link.html") != ""
	isEnabled := hook.Get("enableDefault").IsTrue() || slices.Contains([]string{"always", "fallback"}, hook.Get("useEmbedded").Text())
	isOnByDefault := len(h.languages) > 1 && !hook.Get("enableDefault").IsFalse()
	h.resolvesLinks = h.hasOwnHook || isEnabled || isOnByDefault
	shortcodes := includeRule{pattern: hugoInclude(), dirs: []string{besideFile, s.dir}, endings: []string{".md"}}
	for _, in := range s.content {
		shortcodes.dirs = append(shortcodes.dirs, in.dir)
	}
	s.includes = []includeRule{shortcodes}
	return h
}

// hugoSettings adds the files in config/_default, each of which is named for the setting that it holds.
func hugoSettings(s *site) *siteconfig.Value {
	settings := s.settings(s.configFile)
	for _, entry := range s.files.List(s.path("config/_default")) {
		key, language, _ := strings.Cut(withoutExtension(path.Base(entry.Name)), ".")
		switch {
		case !hasExtension(entry.Name, hugoFormats) || entry.Name == s.configFile:
		case language != "":
			if key == "languages" || key == "hugo" || key == "config" {
				settings.Set("languages", settings.Get("languages"))
				settings.Get("languages").Set(language, s.settings(entry.Name))
			}
		case key == "hugo" || key == "config":
			for key, value := range s.settings(entry.Name).Fields() {
				settings.Set(key, value)
			}
		case slices.Contains(strings.Fields("languages markup module permalinks taxonomies"), key):
			file := s.settings(entry.Name)
			settings.Set(key, cmp.Or(file.Get(key), file)) // The file may repeat its name as a key.
		}
	}
	return settings
}

// prefixOf returns the start of a language's addresses.
func (h *hugo) prefixOf(language string) string {
	first := h.settings.Get("defaultContentLanguage").Or("en")
	if language == "" {
		language = first
	}
	if strings.EqualFold(language, first) && !h.settings.Get("defaultContentLanguageInSubdir").IsTrue() {
		return ""
	}
	return "/" + strings.ToLower(language)
}

// addFolders finds the content, the static files and the assets. Mounts take the place of the defaults.
func (h *hugo) addFolders(s *site) {
	addContent := func(dir, language, under string) {
		prefix := h.prefixOf(language)
		s.content = append(s.content, &section{dir: s.path(dir), language: prefix, prefix: prefix + basePath(under)})
	}
	for _, mount := range h.settings.Get("module", "mounts").Items() {
		source := mount.Get("source").Text()
		switch kind, under, _ := strings.Cut(mount.Get("target").Text(), "/"); {
		case kind == "content" && s.files.IsFile(s.path(source)):
			s.generated = append(s.generated, strings.ToLower(basePath(withoutExtension(under))))
		case kind == "content":
			languages := mount.Get("sites", "matrix", "languages").Texts()
			if len(languages) == 0 {
				languages = []string{mount.Get("lang").Text()}
			}
			for _, language := range languages {
				addContent(source, language, under)
			}
		case kind == "static" && under == "":
			s.static = append(s.static, s.path(source))
		case kind == "static":
			s.generated = append(s.generated, basePath(under)+"/**")
		}
	}
	isMounted := len(s.content) > 0
	for language, options := range h.settings.Get("languages").Fields() {
		h.languages = append(h.languages, strings.ToLower(language))
		if dir := options.Get("contentDir").Text(); dir != "" && !isMounted {
			addContent(dir, language, "")
		}
	}
	dir := h.settings.Get("contentDir").Or("content")
	isDefault := func(in *section) bool { return in.dir == s.path(dir) || in.language == h.prefixOf("") }
	if !isMounted && !slices.ContainsFunc(s.content, isDefault) {
		addContent(dir, "", "")
	}
	s.static = append(s.static, s.paths(h.settings.Get("staticDir").Texts()...)...)
	s.static = append(s.static, s.path("static"))
	s.templates = s.paths(h.settings.Get("layoutDir").Or("layouts"))
	h.assets = s.paths(h.settings.Get("assetDir").Or("assets"))
}

// addThemes reads the themes that are in the tree. Modules and submodules often are not.
func (h *hugo) addThemes(s *site) {
	themes := h.settings.Get("theme").Texts()
	for _, module := range h.settings.Get("module", "imports").Items() {
		themes = append(themes, module.Get("path").Text())
		for _, mount := range module.Get("mounts").Items() {
			if kind, under, _ := strings.Cut(mount.Get("target").Text(), "/"); kind == "content" {
				s.fileMaker = "a module"
				if under != "" {
					s.generated = append(s.generated, basePath(withoutExtension(under))+"/**")
				}
			}
		}
	}
	for _, theme := range themes {
		dir := s.path(h.settings.Get("themesDir").Or("themes"), theme)
		if !s.files.IsDir(path.Join(dir, "layouts")) {
			dir = s.path("_vendor", theme)
		}
		h.hasUnseenTheme = h.hasUnseenTheme || !s.files.IsDir(path.Join(dir, "layouts"))
		s.templates = append(s.templates, path.Join(dir, "layouts"))
		s.overlays = append(s.overlays, path.Join(dir, "static"))
		h.assets = append(h.assets, path.Join(dir, "assets"))
	}
	s.components = s.paths(h.settings.Get("themesDir").Or("themes"), "content")
	if h.hasUnseenTheme {
		s.generated = append(s.generated, "/**/*.{css,js}")
	}
}

// template returns the first of the named layouts that the site or a theme has, or "".
func (h *hugo) template(s *site, names ...string) string {
	for _, dir := range s.templates {
		for _, name := range names {
			name = path.Join(dir, name)
			if s.files.IsFile(name) {
				return name
			}
		}
	}
	return ""
}
