package site

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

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

	nearest lazy[*document.AnchorIndex]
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
		return reached(p.file)
	case p.file == "" || isTemplateFile:
		return NeedsBuild("a template decides whether the page has #%s", name)
	case !isMarkdownOrHTML(p.file) && path.Ext(p.file) != ".ipynb":
		return Result{Verdict: verdict.For(verdict.AnchorNotChecked, fmt.Sprintf("the anchors of %s are not read", p.file))}
	}
	c := s.contentsOf(p)
	switch {
	case c.err != nil:
		return Result{Verdict: verdict.For(verdict.Unreadable, fmt.Sprintf("%s cannot be read: %v", p.file, c.err))}
	case c.anchors[name]:
		return reached(p.file)
	case c.incomplete || c.isNamedInTag(name):
		return NeedsBuild("the build adds to %s, and may give it #%s", p.file, name)
	case c.titles[document.Letters(name)] && document.Letters(name) != "":
		return NeedsBuild("the site's own rule for slugs may give %s the anchor #%s", p.file, name)
	case s.isThemeID(name):
		return NeedsBuild("the theme may give %s the anchor #%s", p.file, name)
	}
	nearest := c.nearest.get(func() *document.AnchorIndex { return document.NewAnchorIndex(maps.Keys(c.anchors)) })
	return NotInSource("%s would give %s no anchor #%s%s", s.name, p.file, name, nearest.Hint(name))
}

func (s *site) isThemeID(name string) bool {
	isBuilt := s.builtIDs != nil && s.builtIDs.MatchString(name)
	return isBuilt || footnoteID().MatchString(name) || s.idsInTemplates()[name]
}

func (s *site) contentsOf(p *Page) *contents {
	return p.contents.get(func() *contents {
		c := &contents{
			anchors: map[string]bool{}, labels: map[string]bool{}, tagWords: map[string]bool{}, titles: map[string]bool{},
		}
		c.err = s.readContents(p, c)
		return c
	})
}

func (s *site) readContents(p *Page, c *contents) error {
	text, err := s.read(p.file, maxPageBytes)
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
	var outline document.Outline
	switch format := document.FormatOf(p.file); {
	case format == document.HTML:
		var anchors *extract.Anchors
		anchors, err = extract.ReadAnchors(bytes.NewReader(text), format)
		outline.IDs = slices.Collect(anchors.All())
	case s.allMDX || format == document.MDX:
		outline, err = document.OutlineOf(text, document.MDX)
	default:
		outline, err = document.OutlineOf(text, document.Markdown)
	}
	if s.terms != nil {
		for _, match := range s.terms.FindAllSubmatch(text, -1) {
			outline.Headings = append(outline.Headings, document.Heading{Text: string(match[1])})
		}
	}
	for _, id := range outline.IDs {
		c.add(id)
	}
	s.addSlugs(c, outline.Headings)
	return err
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

func (s *site) idsInTemplates() map[string]bool {
	return s.templateIDs.get(func() map[string]bool {
		ids := map[string]bool{}
		for _, dir := range s.templates {
			for file := range s.files.Files(dir, nil) {
				if hasExtension(file.Name, htmlExtensions) {
					// One that cannot be read offers no ids.
					text, _ := s.read(file.Name, maxConfigBytes)
					anchors, _ := extract.ReadAnchors(bytes.NewReader(text), document.HTML)
					for id := range anchors.All() {
						ids[id] = true
					}
				}
			}
		}
		return ids
	})
}
