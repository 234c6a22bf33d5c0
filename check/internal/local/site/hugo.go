package site

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// hugo has three files: this one gives pages their addresses, hugo_config.go
// reads the config, and hugo_link.go follows shortcodes and render hooks.
type hugo struct {
	settings  *siteconfig.Value
	languages []string
	assets    []string
	// byPath and byName find a page as ref does. Their keys are in lower case, and start with the language's prefix.
	byPath, byName map[string]*Page
	// resolvesLinks is set if a render hook, the site's own or Hugo's, takes a link for a page's path.
	resolvesLinks, hasOwnHook bool
	hasUnseenTheme            bool
}

var notInHugoPath = lazyregexp.New(`[^\pL\pN\pM./_#+~@*\s-]`)

// urlize is what Hugo does to each part of an address.
func (h *hugo) urlize(text string) string {
	text = strings.Join(strings.Fields(notInHugoPath().ReplaceAllString(text, "")), "-")
	if h.settings.Get("disablePathToLower").IsTrue() {
		return text
	}
	return strings.ToLower(text)
}

func (h *hugo) publish(s *site, p *Page) {
	language := p.section.language
	name := path.Join("/", strings.TrimPrefix(p.section.prefix, language), p.name)
	if path.Base(name) == "_content.gotmpl" {
		s.generated = append(s.generated, path.Join("/", language, path.Dir(name), "**"))
	}
	if !p.isSource {
		s.serve(p, language+h.urlize(path.Dir(name)+"/")+path.Base(name))
		return
	}
	stem := withoutExtension(name)
	if code := strings.ToLower(strings.TrimPrefix(path.Ext(stem), ".")); slices.Contains(h.languages, code) {
		language = h.prefixOf(code)
		stem = withoutExtension(stem)
		translated := *p.section
		translated.language = language
		p.section = &translated
	}
	isSection := path.Base(stem) == "_index" || stem == "/index"
	logical, isBundle := withoutIndex(stem, "index", "_index")
	h.byPath[strings.ToLower(language+logical)] = p
	h.byName[strings.ToLower(language+"/"+path.Base(logical))] = p

	p.unpublished = h.whyUnpublished(s, p, isBundle)
	s.servePermalink(p, h.addressOf(p, logical, isSection))
	if isBundle {
		h.serveResources(s, p)
	}
	for _, alias := range p.meta.Get("aliases").Texts() {
		if !strings.HasPrefix(alias, "/") {
			alias = path.Join(path.Dir(strings.TrimSuffix(p.address, "/")), alias)
		}
		s.alias(p, hugoAddress(alias))
		s.alias(p, hugoAddress(language+alias))
	}
	h.serveLists(s, p, logical)
}

// whyUnpublished returns "" for a page that a plain build publishes today.
func (h *hugo) whyUnpublished(s *site, p *Page, isBundle bool) string {
	render := cmp.Or(p.meta.Get("build"), p.meta.Get("_build")).Get("render")
	expiry, expires := dayOf(p.meta.Get("expiryDate").Text())
	switch {
	case p.meta.Get("headless").IsTrue() || render.IsFalse() || render.Text() == "never":
		return "its front matter says not to render it"
	case p.meta.Get("draft").IsTrue() && !h.settings.Get("buildDrafts").IsTrue():
		return "it is a draft"
	case isInFuture(p.meta.Get("publishDate").Or(p.meta.Get("date").Text())) && !h.settings.Get("buildFuture").IsTrue():
		return "its date is in the future"
	case expires && expiry.Before(time.Now()) && !h.settings.Get("buildExpired").IsTrue():
		return "it has expired"
	case !isBundle && path.Dir(p.name) != "." && s.files.IsFile(path.Join(path.Dir(p.file), "index.md")):
		return "the index.md beside it makes it a resource of that page"
	}
	return ""
}

// hugoAddress ends a path with "/" unless it names a file.
func hugoAddress(name string) string {
	if hasExtension(name, htmlExtensions) || document.IsAsset(name) {
		return path.Join("/", name)
	}
	return folderAddress(name)
}

