package web

import (
	"bytes"
	"cmp"
	"net/url"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/textio"
)

const (
	fewSentencesBytes = 200
	// A page with less text than this is a notice or a shell, not an article.
	briefTextBytes = 400
	// A page with less than this has a few paragraphs at most.
	shortTextBytes = 1200
)

// pageFacts are what the verdicts need of an HTML document, which is not kept.
type pageFacts struct {
	title, heading string
	content        content
	anchors        anchorSet
	// hasMoreAnchors means that there were too many to keep, or that not all of the page was read.
	hasMoreAnchors    bool
	isEncodingGuessed bool
	// notice is the text by which the page says "not found", if it seems to.
	notice string
	// refresh is where the page sends its reader on to, and canonical is the
	// address that it gives as its own. Either may be nil.
	refresh, canonical *url.URL
	// shortlink is the address by which a blog knows the page by its number, or nil.
	shortlink *url.URL
	// wall and parked are the signs that the page shows, if any.
	wall, parked *sign

	// isBrief and isShort mean that there is little prose outside the menus.
	isBrief, isShort bool
	// isStub means that the page is short, is no article or application, and hardly links into its site.
	isStub bool
	// isShell means that the page shows next to nothing until its script has run.
	isShell bool
	// isApp means that a framework renders the page, and may route addresses itself.
	isApp bool
	// isScripted means that script may add content, anchors included.
	isScripted bool
	// passesPathOn means that the page's script hands the address to an application.
	passesPathOn bool
	// quotesPath means that the text holds the page's own path.
	quotesPath bool
	// isIndex means that the page lists other pages by their headings.
	isIndex bool
	// isPasswordForm means that the content is little but a form with a password.
	isPasswordForm bool

	// isPost means that the page marks an article or a date, and lets search engines list it. A notice seldom does.
	isPost bool

	hasScript, hasPassword, noIndex bool
}

// readPage returns nil for a reply that is empty or not HTML. The page may quote asked, which led to it.
func readPage(resp *network.Response, asked *url.URL) *pageFacts {
	isEmpty := len(resp.Body) == 0 && !resp.BrokeOff
	if !IsHTML(resp.Header) || isEmpty {
		return nil
	}
	var p *pageFacts
	WithDocument(resp, func(doc *goquery.Document, isWhole bool) {
		builder := newContentBuilder(asked, resp.URL)
		m := readMarkup(doc, builder)
		if builder.proseBytes == 0 {
			// All its text may have been mistaken for menus, and must still tell it from other pages.
			builder.addSummary(string(m.text))
		}
		p = newPage(m, builder.finish(m.title), resp.URL)
		p.hasMoreAnchors = m.anchors.isFull || !isWhole
		p.isEncodingGuessed = textio.IsEncodingGuessed(resp.Body, resp.Header.Get("Content-Type"))
	})
	return p
}

