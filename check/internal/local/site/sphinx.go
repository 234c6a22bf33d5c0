package site

import (
	"bytes"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var sphinxKind = generatorKind{"Sphinx with MyST", []string{"conf.py"}, openSphinx}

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
	sphinxPaths    = lazyregexp.New(`(?m)^html_(static|extra)_path\s*=\s*\[([^\]]*)\]`)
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
	for _, pattern := range quoted().FindAllSubmatch(sphinxExcluded().Find(text), -1) {
		s.excluded = append(s.excluded, string(pattern[1])+"/**")
	}
	for _, setting := range sphinxPaths().FindAllSubmatch(text, -1) {
		for _, dir := range quoted().FindAllSubmatch(setting[2], -1) {
			if string(setting[1]) == "extra" {
				s.overlays = append(s.overlays, s.path(string(dir[1])))
			} else if string(dir[1]) != "_static" {
				s.generated = append(s.generated, "/_static/**")
			}
		}
	}
	if bytes.Contains(text, []byte("autoapi")) || bytes.Contains(text, []byte("autodoc2")) ||
		bytes.Contains(text, []byte("autosummary")) {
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

	text, _ := s.read(p.file, maxPageBytes) // One that cannot be read has no labels.
	if path.Ext(p.name) == ".ipynb" {
		text, _ = document.NotebookText(text)
	}
	text, _ = s.withIncludes(p.file, text)
	for _, match := range sphinxLabel().FindAllSubmatch(text, -1) {
		x.labels[labelKey(string(bytes.Join(match[1:], nil)))] = true
	}
}

func (x *sphinx) check(s *site, from *Page, destination string) Result {
	ref := parseReference(destination)
	name := ref.path
	if name == "" {
		name = ref.fragment
	}
	if x.labels[labelKey(name)] {
		return reached("")
	}
	if ref.isAbsolute() && s.files.IsFile(s.path(ref.path)) && !hasExtension(ref.path, s.extensions) {
		return reached(s.path(ref.path))
	}
	result := s.follow(from, destination)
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