func (h *hugo) addressOf(p *Page, logical string, isSection bool) string {
	language := p.section.language
	top, _, _ := strings.Cut(logical[1:], "/")
	base := path.Base(logical)
	slug := p.meta.Get("slug").Text()
	t := dateTokens(p.meta.Get("date").Or(p.meta.Get("publishDate").Or(base)))
	isDatedByName := slices.Contains(h.settings.Get("frontmatter", "date").Texts(), ":filename")
	if isDatedByName && slug == "" && datedName().MatchString(base) {
		slug = datedName().ReplaceAllString(base, "$2")
	}
	t["title"] = strings.ReplaceAll(p.meta.Get("title").Text(), "/", "-")
	t["section"] = top
	t["sections"] = path.Dir(logical)
	t["slug"] = cmp.Or(slug, t["title"])
	t["filename"] = base
	t["contentbasename"] = base
	t["slugorfilename"] = cmp.Or(slug, base)
	t["slugorcontentbasename"] = cmp.Or(slug, base)

	kind := "page"
	permalinks := cmp.Or(h.settings.Get("languages", strings.TrimPrefix(language, "/"), "permalinks"),
		h.settings.Get("permalinks"))
	pattern := permalinks.Get(top).Text()
	if isSection {
		kind = "section"
		pattern = ""
		t["sections"] = logical
	}
	pattern = permalinks.Get(kind, top).Or(pattern)

	route := logical
	switch url := p.meta.Get("url").Text(); {
	case strings.HasPrefix(url, "/"):
		return hugoAddress(t.fill(url))
	case url != "":
		return hugoAddress(language + t.fill(url))
	case pattern != "":
		route = t.fill(pattern)
	case slug != "" && !isSection:
		route = path.Join(path.Dir(logical), slug)
	}
	route = language + h.urlize(route)
	isUgly := h.settings.Get("uglyURLs").IsTrue() || h.settings.Get("uglyURLs", top).IsTrue()
	if isUgly && !isSection {
		return strings.TrimSuffix(route, "/") + ".html"
	}
	if pattern != "" {
		return hugoAddress(route)
	}
	return folderAddress(route)
}

// serveResources serves the files of a bundle under its page, wherever that is.
func (h *hugo) serveResources(s *site, bundle *Page) {
	dir := path.Dir(bundle.file)
	isBundle := func(folder tree.Entry) bool {
		return s.files.IsFile(folder.Name+"/index.md") || s.files.IsFile(folder.Name+"/_index.md")
	}
	for file := range s.files.Files(dir, isBundle) {
		if name, _ := tree.Within(dir, file.Name); !hasExtension(name, markdownExtensions) {
			resource := &Page{site: s, file: file.Name, section: bundle.section}
			resource.address = path.Join(strings.TrimSuffix(bundle.address, ".html"), name)
			s.alias(resource, resource.address)
		}
	}
}

// serveLists adds the pages that list a page: the home page, its section and its terms.
func (h *hugo) serveLists(s *site, p *Page, logical string) {
	language := p.section.language
	s.serveList("/")
	if len(h.languages) > 1 { // The default language's folder redirects to the top.
		s.serveList(folderAddress(h.settings.Get("defaultContentLanguage").Or("en")))
	}
	s.serveList(folderAddress(language))
	if top, _, isNested := strings.Cut(logical[1:], "/"); isNested {
		s.serveList(folderAddress(language, h.urlize(top)))
	}
	taxonomies := []string{"tags", "categories"}
	if chosen := h.settings.Get("taxonomies"); chosen != nil {
		taxonomies = nil
		for _, plural := range chosen.Fields() {
			taxonomies = append(taxonomies, plural.Text())
		}
	}
	for _, taxonomy := range taxonomies {
		s.serveList(folderAddress(language, h.urlize(taxonomy)))
		for _, term := range p.meta.Get(taxonomy).Texts() {
			s.serveList(folderAddress(language, h.urlize(taxonomy+"/"+term)))
		}
	}
}
