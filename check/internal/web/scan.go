package web

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The limits on what is kept for matching signs, which are short pages.
const (
	maxSampleBytes = 16 << 10
	maxResources   = 64
)

// markup is what one pass over a page finds. It builds no tree, which would be
// many times the page's size.
type markup struct {
	title, heading  string
	base, canonical string
	// refresh and noscriptRefresh are the contents of meta elements.
	refresh, noscriptRefresh string
	anchors                  anchorList
	// resources are the addresses of scripts, style sheets, images and frames.
	resources, frames []string
	// links are the first that the page has, and menuLinks the first in its menus.
	links, menuLinks []string
	// These are the beginnings of the visible text, of its part outside menus and links, and of the inline scripts.
	text, prose, script []byte
	// textBytes counts all visible text, menus included.
	textBytes      int
	linkedHeadings int

	hasScript, hasPassword, hasArticle, hasParkingKey bool
	hasMount, hasEmptyMount, noIndex                  bool
	// hasPasswordInContent leaves out a sign-in box beside the main content or the first article.
	hasPasswordInContent bool
}

type scanner struct {
	markup
	tokens  *html.Tokenizer
	isXML   bool
	open    openElements
	content *contentBuilder

	// block is the text since the last tag that ends a block.
	block            []byte
	blockHasProse    bool
	blockHasHeading  bool
	sawTitle, inMain bool
	articles         int
}

