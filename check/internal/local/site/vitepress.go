package site

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type vitepress struct{ rewrites []rewrite }

// A rewrite moves the pages that match to another path.
type rewrite struct {
	from *regexp.Regexp
	to   string
}

var (
	vitepressInclude = lazyregexp.New(`<!--\s*@include:\s*([^\s#{]+?\.md)[^\n]*?-->`)
	routeParameter   = lazyregexp.New(`:(\w+)(\\?[*+])?`)
)

func openVitePress(s *site) generator {
	text := s.withModules(s.configText(s.configFile))
	script := siteconfig.ParseScript(text)
	source := s.path(script.Find("srcDir").Text())
	s.profile = profile{
		content:    []*section{{dir: source}},
		static:     []string{path.Join(source, "public")},
		excluded:   script.Find("srcExclude").Texts(),
		extensions: []string{".md"},
		addsBase:   true,
		pageLinks:  filesFromRoot,
		assetLinks: filesAnywhere,
		slugs:      []slugRule{vitepressSlug},
		ids:        []string{"app", "VPContent"},
		includes:   []includeRule{{pattern: vitepressInclude(), dirs: []string{besideFile, source}}, importRule(source)},
	}
	for _, group := range script.Groups {
		if group.Get("items") == nil { // A part of the sidebar has a base too.
			s.base = cmp.Or(s.base, basePath(group.Get("base").Text()))
		}
	}
	s.hasOwnSlugs = bytes.Contains(text, []byte("slugify"))
	if s.hasOwnSlugs {
		s.slugs = append(s.slugs, document.GitHubSlug, hyphenated)
	}
	v := new(vitepress)
	for from, to := range script.Find("rewrites").Fields() {
		pattern := routeParameter().ReplaceAllStringFunc(regexp.QuoteMeta(from), func(parameter string) string {
			if name := strings.TrimRight(parameter[1:], `\*+`); name != parameter[1:] {
				return "(?P<" + name + ">.*)"
			}
			return "(?P<" + parameter[1:] + ">[^/]+)"
		})
		if compiled, err := regexp.Compile("^" + pattern + "$"); err == nil && to.Text() != "" {
			v.rewrites = append(v.rewrites, rewrite{compiled, routeParameter().ReplaceAllString(to.Text(), "$${$1}")})
		}
	}
	return v
}

func (v *vitepress) publish(s *site, p *Page) {
	if !p.isSource {
		// Vite bundles an image that a page shows, even by a path from the top.
		s.serveAsFile(p)
		return
	}
	name := p.name
	for _, rule := range v.rewrites {
		if rule.from.MatchString(name) {
			name = rule.from.ReplaceAllString(name, rule.to)
			break
		}
	}
	stem := path.Join("/", withoutExtension(name))
	s.serve(p, stem+".html")
	// A link to page.md is read as an address too, which matters after a rewrite.
	s.alias(p, stem+".md")
	if strings.Contains(stem, "[") {
		s.generated = append(s.generated, routePattern(stem)+"{,.html,.md}")
	}
}

func (*vitepress) check(s *site, ref reference) Result { return s.follow(ref) }

var (
	vitepressDropped   = lazyregexp.New(`[\x{300}-\x{36f}\x00-\x1f]`)
	vitepressSeparator = lazyregexp.New("[\\s~`!@#$%^&*()\\-_+=\\[\\]{}|\\\\;:\"'“”‘’<>,.?/]+")
)

func vitepressSlug(title string) string {
	slug := vitepressDropped().ReplaceAllString(norm.NFKD.String(title), "")
	slug = strings.Trim(vitepressSeparator().ReplaceAllString(slug, "-"), "-")
	if slug != "" && ascii.IsDigit(slug[0]) {
		slug = "_" + slug
	}
	return strings.ToLower(slug)
}
