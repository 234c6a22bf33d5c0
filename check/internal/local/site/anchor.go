package site

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// contents is what a page offers, with its includes filled in.
type contents struct {
	anchors map[string]bool
	// labels are those that it defines for links, as [labelKey] gives them.
	labels map[string]bool
	// tagWords are the arguments of its template tags and components, as [document.Letters] gives them.
	tagWords map[string]bool
	// titles are its headings in the same form, if the site has its own rule for slugs.
	titles map[string]bool
	// incomplete is set if the build adds text to the page that cannot be seen.
	incomplete bool
	err        error

	nearest func() *document.AnchorIndex
}

type contentsKey struct {
	file     string
	isSource bool
}

// footnoteID matches the ids of footnotes, which each generator spells and numbers in its own way.
var footnoteID = lazyregexp.New(`^(?:user-content-)?(?:fn(?:ref)?[-:\d]|footnote-)`)

func (s *site) checkAnchor(p *Page, fragment string) Result {
	name := address.AnchorName(fragment)
	if _, citesLines := ghlink.ParseLines(fragment); citesLines {
		name = fragment // Only GitHub gives a file's lines anchors.
	}
	isTemplateFile := p.address == "" && p.unpublished == ""
	switch {
	case name == "" || slices.Contains(s.ids, name) || document.IsMedia(p.file):
		return Reached(p.file)
	case p.file == "" || isTemplateFile:
		return NeedsBuild("a template decides whether the page has #%s", name)
	case !isMarkdownOrHTML(p.file) && path.Ext(p.file) != ".ipynb":
		return For(verdict.AnchorNotChecked, "the anchors of %s are not read", p.file)
	}
	c := s.contentsOf(p)
	switch {
	case c.err != nil:
		return For(verdict.Unreadable, "%s cannot be read: %v", p.file, c.err)
	case c.anchors[name]:
		return Reached(p.file)
	case c.incomplete || c.isNamedInTag(name):
		return NeedsBuild("the build adds to %s, and may give it #%s", p.file, name)
	case c.titles[document.Letters(name)] && document.Letters(name) != "":
		return NeedsBuild("the site's own rule for slugs may give %s the anchor #%s", p.file, name)
	case s.isThemeID(name):
		return NeedsBuild("the theme may give %s the anchor #%s", p.file, name)
	}
	return NotInSource("%s would give %s no anchor #%s%s", s.name, p.file, name, c.nearest().Hint(name))
}

func (s *site) isThemeID(name string) bool {
	isBuilt := s.builtIDs != nil && s.builtIDs.MatchString(name)
	return isBuilt || footnoteID().MatchString(name) || s.templateIDs()[name]
}

func (s *site) contentsOf(p *Page) *contents {
	return s.contents.Get(contentsKey{p.file, p.isSource}, func() *contents {
		c := &contents{
			anchors: map[string]bool{}, labels: map[string]bool{}, tagWords: map[string]bool{}, titles: map[string]bool{},
		}
		c.nearest = sync.OnceValue(func() *document.AnchorIndex { return document.NewAnchorIndex(maps.Keys(c.anchors)) })
		c.err = s.readContents(p, c)
		return c
	})
}

func (s *site) readContents(p *Page, c *contents) error {
	text, err := s.files.ReadText(p.file, tree.MaxPageBytes)
	if err == nil && path.Ext(p.file) == ".ipynb" {
		text, err = document.NotebookText(text)
	}
	if err != nil {
		return err
	}
	if p.isSource {
		text, c.incomplete = s.withIncludes(p.file, text)
		if !c.incomplete && s.makesAnchors != nil {
			c.incomplete = s.makesAnchors(text)
		}
		c.addTagWords(text, s.readsComments)
		c.addLabels(text)
	}
	format := document.FormatOf(p.file)
	if s.allMDX && format != document.HTML {
		format = document.MDX
	}
	outline := extract.OutlineOf(text, format)
	if s.terms != nil {
		for _, term := range captures(s.terms, text) {
			outline.Headings = append(outline.Headings, document.Heading{Text: term})
		}
	}
	for _, id := range outline.IDs {
		c.add(id)
	}
	s.addSlugs(c, outline.Headings)
	return nil
}

