package site

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

type sphinx struct {
	// labels are the targets that any page can name, in lower case.
	labels map[string]bool
	// hasObjects is set if an extension adds the names of functions and classes, and
	// hasSectionLabels if it adds those of sections.
	hasObjects, hasSectionLabels bool
}

var (
	usesMyST       = lazyregexp.New(`(?m)^[^#\n]*["']myst_(?:parser|nb)["']`)
	usesObjects    = lazyregexp.New(`autodoc|autoapi|intersphinx|breathe`)
	makesFiles     = lazyregexp.New(`autoapi|autodoc2|autosummary`)
	sphinxStatic   = lazyregexp.New(`(?m)^html_static_path\s*=\s*\[[^\]]*\]`)
	sphinxExtra    = lazyregexp.New(`(?m)^html_extra_path\s*=\s*\[[^\]]*\]`)
	sphinxExcluded = lazyregexp.New(`(?m)^exclude_patterns\s*=\s*\[[^\]]*\]`)
	quoted         = lazyregexp.New(`["']([^"'\n]+)["']`)
	// sphinxLabel matches (label)=, a directive's :name:, {#id} and reStructuredText's ".. _label:".
	sphinxLabel = lazyregexp.New(`(?m)^\s*(?:\((.+)\)=|:?(?:name|label): +(.+?)|\.\. _` +
		"`?(.+?)`?" + `:)\s*$|\{#([\w:.-]+)`)
	mystTarget  = lazyregexp.New(`(?m)^\s*(?:\(|:name: +|\.\. _)(.+?)(?:\)=|:)?\s*$`)
	mystInclude = lazyregexp.New("(?s)(?:```+|:::+)\\{include\\}\\s+(\\S+).*?(?:```+|\\n\\s*:::+)")
	// mystGenerated matches the directives that write sections or objects.
	mystGenerated = lazyregexp.New(`(?m)^\s*(?:\.\. |` + "[`:]{3,}" +
		`\{)(?:auto\w+|py:\w+|click|argparse|doxygen\w+|towncrier[\w-]*)`)
	objectName = lazyregexp.New(`^[\w.:]+[.:]\w+$|^[A-Z]\w+$`)
	sphinxIDs  = lazyregexp.New(`^(?:id\d+$|term-|module-|cmdoption-|envvar-|equation-)`)
)

func openSphinx(s *site) generator {
	text := s.configText(s.configFile)
	if !usesMyST().Match(text) {
		return nil
	}
	s.profile = profile{
		content:    []*section{{dir: s.dir}},
		templates:  s.paths("_templates"),
		overlays:   s.paths(captures(quoted(), sphinxExtra().Find(text))...),
		skips:      func(name string) bool { return name == s.path("_build") || name == s.path("build") },
		extensions: []string{".md", ".rst", ".ipynb"},
		pageLinks:  filesFromRoot,
		assetLinks: filesAnywhere,
		generated: []string{
			"/{genindex,modindex,py-modindex,search}{,.html}", "/_{images,modules,sources,downloads}/**", "/objects.inv",
		},
		slugs:        []slugRule{docutilsID},
		terms:        mystTarget(),
		builtIDs:     sphinxIDs(),
		includes:     []includeRule{{pattern: mystInclude(), dirs: []string{besideFile, s.dir}}},
		makesAnchors: mystGenerated().Match,
		// Read the Docs serves each version and language in a folder of its own.
		hasNeighbours: true,
		addsBase:      true,
	}
	if bytes.Contains(text, []byte("myst_heading_anchors")) {
		s.slugs = append(s.slugs, document.GitHubSlug)
	}
	for _, pattern := range captures(quoted(), sphinxExcluded().Find(text)) {
		s.excluded = append(s.excluded, pattern+"/**")
	}
	if slices.ContainsFunc(captures(quoted(), sphinxStatic().Find(text)), func(dir string) bool { return dir != "_static" }) {
		s.generated = append(s.generated, "/_static/**")
	}
	if makesFiles().Match(text) {
		s.fileMaker = "an extension"
	}
	return &sphinx{
		labels: map[string]bool{}, hasObjects: usesObjects().Match(text),
		hasSectionLabels: bytes.Contains(text, []byte("autosectionlabel")),
	}
}

func (x *sphinx) publish(s *site, p *Page) {
	if !p.isSource {
		s.serveAsFile(p)
		return
	}
	// Which of these a site has depends on the builder, which the config does not name.
	stem, _ := withoutIndex(withoutExtension(p.name), "index")
	s.serve(p, "/"+withoutExtension(p.name)+".html")
	s.alias(p, folderAddress(stem))

	text, _ := s.files.ReadText(p.file, tree.MaxPageBytes) // One that cannot be read has no labels.
	if path.Ext(p.name) == ".ipynb" {
		text, _ = document.NotebookText(text)
	}
	text, _ = s.withIncludes(p.file, text)
	for _, match := range sphinxLabel().FindAllSubmatch(text, -1) {
		x.labels[labelKey(string(bytes.Join(match[1:], nil)))] = true
	}
}

func (x *sphinx) check(s *site, ref reference) Result {
	name := cmp.Or(ref.path, ref.fragment)
	if x.labels[labelKey(name)] {
		return Reached("")
	}
	if ref.isAbsolute() && s.files.IsFile(s.path(ref.path)) && !hasExtension(ref.path, s.extensions) {
		return Reached(s.path(ref.path))
	}
	result := s.follow(ref)
	hasPathAndFragment := ref.path != "" && ref.fragment != ""
	if result.Reason != verdict.NotInSource || hasPathAndFragment || strings.Contains(name, "/") {
		return result
	}
	mayBeObject := x.hasObjects && objectName().MatchString(name) && !isMarkdownOrHTML(name)
	mayBeSection := x.hasSectionLabels && strings.ContainsAny(name, " :")
	if mayBeObject || mayBeSection {
		return NeedsBuild("an extension may define the target %s", name).With(result.Miss)
	}
	result.AddDetail("no page defines it as a label")
	return result
}

var docutilsLetters = strings.NewReplacer("ß", "sz", "æ", "ae", "œ", "oe", "ø", "o", "đ", "d", "ı", "i", "ł", "l")

// docutilsID is the id that a section or a label has in the HTML.
func docutilsID(title string) string {
	return strings.TrimLeft(hyphenated(asciiOnly(docutilsLetters.Replace(strings.ToLower(title)))), "-0123456789")
}
