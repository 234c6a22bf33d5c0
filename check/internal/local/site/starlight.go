package site

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type starlight struct {
	docs *section
	// locales are the folders of the translations, and defaultLocale that of what they translate, if it has one.
	locales            []string
	defaultLocale      string
	hasMarkdownPlugins bool
}

var (
	localeName      = lazyregexp.New(`^[a-z]{2}(?:-[a-zA-Z]{2,4})?$`)
	markdownPlugins = lazyregexp.New(`(?:remark|rehype|mdast|hast)Plugins`)
	starlightIDs    = lazyregexp.New(`^(?:starlight__|tab-)`)
)

func openStarlight(s *site) generator {
	text := s.configText(s.configFile)
	if !bytes.Contains(text, []byte("@astrojs/starlight")) {
		return nil
	}
	script := siteconfig.ParseScript(s.withModules(text))
	source := s.path(script.Find("srcDir").Or("src"))
	l := &starlight{
		docs: &section{dir: path.Join(source, "content/docs")}, defaultLocale: script.Find("defaultLocale").Text(),
	}
	s.profile = profile{
		content:         []*section{l.docs, {dir: path.Join(source, "pages")}},
		static:          s.paths(script.Find("publicDir").Or("public")),
		components:      []string{source},
		extensions:      slices.Concat(markdownExtensions, []string{".astro", ".html", ".js", ".ts"}),
		usesFrontMatter: true,
		assetLinks:      filesAnywhere,
		generated:       []string{"/pagefind/**"},
		slugs:           orWithSmartDashes(document.GitHubSlug, earlyAstroSlug),
		ids:             []string{"_top"},
		builtIDs:        starlightIDs(),
		includes:        []includeRule{importRule(source)},
	}
	for _, group := range script.Groups {
		if group.Get("integrations") != nil { // Plugins have a base too.
			s.base = basePath(group.Get("base").Text())
		} else if base := group.Get("base").Text(); base != "" && group.Get("schema") != nil {
			s.generated = append(s.generated, path.Join("/", base, "**"))
		}
	}
	l.hasMarkdownPlugins = markdownPlugins().Match(text)
	if bytes.Contains(text, []byte("starlight-blog")) {
		s.generated = append(s.generated, "/**/blog", "/**/blog/{tags,authors}/*")
	}
	for from, to := range script.Find("redirects").Fields() {
		s.redirects.Add(from, strings.TrimPrefix(to.Or(to.Get("destination").Text()), s.base))
	}
	for name := range script.Find("locales").Fields() {
		l.locales = append(l.locales, name)
	}
	if len(l.locales) == 0 && bytes.Contains(text, []byte("locales")) { // They are computed, so go by the folders.
		for _, entry := range s.files.List(l.docs.dir) {
			if name := path.Base(entry.Name); entry.IsDir() && localeName().MatchString(name) {
				l.locales = append(l.locales, name)
			}
		}
	}
	if !s.files.IsDir(path.Join(l.docs.dir, l.defaultLocale)) {
		l.defaultLocale = ""
	}
	return l
}

// earlyAstroSlug is the rule before Astro 6.
func earlyAstroSlug(title string) string { return strings.TrimSuffix(document.GitHubSlug(title), "-") }

func (l *starlight) publish(s *site, p *Page) {
	stem, _ := withoutIndex(withoutExtension(p.name), "index")
	switch {
	case !p.isSource || strings.HasPrefix(path.Base(p.name), "_"):
		p.address = folderAddress(stem)
	case p.section == l.docs:
		l.publishDoc(s, p, stem)
	case strings.Contains(stem, "["):
		s.generated = append(s.generated, routePattern("/"+stem))
	case hasExtension(p.name, scriptExtensions): // An endpoint, such as rss.xml.js.
		s.serve(p, "/"+stem)
	default:
		s.serve(p, folderAddress(stem))
	}
}

func (l *starlight) publishDoc(s *site, p *Page, stem string) {
	parts := strings.Split(stem, "/")
	for i, part := range parts {
		parts[i] = document.GitHubSlug(part)
	}
	if p.meta.Get("draft").IsTrue() {
		p.unpublished = "it is a draft"
	}
	slug, _ := withoutIndex(p.meta.Get("slug").Or(path.Join(parts...)), "index")
	s.serve(p, folderAddress(slug))
	// A page of the default language stands in for each translation that is missing.
	rest, isDefault := strings.CutPrefix(p.address, folderAddress(l.defaultLocale))
	if first, _, _ := strings.Cut(rest, "/"); isDefault && !slices.Contains(l.locales, first) {
		for _, locale := range l.locales {
			if locale != "root" {
				s.alias(p, folderAddress(locale, rest))
			}
		}
	}
}

func (l *starlight) check(s *site, ref reference) Result {
	if target := s.pages[ref.file()]; target != nil &&
		hasExtension(ref.path, markdownExtensions) && l.hasMarkdownPlugins {
		return s.mayResolve(ref, target, "a Markdown plugin")
	}
	// Astro bundles an image from src, by a path from the top or by an alias.
	if document.IsAsset(ref.path) && rootAlias().MatchString(ref.path) {
		name := rootAlias().ReplaceAllString(ref.path, "")
		if file := s.path("src", strings.TrimPrefix(name, "src/")); s.files.IsFile(file) {
			return Reached(file)
		}
	}
	return s.follow(ref)
}