func newPage(m *markup, c content, at *url.URL) *pageFacts {
	p := &pageFacts{
		title: m.title, heading: m.heading, content: c, anchors: m.anchors.set(),
		hasScript: m.hasScript, hasPassword: m.hasPassword, noIndex: m.noIndex,
	}
	const fewestEntries = 3
	p.isBrief = c.proseBytes < briefTextBytes
	p.isIndex = m.linkedHeadings >= fewestEntries
	marksPost := m.hasArticle || m.hasDate
	p.isPost = marksPost && !m.noIndex
	p.notice = notFoundNotice(m)
	p.isApp = m.hasScript && m.hasMount
	p.isShell = p.isBrief && p.notice == "" && isShell(m, c)
	isBriefApp := p.isBrief && p.isApp
	awaitsContent := p.isShell || m.hasEmptyMount || isBriefApp
	p.isScripted = m.hasScript && awaitsContent
	p.isShort = c.proseBytes < shortTextBytes
	hasFormAsContent := p.isShort && m.hasPasswordInContent
	hasLittleButForm := m.hasPassword && c.proseBytes < fewSentencesBytes
	p.isPasswordForm = hasFormAsContent || hasLittleButForm
	p.isStub = m.textBytes < shortTextBytes && !m.hasArticle && !p.isApp && !leadsIntoSite(m, at)
	p.passesPathOn = m.textBytes < briefTextBytes && pathHandoff().Match(m.script)
	p.quotesPath = !homePath().MatchString(at.Path) && bytes.Contains(m.text, []byte(at.Path))
	p.wall = firstMatch(wallPages, m, at)
	p.parked = firstMatch(parkedPages, m, at)

	base := cmp.Or(resolveOrNil(at, m.base), at)
	p.canonical = resolveOrNil(base, m.canonical)
	p.shortlink = resolveOrNil(base, m.shortlink)
	p.refresh = refreshTarget(base, m.refresh)
	// A browser ignores noscript. But on a page that only sends its reader on, it tells where the script leads.
	mayNavigate := !m.hasScript || bytes.Contains(m.script, []byte("location"))
	if p.refresh == nil && p.isBrief && !m.hasMount && mayNavigate {
		p.refresh = refreshTarget(base, m.noscriptRefresh)
	}
	return p
}

// pathHandoff matches the usual scripts in the 404.html of an application on GitHub Pages.
var pathHandoff = lazyregexp.New(`pathSegmentsToKeep|~and~|sessionStorage\.redirect\s*=`)

func isShell(m *markup, c content) bool {
	// These leave room for "Loading...", and in a mount for a sentence to that effect.
	const wordBytes, sentenceBytes = 16, 80
	switch {
	case m.textBytes == 0 && len(c.links) == 0:
		return true
	case !m.hasScript:
		return false
	}
	maxBytes := wordBytes
	if m.hasMount {
		maxBytes = sentenceBytes
	}
	showsPlaceholder := m.heading == "" && c.proseBytes < maxBytes
	return m.hasEmptyMount || showsPlaceholder
}

func resolveOrNil(base *url.URL, reference string) *url.URL {
	if reference == "" {
		return nil
	}
	u, _ := network.Resolve(base, reference) // A malformed reference is as good as none.
	return u
}

// refreshTarget returns where a Refresh header or a meta refresh soon leads, or nil.
func refreshTarget(base *url.URL, instruction string) *url.URL {
	if refresh, ok := address.ParseRefresh(instruction); ok && refresh.IsPrompt() {
		return resolveOrNil(base, refresh.Target)
	}
	return nil
}

// notFoundWords never decide alone. They give cause for a closer look, and
// name the evidence. Pages in other languages are found by comparison.
var notFoundWords = lazyregexp.New(
	`(?i)\b404\b|not (?:be )?found|(?:n.t|cannot|not|unable to) (?:seem to )?(?:find|be found|exist)|` +
		`no longer (?:exists|available)|no such (?:page|post|article)|nothing (?:was )?(?:found|` +
		`here)|page (?:is )?(?:missing|unavailable)|` +
		`nicht gefunden|introuvable|non trouv|no encontrad|não encontrad|non trovat|` +
		`niet gevonden|не найден|見つかりません|不存在|找不到|未找到|찾을 수 없`)

// notFoundNotice returns the first prominent text that reads like "not found".
func notFoundNotice(m *markup) string {
	prominent := []string{m.title, m.heading}
	if len(m.prose) < fewSentencesBytes {
		prominent = append(prominent, asTitle(string(m.prose)))
	}
	if m.textBytes < briefTextBytes {
		prominent = append(prominent, asTitle(string(m.text)))
	}
	for _, text := range prominent {
		if notFoundWords().MatchString(text) {
			return text
		}
	}
	return ""
}

// size estimates the page's memory, in bytes.
func (p *pageFacts) size() int {
	if p == nil {
		return 0
	}
	const fixedBytes, blockBytes = 512, 16
	return fixedBytes + len(p.title) + len(p.heading) + len(p.anchors) +
		blockBytes*(len(p.content.prose)+len(p.content.links))
}
