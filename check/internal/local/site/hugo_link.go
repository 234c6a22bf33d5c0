package site

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	hugoRef = lazyregexp.New(`^\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["` + "`" +
		`]?([^"` + "`" + `{}=]*?)["` + "`" + `]?\s*[>%]\}\}([^{}]*)$`)
	// hugoInclude matches a shortcode that is given a path. Hugo has none of its own, but most themes do.
	hugoInclude = lazyregexp.New(`\{\{[<%]\s*[\w/-]*(?:include|read|insert|import)[\w-]*\s+(?:\w+=)?"([^"\n]+)"[^{}]*\}\}`)
	// loneShortcode matches a shortcode on a line of its own.
	loneShortcode  = lazyregexp.New(`(?m)^\{\{[<%]\s*(\w[\w/-]*)[^{}]*\}\}\s*$`)
	definitionTerm = lazyregexp.New(`(?m)^[ \t]*(\S[^\r\n]*?)\s*\n[ \t]*: `)
	bareWord       = lazyregexp.New(`^[\pL\pN_-]+$`)

	hugoShortcodes = strings.Fields("details figure gist highlight instagram param qr ref relref tweet vimeo x youtube")
)

func (h *hugo) check(s *site, ref reference) Result {
	if match := hugoRef().FindStringSubmatch(ref.written); match != nil {
		return h.checkRef(s, ref.from.reference(match[1]+match[2]))
	}
	result := s.follow(ref)
	if result.Status == verdict.OK || ref.path == "" || isTemplate(ref.written) {
		return result
	}
	target := cmp.Or(h.pageNamed(ref.from, ref.path), h.resourceNamed(s, ref.from, ref.path))
	switch {
	case target != nil && h.resolvesLinks:
		return s.checkPage(ref, target)
	case target != nil && h.hasUnseenTheme:
		return s.mayResolve(ref, target, "the theme's render hook")
	case target != nil && result.Reason != verdict.NotInSource && result.Reason != verdict.NeedsBuild:
		return NotInSource("without a render hook, Hugo leaves the link as it is and serves nothing there")
	case h.hasOwnHook && bareWord().MatchString(ref.written):
		return NeedsBuild("the site's render hook may give %q a meaning", ref.written).With(MayBeBuilt)
	}
	return result
}

func (h *hugo) checkRef(s *site, ref reference) Result {
	if ref.path == "" {
		return s.checkAnchor(ref.from, ref.fragment)
	}
	if target := h.pageNamed(ref.from, ref.path); target != nil {
		return s.checkPage(ref, target)
	}
	// Lists have no file, and the default language may supply what a translation lacks.
	list := reference{from: ref.from, path: folderAddress(h.urlize(ref.path)), fragment: ref.fragment, inSite: true}
	if result, ok := s.followAddress(list); ok {
		return result
	}
	if result, ok := s.maySupply(reference{from: ref.from, path: folderAddress(withoutExtension(ref.path)), inSite: true}); ok {
		return result
	}
	if ref.from.address == "" {
		return NeedsBuild("the path is relative to whichever page uses this template")
	}
	return s.explainMissingSource(ref.file())
}

// pageNamed looks for a page as Hugo's GetPage does: beside the linking page,
// from the top of the content, and by its name alone.
func (h *hugo) pageNamed(from *Page, written string) *Page {
	name := strings.ToLower(strings.TrimSuffix(written, "/"))
	if hasExtension(name, from.site.extensions) {
		name = withoutExtension(name)
	}
	language := from.section.language
	if code := strings.TrimPrefix(path.Ext(name), "."); slices.Contains(h.languages, code) {
		name = withoutExtension(name)
	}
	dirs := []string{"/"}
	if !strings.HasPrefix(written, "/") {
		dir := strings.ToLower(path.Join("/", strings.TrimPrefix(from.section.prefix, language), path.Dir(from.name)))
		dirs = []string{dir, "/"}
		if strings.HasPrefix(path.Base(from.name), "index.") { // A bundle also counts as being in the folder above.
			dirs = []string{dir, path.Dir(dir), "/"}
		}
	}
	var found *Page
	for _, dir := range dirs {
		logical, _ := withoutIndex(path.Join(dir, name), "index", "_index")
		found = cmp.Or(found, h.byPath[language+logical])
	}
	return cmp.Or(found, h.byName[language+"/"+name])
}

// resourceNamed returns the file beside the page, or the asset, that a path names, or nil.
func (h *hugo) resourceNamed(s *site, from *Page, name string) *Page {
	for _, dir := range append([]string{path.Dir(from.file)}, h.assets...) {
		if file := path.Join(dir, name); s.files.IsFile(file) && !hasExtension(name, markdownExtensions) {
			return &Page{site: s, file: file, address: "/" + name}
		}
	}
	return nil
}

// hasGeneratingShortcode reports whether a page has a shortcode that may write headings.
// One with a closing tag only wraps text that can be seen.
func (h *hugo) hasGeneratingShortcode(s *site, text []byte) bool {
	names := slices.Compact(slices.Sorted(slices.Values(captures(loneShortcode(), text))))
	return len(names) > maxIncludes || slices.ContainsFunc(names, func(name string) bool {
		file := h.template(s, "_shortcodes/"+name+".html", "shortcodes/"+name+".html",
			"_shortcodes/"+name+".md", "shortcodes/"+name+".md")
		code, _ := s.files.ReadText(file, tree.MaxConfigBytes)
		isUnseen := file == "" && !slices.Contains(hugoShortcodes, name)
		mayMakeAnchors := isUnseen || anchorMaker().Match(code)
		return mayMakeAnchors && !bytes.Contains(text, []byte("/"+name+" "))
	})
}
