package web

import (
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// visibleText is what a page shows, as far as that depends on where in the page it is.
type visibleText struct {
	heading string
	// text is the beginning of all of it, and prose that of its part outside menus and links.
	text, prose []byte
	// textBytes counts all of it, menus included.
	textBytes      int
	linkedHeadings int
	// links are the first that the page has, and menuLinks the first in its menus.
	links, menuLinks []string

	// A mount is an element that an application renders into.
	hasMount, hasEmptyMount bool
	// hasPasswordInContent leaves out a sign-in box beside the main content or the first article.
	hasPassword, hasPasswordInContent bool
}

// A zone says what kinds of element enclose a node.
type zone struct{ menu, main, article, link, heading, mount bool }

var (
	mainElements = cascadia.MustCompile("main:not(template main), [role=main]:not(template *)")

	hiddenTags = []atom.Atom{
		atom.Script, atom.Style, atom.Template, atom.Title, atom.Iframe, atom.Noframes, atom.Noembed, atom.Noscript, atom.Svg,
	}
	// inlineTags do not end a block of text.
	inlineTags = append([]atom.Atom{
		atom.A, atom.Span, atom.Img, atom.Abbr, atom.Cite, atom.Kbd, atom.Mark, atom.Q, atom.Samp,
		atom.Sub, atom.Sup, atom.Time, atom.Var, atom.Wbr,
	}, formattingTags...)

	// Menus include banners, footers and sidebars. menuNames are the ids and classes by which older themes mark them.
	menuTags  = []atom.Atom{atom.Nav, atom.Aside, atom.Select, atom.Button, atom.Dialog}
	menuRoles = []string{"navigation", "banner", "contentinfo", "complementary", "dialog"}
	menuNames = []string{"sidebar", "menu", "nav", "navbar", "navigation", "footer", "breadcrumbs"}
	// mountNames are ids and custom elements.
	mountNames = []string{"root", "app", "__next", "__nuxt", "___gatsby", "swagger-ui", "app-root", "redoc"}
)

// within returns the zone of an element's content.
func (z zone) within(element *html.Node) zone {
	tag := element.DataAtom
	id, role := attribute(element, "id"), attribute(element, "role")
	switch {
	case tag == atom.A && addressOf(element) != "":
		z.link = true
	case slices.Contains(mountNames, id) || slices.Contains(mountNames, element.Data):
		z.mount = true
	case tag == atom.Header || tag == atom.Footer:
		isOfContent := z.main || z.article // An article's own header holds its heading.
		z.menu = z.menu || !isOfContent
	case tag != atom.Body && tag != atom.Html:
		z.menu = z.menu || slices.Contains(menuNames, id) || hasMenuClass(element)
	}
	z.menu = z.menu || slices.Contains(menuTags, tag) || slices.Contains(menuRoles, role)
	z.article = z.article || tag == atom.Article
	z.heading = z.heading || tag == atom.H1 || tag == atom.H2 || tag == atom.H3
	if tag == atom.Main || role == "main" {
		z.main = true
		z.menu = false
	}
	return z
}

func hasMenuClass(element *html.Node) bool {
	for class := range strings.FieldsSeq(attribute(element, "class")) {
		if slices.Contains(menuNames, class) {
			return true
		}
	}
	return false
}

// A textReader walks a tree, and cuts its content into blocks.
type textReader struct {
	visibleText
	content *contentBuilder
	// A page that marks its main content has said that the rest is its theme.
	hasMain  bool
	articles int

	// block is the text since the last element that ends a block.
	block                          []byte
	blockHasProse, blockHasHeading bool
}

func readVisibleText(doc *goquery.Document, content *contentBuilder) visibleText {
	r := textReader{content: content, hasMain: doc.FindMatcher(goquery.SingleMatcher(mainElements)).Length() > 0}
	r.readChildren(doc.Get(0), zone{})
	return r.visibleText
}

func (r *textReader) isContent(z zone) bool {
	isTheme := r.hasMain && !z.main
	return !z.menu && !isTheme
}

func (r *textReader) readChildren(parent *html.Node, z zone) {
	for node := range parent.ChildNodes() {
		switch node.Type {
		case html.TextNode:
			r.addText(node.Data, z)
		case html.ElementNode:
			r.readElement(node, z)
		default:
		}
	}
}

func (r *textReader) readElement(element *html.Node, outer zone) {
	if !slices.Contains(inlineTags, element.DataAtom) {
		r.endBlock()
		defer r.endBlock()
	}
	inner := outer.within(element)
	r.note(element, inner)
	textBefore := r.textBytes
	if !slices.Contains(hiddenTags, element.DataAtom) {
		r.readChildren(element, inner)
	}
	isRenderedInto := inner.mount != outer.mount || inner.main != outer.main
	if isRenderedInto && r.textBytes == textBefore {
		r.hasEmptyMount = true
	}
}

func (r *textReader) note(element *html.Node, z zone) {
	r.hasMount = r.hasMount || z.mount
	switch element.DataAtom {
	case atom.A:
		r.links = appendAddress(r.links, element)
		if z.menu {
			r.menuLinks = appendAddress(r.menuLinks, element)
		}
	case atom.Article:
		if r.articles == 0 {
			r.hasPasswordInContent = false
		}
		r.articles++
	case atom.Input:
		if strings.EqualFold(attribute(element, "type"), "password") && !z.menu {
			r.hasPassword = true
			isInFirstArticle := r.articles == 1 && z.article
			isBesideArticle := r.articles > 0 && !isInFirstArticle
			if r.isContent(z) && !isBesideArticle {
				r.hasPasswordInContent = true
			}
		}
	case atom.Iframe, atom.Frame, atom.Img, atom.Video, atom.Audio, atom.Embed:
		if address := addressOf(element); address != "" && r.isContent(z) {
			r.content.addMedia(address)
		}
	default:
	}
}

func (r *textReader) addText(text string, z zone) {
	trimmed := strings.TrimSpace(text)
	if trimmed != "" {
		r.textBytes += len(trimmed)
		r.text = appendSample(r.text, trimmed)
	}
	isLeadingSpace := trimmed == "" && len(r.block) == 0
	if !r.isContent(z) || isLeadingSpace {
		return
	}
	r.block = append(r.block, text[:min(len(text), maxBlockBytes-len(r.block))]...)
	r.blockHasHeading = r.blockHasHeading || z.heading
	if trimmed != "" && !z.link {
		r.blockHasProse = true
	}
}

func (r *textReader) endBlock() {
	switch {
	case len(r.block) == 0:
		return
	case !r.blockHasProse:
		r.content.addLink(r.block)
		if r.blockHasHeading {
			r.linkedHeadings++
		}
	case r.blockHasHeading:
		r.content.addHeading(r.block)
		if r.heading == "" {
			r.heading = asTitle(string(r.block))
		}
	default:
		r.content.addProse(r.block)
		r.prose = appendSample(r.prose, string(r.block))
	}
	r.block = r.block[:0]
	r.blockHasProse = false
	r.blockHasHeading = false
}