func scan(text io.Reader, isXML bool, content *contentBuilder) *markup {
	s := &scanner{tokens: html.NewTokenizer(text), isXML: isXML, content: content}
	for {
		switch kind := s.tokens.Next(); kind {
		case html.ErrorToken:
			s.endBlock()
			s.closeFrom(0)
			return &s.markup
		case html.TextToken:
			s.addText()
		case html.StartTagToken, html.SelfClosingTagToken:
			s.start(kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := s.tokens.TagName()
			s.end(atom.Lookup(name))
		default:
		}
	}
}

func (s *scanner) start(selfClosing bool) {
	name, more := s.tokens.TagName()
	tag := startTag{atom: atom.Lookup(name)}
	if tag.atom == 0 {
		tag.customName = string(name)
	}
	for more {
		var key, value []byte
		key, value, more = s.tokens.TagAttr()
		tag.set(key, value)
	}
	if !inlineTags[tag.atom] {
		s.endBlock()
	}
	if last := len(s.open) - 1; last >= 0 && siblingTags[tag.atom] && s.open[last].atom == tag.atom {
		s.closeFrom(last)
	}
	within := tag.zoneWithin(s.open.zone())
	s.note(&tag, within)

	isEmpty := voidTags[tag.atom] || selfClosing && (s.isXML || within.has(inSVG))
	if isEmpty || tag.atom == atom.Noscript {
		s.tokens.NextIsNotRawText()
	}
	// What is hidden must be known at any depth, or a script would count as text.
	if !isEmpty && (len(s.open) < maxDepth || within.has(inHidden) && !s.open.zone().has(inHidden)) {
		s.open = append(s.open, openElement{tag.atom, within, s.textBytes})
	}
}

// note records what a start tag says about the page.
func (s *scanner) note(tag *startTag, within zone) {
	s.anchors.add(tag.id)
	s.hasMount = s.hasMount || within.has(inMount)
	if within.has(inMain) && !s.inMain {
		// A page that marks its main content has said that the rest is its theme.
		s.inMain, s.heading, s.linkedHeadings = true, "", 0
		s.prose = nil
		s.hasPasswordInContent = false
		s.content.dropBody()
	}
	switch tag.atom {
	case atom.A:
		s.anchors.add(tag.name)
		addAddress(&s.links, tag.address)
		if within.has(inMenu) {
			addAddress(&s.menuLinks, tag.address)
		}
	case atom.Html:
		s.hasParkingKey = s.hasParkingKey || tag.hasParkingKey
	case atom.Article:
		s.hasPasswordInContent = s.hasPasswordInContent && s.hasArticle
		s.hasArticle = true
		s.articles++
	case atom.Input:
		if strings.EqualFold(tag.kind, "password") && !within.has(inMenu) {
			isBesideArticle := s.articles > 1 || s.hasArticle && !within.has(inArticle)
			s.hasPassword = true
			s.hasPasswordInContent = s.hasPasswordInContent || s.isContent(within) && !isBesideArticle
		}
	case atom.Base:
		setOnce(&s.base, tag.address)
	case atom.Meta:
		s.noteMeta(tag, within)
	case atom.Script:
		s.hasScript = s.hasScript || !strings.HasSuffix(tag.kind, "ld+json")
		addAddress(&s.resources, tag.address)
	case atom.Link:
		if strings.EqualFold(tag.rel, "canonical") {
			setOnce(&s.canonical, tag.address)
		}
		addAddress(&s.resources, tag.address)
	case atom.Iframe, atom.Frame:
		addAddress(&s.frames, tag.address)
		fallthrough
	case atom.Img, atom.Video, atom.Audio, atom.Embed:
		addAddress(&s.resources, tag.address)
		if tag.address != "" && s.isContent(s.open.zone()) {
			s.content.addMedia(tag.address)
		}
	default:
	}
}

func (s *scanner) noteMeta(tag *startTag, within zone) {
	switch {
	case strings.EqualFold(tag.httpEquiv, "refresh") && within.has(inNoscript):
		setOnce(&s.noscriptRefresh, tag.content)
	case strings.EqualFold(tag.httpEquiv, "refresh") && !within.has(inHidden):
		setOnce(&s.refresh, tag.content)
	case strings.EqualFold(tag.name, "robots"):
		s.noIndex = s.noIndex || strings.Contains(strings.ToLower(tag.content), "noindex")
	case tag.prop == "og:title" || strings.EqualFold(tag.name, "description"):
		s.content.addSummary(tag.content)
	}
}

func setOnce(field *string, value string) {
	if *field == "" {
		*field = value
	}
}

func addAddress(list *[]string, address string) {
	if address != "" && len(*list) < maxResources {
		*list = append(*list, address)
	}
}

func (s *scanner) end(tag atom.Atom) {
	if !inlineTags[tag] {
		s.endBlock()
	}
	if i := s.open.innermost(tag); i >= 0 {
		s.closeFrom(i)
	}
}

// closeFrom ends the element at an index of the stack, and those within it.
func (s *scanner) closeFrom(index int) {
	for i := len(s.open) - 1; i >= index; i-- {
		element := s.open[i]
		own := element.zone &^ s.open[:i].zone()
		if own.has(inMount|inMain) && element.textBefore == s.textBytes {
			s.hasEmptyMount = true
		}
	}
	s.open = s.open[:index]
}

func (s *scanner) isContent(z zone) bool {
	return !z.has(inHidden|inMenu) && (!s.inMain || z.has(inMain))
}

func (s *scanner) addText() {
	z := s.open.zone()
	if z.has(inHidden) {
		switch parent := s.open[len(s.open)-1].atom; {
		case parent == atom.Script:
			s.script = appendSample(s.script, s.tokens.Raw())
		case parent == atom.Title && !s.sawTitle && !z.has(inSVG):
			s.title, s.sawTitle = asTitle(string(s.tokens.Text())), true
		}
		return
	}
	text := s.tokens.Text()
	trimmed := bytes.TrimSpace(text)
	if len(trimmed) > 0 {
		s.textBytes += len(trimmed)
		s.text = appendSample(s.text, trimmed)
	}
	if s.isContent(z) && (len(trimmed) > 0 || len(s.block) > 0) {
		s.block = append(s.block, text[:min(len(text), maxBlockBytes-len(s.block))]...)
		s.blockHasProse = s.blockHasProse || len(trimmed) > 0 && !z.has(inLink)
		s.blockHasHeading = s.blockHasHeading || z.has(inHeading)
	}
}

func appendSample(sample, more []byte) []byte {
	if room := maxSampleBytes - len(sample); room > 0 {
		sample = append(append(sample, more[:min(len(more), room)]...), '\n')
	}
	return sample
}

func (s *scanner) endBlock() {
	switch {
	case len(s.block) == 0:
		return
	case !s.blockHasProse:
		s.content.addLink(s.block)
		if s.blockHasHeading {
			s.linkedHeadings++
		}
	case s.blockHasHeading:
		s.content.addHeading(s.block)
		if s.heading == "" {
			s.heading = asTitle(string(s.block))
		}
	default:
		s.content.addProse(s.block)
		s.prose = appendSample(s.prose, s.block)
	}
	s.block, s.blockHasProse, s.blockHasHeading = s.block[:0], false, false
}