// add takes an anchor with a template tag in it for a sign that the build makes more.
func (c *contents) add(anchor string) {
	c.anchors[anchor] = true
	c.incomplete = c.incomplete || strings.Contains(anchor, "{{")
}

func (s *site) addSlugs(c *contents, headings []document.Heading) {
	if s.hasOwnSlugs {
		for _, heading := range headings {
			if title, hasID := heading.Title(); !hasID {
				c.titles[document.Letters(title)] = true
				c.titles[document.Letters(asciiOnly(title))] = true
			}
		}
	}
	for _, slug := range s.slugs {
		for _, reading := range headingReadings {
			repeats := document.Repeats{}
			for _, heading := range headings {
				if title, hasID := heading.Title(); !hasID {
					c.add(repeats.Unique(slug(reading(heading.Text, title)), cmp.Or(s.repeatSeparator, "-")))
					c.incomplete = c.incomplete || templateVariable().MatchString(title)
				}
			}
		}
	}
}

var (
	templateVariable = lazyregexp.New(`\{\{-?\s*[\w$.]`)
	// templateTag matches a Liquid or Jinja tag, a shortcode, or a component.
	templateTag = lazyregexp.New(`\{\{[<%][^{}]*\}\}|\{%[^{}]*%\}|<[A-Z][a-z][^<>]*>`)
	htmlComment = lazyregexp.New(`<!--[^\n]*?-->`)
	tagArgument = lazyregexp.New(`"[^"\n]+"|'[^'\n]+'|[^\s"'=]+`)
)

func (c *contents) addTagWords(text []byte, inComments bool) {
	tags := templateTag().FindAll(text, -1)
	if inComments {
		tags = append(tags, htmlComment().FindAll(text, -1)...)
	}
	for _, tag := range tags {
		for _, argument := range tagArgument().FindAll(tag, -1) {
			c.tagWords[document.Letters(string(argument))] = true
		}
	}
	delete(c.tagWords, "")
}

// isNamedInTag reports whether a tag is given the anchor's name, or all of it but a prefix such as "term-".
func (c *contents) isNamedInTag(anchor string) bool {
	_, rest, _ := strings.Cut(anchor, "-")
	return c.tagWords[document.Letters(anchor)] || c.tagWords[document.Letters(rest)]
}

func (s *site) listTemplateIDs() map[string]bool {
	ids := map[string]bool{}
	for _, dir := range s.templates {
		for file := range s.files.Files(dir, nil) {
			if hasExtension(file.Name, htmlExtensions) {
				maps.Copy(ids, s.contentsOf(&Page{file: file.Name}).anchors)
			}
		}
	}
	return ids
}

var labelDefinition = lazyregexp.New(`\[([^\[\]\n]+)\]:`)

func (c *contents) addLabels(text []byte) {
	for _, label := range captures(labelDefinition(), text) {
		c.labels[labelKey(label)] = true
		c.incomplete = c.incomplete || templateVariable().MatchString(label)
	}
}

// labelKey is the same for labels that Markdown takes to be the same.
func labelKey(label string) string { return strings.ToLower(strings.Join(strings.Fields(label), " ")) }

// CheckLabel looks beyond the page for the definition of a [text][label].
// It returns false unless the generator makes sense of the link's flaw.
func (p *Page) CheckLabel(link extract.Link) (Result, bool) {
	s := p.site
	if link.Flaw == extract.EmptyAddress && p.file == s.tableOfContents {
		return For(verdict.Placeholder, "it marks a draft chapter"), true
	}
	if link.Flaw != extract.UndefinedLabel {
		return Result{}, false
	}
	written := strings.TrimSuffix(link.Text, "[]")
	label := labelKey(strings.TrimSuffix(written[strings.LastIndexByte(written, '[')+1:], "]"))
	for _, whole := range append([]*Page{p}, s.includers()[p.file]...) {
		if s.contentsOf(whole).labels[label] {
			return Result{Verdict: verdict.Verdict{Status: verdict.OK, Detail: "an include defines the label"}}, true
		}
	}
	switch {
	case s.labelResolver != "":
		return NeedsBuild("%s may resolve the label", s.labelResolver), true
	case p.address == "" || s.contentsOf(p).incomplete:
		return NeedsBuild("the build adds to the page, and may define the label"), true
	}
	return Result{}, false
}
