package web

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// maxDepth is where browsers stop nesting elements too.
const maxDepth = 512

// A zone says what kinds of element enclose a place in a page.
type zone uint16

const (
	inHidden zone = 1 << iota // text that is never shown
	inNoscript
	inSVG
	inMenu // navigation, banners, footers and sidebars
	inMain
	inArticle
	inLink
	inHeading
	inMount // an element that an application renders into
)

func (z zone) has(some zone) bool { return z&some != 0 }

var (
	zoneOfTag = map[atom.Atom]zone{
		atom.Script: inHidden, atom.Style: inHidden, atom.Template: inHidden, atom.Title: inHidden, atom.Iframe: inHidden,
		atom.Noframes: inHidden, atom.Noembed: inHidden, atom.Noscript: inHidden | inNoscript, atom.Svg: inHidden | inSVG,
		atom.Nav: inMenu, atom.Aside: inMenu, atom.Select: inMenu, atom.Button: inMenu, atom.Dialog: inMenu,
		atom.Main: inMain, atom.Article: inArticle, atom.H1: inHeading, atom.H2: inHeading, atom.H3: inHeading,
	}
	zoneOfRole = map[string]zone{
		"navigation": inMenu, "banner": inMenu, "contentinfo": inMenu,
		"complementary": inMenu, "dialog": inMenu, "main": inMain,
	}
	// menuNames are the ids and classes by which older themes mark their menus.
	menuNames = []string{"sidebar", "menu", "nav", "navbar", "navigation", "footer", "breadcrumbs"}
	// mountNames are ids and custom elements.
	mountNames = []string{"root", "app", "__next", "__nuxt", "___gatsby", "swagger-ui", "app-root", "redoc"}

	voidTags = setOf(atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input,
		atom.Link, atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr)
	// A tag of these ends an open element of the same name.
	siblingTags = setOf(atom.A, atom.Dd, atom.Dt, atom.Li, atom.Option, atom.P, atom.Td, atom.Th, atom.Tr)
	// inlineTags do not end a block of text.
	inlineTags = setOf(atom.A, atom.Abbr, atom.B, atom.Big, atom.Cite, atom.Code,
		atom.Em, atom.Font, atom.I, atom.Img, atom.Kbd,
		atom.Mark, atom.Q, atom.S, atom.Samp, atom.Small, atom.Span, atom.Strong, atom.Sub,
		atom.Sup, atom.Time, atom.Tt, atom.U, atom.Var, atom.Wbr)
)

func setOf(tags ...atom.Atom) map[atom.Atom]bool {
	set := map[atom.Atom]bool{}
	for _, tag := range tags {
		set[tag] = true
	}
	return set
}

// A startTag holds the attributes that matter here. Its atom is zero for a custom element.
type startTag struct {
	atom                              atom.Atom
	customName                        string
	id, name, class, role, rel, kind  string
	address, content, httpEquiv, prop string
	hasParkingKey                     bool
}

func (t *startTag) set(key, value []byte) {
	var field *string
	switch string(key) {
	case "id":
		field = &t.id
	case "name":
		field = &t.name
	case "class":
		field = &t.class
	case "role":
		field = &t.role
	case "rel":
		field = &t.rel
	case "type":
		field = &t.kind
	case "href", "src":
		field = &t.address
	case "content":
		field = &t.content
	case "http-equiv":
		field = &t.httpEquiv
	case "property":
		field = &t.prop
	case "data-adblockkey":
		t.hasParkingKey = true
	}
	if field != nil && *field == "" {
		*field = string(value)
	}
}

// zoneWithin returns the zone of the element's content.
func (t *startTag) zoneWithin(outer zone) zone {
	own := zoneOfTag[t.atom] | zoneOfRole[t.role]
	switch {
	case t.atom == atom.A && t.address != "":
		own |= inLink
	case slices.Contains(mountNames, t.id) || slices.Contains(mountNames, t.customName):
		own |= inMount
	case t.atom == atom.Header || t.atom == atom.Footer:
		// An article's own header holds its heading.
		if !outer.has(inMain | inArticle) {
			own |= inMenu
		}
	case t.atom != atom.Body && t.atom != atom.Html && t.isNamedAsMenu():
		own |= inMenu
	}
	if own.has(inMain) {
		outer &^= inMenu
	}
	return outer | own
}

func (t *startTag) isNamedAsMenu() bool {
	for class := range strings.FieldsSeq(t.class) {
		if slices.Contains(menuNames, class) {
			return true
		}
	}
	return slices.Contains(menuNames, t.id)
}

type openElement struct {
	atom atom.Atom
	zone zone
	// textBefore is how much text the page had when the element began.
	textBefore int
}

// openElements is the stack of elements that enclose the place being read.
type openElements []openElement

func (open openElements) zone() zone {
	if len(open) == 0 {
		return 0
	}
	return open[len(open)-1].zone
}

// innermost returns the index of the innermost element with the tag, or -1.
func (open openElements) innermost(tag atom.Atom) int {
	for i, element := range slices.Backward(open) {
		if element.atom == tag {
			return i
		}
	}
	return -1
}
