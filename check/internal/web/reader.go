package web

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The limits on what is kept for matching signs, which are short pages.
const (
	maxSampleBytes = 16 << 10
	maxAddresses   = 64
)

// A reader fills in a page in one walk of its tree, and gathers what more is needed to classify it.
type reader struct {
	*page
	// In a title or a heading a short number may be all that names the page, as in "Issue 12".
	headlines, body hasher

	// These are the beginning of the visible text, of its part outside menus and links, and of the inline scripts.
	textSample, proseSample, scriptSample []byte
	// textBytes counts all visible text, and proseBytes that outside menus and links.
	textBytes, proseBytes    int
	articles, linkedHeadings int
	// targets are the addresses of the first links, and resources those of the first things that the page loads.
	targets, menuTargets, resources []string
	// metadata has the base, link and meta elements.
	metadata goquery.Selection

	// A page that marks its main content has said that the rest is its theme.
	hasMain, hasDate bool
	// A mount is an element that an application renders into.
	hasMount, hasEmptyMount bool
	// hasPasswordInContent leaves out a sign-in box beside the main content or the first article.
	hasPasswordInContent bool

	// block is the text since the last element that ends a block.
	block                          []byte
	blockHasProse, blockHasHeading bool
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

func (r *reader) isContent(z zone) bool {
	isTheme := r.hasMain && !z.main
	return !z.menu && !isTheme
}

func (r *reader) readElement(element *html.Node, outer zone) {
	if !slices.Contains(inlineTags, element.DataAtom) {
		r.endBlock()
		defer r.endBlock()
	}
	inner := outer.within(element)
	r.note(element, inner)
	if slices.Contains(hiddenTags, element.DataAtom) {
		return
	}
	textBefore := r.textBytes
	for child := range element.ChildNodes() {
		if child.Type == html.TextNode {
			r.addText(child.Data, inner)
		} else {
			r.readElement(child, inner)
		}
	}
	isRenderedInto := inner.mount != outer.mount || inner.main != outer.main
	if isRenderedInto && r.textBytes == textBefore {
		r.hasEmptyMount = true
	}
}

func (r *reader) note(element *html.Node, z zone) {
	r.hasMount = r.hasMount || z.mount
	switch element.DataAtom {
	case atom.A:
		r.targets = appendAddress(r.targets, element)
		if z.menu {
			r.menuTargets = appendAddress(r.menuTargets, element)
		}
	case atom.Article:
		if r.articles == 0 {
			r.hasPasswordInContent = false
		}
		r.articles++
	case atom.Time:
		r.hasDate = true
	case atom.Input:
		if strings.EqualFold(attribute(element, "type"), "password") && !z.menu {
			r.hasPassword = true
			isInFirstArticle := r.articles == 1 && z.article
			isBesideArticle := r.articles > 0 && !isInFirstArticle
			if r.isContent(z) && !isBesideArticle {
				r.hasPasswordInContent = true
			}
		}
	case atom.Base, atom.Link, atom.Meta:
		r.resources = appendAddress(r.resources, element)
		r.metadata.Nodes = append(r.metadata.Nodes, element)
	case atom.Script:
		r.resources = appendAddress(r.resources, element)
		r.hasScript = r.hasScript || !strings.HasSuffix(attribute(element, "type"), "ld+json")
		for code := range element.ChildNodes() {
			r.scriptSample = appendSample(r.scriptSample, code.Data)
		}
	case atom.Iframe, atom.Frame, atom.Img, atom.Video, atom.Audio, atom.Embed:
		r.resources = appendAddress(r.resources, element)
		if address := addressOf(element); address != "" && r.isContent(z) && len(r.links) < maxBlocks {
			r.links = append(r.links, mediaBlock(address))
		}
	default:
	}
}

func (r *reader) addText(text string, z zone) {
	trimmed := strings.TrimSpace(text)
	if trimmed != "" {
		r.textBytes += len(trimmed)
		r.textSample = appendSample(r.textSample, trimmed)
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

func (r *reader) endBlock() {
	switch {
	case len(r.block) == 0:
		return
	case !r.blockHasProse:
		r.links = r.body.appendBlock(r.links, r.block)
		if r.blockHasHeading {
			r.linkedHeadings++
		}
	case r.blockHasHeading:
		r.prose = r.headlines.appendBlock(r.prose, r.block)
		if r.heading == "" {
			r.heading = asTitle(string(r.block))
		}
	default:
		r.prose = r.body.appendBlock(r.prose, r.block)
		r.proseSample = appendSample(r.proseSample, r.block)
	}
	if r.blockHasProse {
		r.proseBytes += len(bytes.TrimSpace(r.block))
	}
	r.block = r.block[:0]
	r.blockHasProse = false
	r.blockHasHeading = false
}

func attribute(element *html.Node, name string) string {
	for _, a := range element.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func addressOf(element *html.Node) string {
	return cmp.Or(attribute(element, "href"), attribute(element, "src"))
}

func appendAddress(addresses []string, element *html.Node) []string {
	if address := addressOf(element); address != "" && len(addresses) < maxAddresses {
		return append(addresses, address)
	}
	return addresses
}

func appendSample[Text string | []byte](sample []byte, more Text) []byte {
	if room := maxSampleBytes - len(sample); room > 0 {
		sample = append(append(sample, more[:min(len(more), room)]...), '\n')
	}
	return sample
}
