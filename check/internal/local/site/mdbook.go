package site

import (
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type mdbook struct {
	// chapters are the files that SUMMARY.md lists, by their paths from it. It is nil if there is no such file.
	chapters map[string]bool
	first    string
}

var (
	mdbookChapter = lazyregexp.New(`\]\(\s*(?:<([^<>\n]+)>|([^()\n]+?))\s*\)|\]:\s*(\S+)`)
	mdbookInclude = lazyregexp.New(`\{\{\s*#include\s+([^\s:{}]+)[^{}]*\}\}`)
)

func openMdBook(s *site) generator {
	settings := s.settings(s.configFile)
	source := s.path(settings.Get("book", "src").Or("src"))
	output := s.path(settings.Get("build", "build-dir").Or("book"))
	html := settings.Get("output", "html")
	s.profile = profile{
		content:       []*section{{dir: source}},
		templates:     s.paths(html.Get("theme").Or("theme")),
		skips:         func(name string) bool { return name == output },
		extensions:    []string{".md"},
		base:          basePath(html.Get("site-url").Text()),
		hasNeighbours: true,
		rewritesHTML:  true,
		pageLinks:     filesInContent,
		assetLinks:    filesInContent,
		generated:     []string{"/{print,toc}.html", "/{css,fonts,theme}/**"},
		slugs:         orWithSmartDashes(alphanumericSlug, document.GitHubSlug),
		includes:      []includeRule{{pattern: mdbookInclude(), dirs: []string{besideFile}}},
	}
	for from, to := range html.Get("redirect").Fields() {
		s.redirects.Add(path.Join("/", from), to.Text())
	}
	for _, preprocessor := range settings.Get("preprocessor").Fields() {
		// A published one is run by its name alone. One that runs a file is the book's own code.
		if strings.ContainsAny(preprocessor.Get("command").Text(), " /") {
			s.labelResolver = "the book's own preprocessor"
		}
	}
	m := new(mdbook)
	s.tableOfContents = path.Join(source, "SUMMARY.md")
	for _, match := range mdbookChapter().FindAllStringSubmatch(string(s.configText(s.tableOfContents)), -1) {
		written, _ := address.PathAndFragment(match[1] + match[2] + match[3])
		name := path.Join(".", written)
		if m.chapters == nil {
			m.chapters = map[string]bool{}
			m.first = name
		}
		m.chapters[name] = true
	}
	return m
}

func (m *mdbook) publish(s *site, p *Page) {
	if !p.isSource {
		s.serveAsFile(p)
		return
	}
	if m.chapters != nil && !m.chapters[p.name] && p.name != "SUMMARY.md" {
		p.unpublished = "SUMMARY.md does not list it"
	}
	stem := withoutExtension(p.name)
	if strings.EqualFold(path.Base(stem), "README") {
		stem = path.Join(path.Dir(stem), "index")
	}
	s.serve(p, "/"+stem+".html")
	if p.name == m.first {
		s.alias(p, "/")
	}
}

// check tries a missing page.md as page.html, which is what mdBook writes, since
// that may redirect or be in another book.
func (*mdbook) check(s *site, ref reference) Result {
	result := s.follow(ref)
	if result.Status == verdict.OK && ref.from.file != s.tableOfContents && strings.EqualFold(path.Base(ref.path), "README.md") {
		return NotInSource("mdBook links to README.html, but publishes the chapter as index.html; link to index.md")
	}
	if result.Reason == verdict.NotInSource && s.labelResolver != "" && isBareName(ref.path) {
		return NeedsBuild("%s may resolve the name", s.labelResolver).With(MayBeBuilt)
	}
	if result.Status != verdict.OK && path.Ext(ref.path) == ".md" {
		ref.path = withoutExtension(ref.path) + ".html"
		if served, ok := s.followAddress(ref); ok {
			return served
		}
		name := path.Join(path.Dir(ref.from.name), ref.path)
		if result.defersToPlainRules && strings.HasPrefix(name, "../") && strings.Contains(strings.TrimLeft(name, "./"), "/") {
			return s.explainMissingAddress(ref)
		}
	}
	return result
}

// isBareName reports whether a destination such as "items.enum" looks like no path of a page or a file.
func isBareName(name string) bool {
	return name != "" && !strings.Contains(name, "/") && !isMarkdownOrHTML(name) && !document.IsAsset(name)
}
