package web

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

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

// A page is what the verdicts need of an HTML document, which is not kept.
type page struct {
	title, heading string
	content
	anchors anchorSet
	// hasMoreAnchors means that there were too many to keep, or that not all of the page was read.
	hasMoreAnchors    bool
	isEncodingGuessed bool
	// notice is the text by which the page says "not found", if it seems to.
	notice string
	// The page may send its reader on by a refresh, give its canonical address, and as a blog's
	// post give the shortlink with its number. Each is nil otherwise.
	refresh, canonical, shortlink *url.URL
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
func readPage(resp *network.Response, asked *url.URL) *page {
	isEmpty := len(resp.Body) == 0 && !resp.BrokeOff
	if !IsHTML(resp.Header) || isEmpty {
		return nil
	}
	p := &page{isEncodingGuessed: textio.IsEncodingGuessed(resp.Body, resp.Header.Get("Content-Type"))}
	r := reader{page: p, headlines: newHasher(shortestID, asked, resp.URL), body: newHasher(1, asked, resp.URL)}
	WithDocument(resp, func(doc *goquery.Document, isWhole bool) {
		r.readContent(doc)
		r.classify(resp.URL)
		r.readAddresses(doc, resp.URL)
		p.wall = r.firstMatch(wallPages, doc, resp.URL)
		p.parked = r.firstMatch(parkedPages, doc, resp.URL)
		p.anchors, p.hasMoreAnchors = newAnchorSet(Anchors(doc))
		p.hasMoreAnchors = p.hasMoreAnchors || !isWhole
	})
	return p
}

var (
	summaryElements  = cascadia.MustCompile(`meta[property="og:title"], meta[name=description i]`)
	noIndexElement   = cascadia.MustCompile("meta[name=robots i][content*=noindex i]")
	refreshElement   = cascadia.MustCompile("meta[http-equiv=refresh i]")
	baseElement      = cascadia.MustCompile("base[href]")
	canonicalElement = cascadia.MustCompile("link[rel=canonical i][href]")
	shortlinkElement = cascadia.MustCompile("link[rel=shortlink i][href]")
	noscriptRefresh  = cascadia.MustCompile(`noscript:contains("http-equiv")`)
)

func (r *reader) readContent(doc *goquery.Document) {
	r.hasMain = doc.FindMatcher(goquery.SingleMatcher(mainElements)).Length() > 0
	r.readElement(doc.Get(0), zone{})
	r.title = Title(doc)
	r.titleBlock = r.headlines.hash([]byte(r.title))
	for _, summary := range r.metadata.FilterMatcher(summaryElements).Nodes {
		r.prose = r.body.appendBlock(r.prose, []byte(attribute(summary, "content")))
	}
	if r.proseBytes == 0 {
		// All its text may have been mistaken for menus, and must still tell it from other pages.
		r.prose = r.body.appendBlock(r.prose, r.textSample)
	}
}

func (r *reader) classify(at *url.URL) {
	const fewestEntries = 3
	r.isBrief = r.proseBytes < briefTextBytes
	r.isShort = r.proseBytes < shortTextBytes
	r.isIndex = r.linkedHeadings >= fewestEntries
	r.noIndex = r.metadata.IsMatcher(noIndexElement)
	marksPost := r.articles > 0 || r.hasDate
	r.isPost = marksPost && !r.noIndex
	r.notice = r.notFoundNotice()
	r.isApp = r.hasScript && r.hasMount
	r.isShell = r.isBrief && r.notice == "" && r.showsNothing()
	isBriefApp := r.isBrief && r.isApp
	awaitsContent := r.isShell || r.hasEmptyMount || isBriefApp
	r.isScripted = r.hasScript && awaitsContent
	hasFormAsContent := r.isShort && r.hasPasswordInContent
	hasLittleButForm := r.hasPassword && r.proseBytes < fewSentencesBytes
	r.isPasswordForm = hasFormAsContent || hasLittleButForm
	r.isStub = r.textBytes < shortTextBytes && r.articles == 0 && !r.isApp && !r.leadsIntoSite(at)
	r.passesPathOn = r.textBytes < briefTextBytes && pathHandoff().Match(r.scriptSample)
	r.quotesPath = !hasHomePath(at) && bytes.Contains(r.textSample, []byte(at.Path))
}

// pathHandoff matches the usual scripts in the 404.html of an application on GitHub Pages.
var pathHandoff = lazyregexp.New(`pathSegmentsToKeep|~and~|sessionStorage\.redirect\s*=`)

func (r *reader) showsNothing() bool {
	// These leave room for "Loading...", and in a mount for a sentence to that effect.
	const wordBytes, sentenceBytes = 16, 80
	maxBytes := wordBytes
	if r.hasMount {
		maxBytes = sentenceBytes
	}
	isBlank := r.textBytes == 0 && len(r.links) == 0
	showsPlaceholder := r.heading == "" && r.proseBytes < maxBytes
	awaitsScript := r.hasScript && (r.hasEmptyMount || showsPlaceholder)
	return isBlank || awaitsScript
}

// leadsIntoSite reports whether a page has a menu of its site, or else more links into it than a notice has.
func (r *reader) leadsIntoSite(at *url.URL) bool {
	const fewestInMenu, fewestInText = 2, 4
	ownPages := func(links []string) int {
		pages := map[string]bool{}
		for _, link := range links {
			if to := resolveOrNil(at, link); to != nil && isSameSite(to, at) && !hasHomePath(to) {
				pages[to.Path] = true
			}
		}
		return len(pages)
	}
	return ownPages(r.menuTargets) >= fewestInMenu || ownPages(r.targets) >= fewestInText
}

func (r *reader) readAddresses(doc *goquery.Document, at *url.URL) {
	href := func(element cascadia.Selector) string { return r.metadata.FilterMatcher(element).AttrOr("href", "") }
	base := cmp.Or(resolveOrNil(at, href(baseElement)), at)
	r.canonical = resolveOrNil(base, href(canonicalElement))
	r.shortlink = resolveOrNil(base, href(shortlinkElement))
	r.refresh = refreshTarget(base, r.metadata.FilterMatcher(refreshElement).AttrOr("content", ""))

	// A browser ignores noscript. But on a page that only sends its reader on, it tells where the script leads.
	mayNavigate := !r.hasScript || bytes.Contains(r.scriptSample, []byte("location"))
	if r.refresh == nil && r.isBrief && !r.hasMount && mayNavigate {
		// The tree has the content of noscript as text, as in a browser that runs scripts.
		const maxBytes = 2 << 10
		text := doc.FindMatcher(noscriptRefresh).First().Text()
		markup := strings.ReplaceAll(text[:min(len(text), maxBytes)], "&lt;", "<")
		if inner, err := goquery.NewDocumentFromReader(strings.NewReader(markup)); err == nil {
			r.refresh = refreshTarget(base, inner.FindMatcher(refreshElement).AttrOr("content", ""))
		}
	}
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
func (r *reader) notFoundNotice() string {
	prominent := []string{r.title, r.heading}
	if len(r.proseSample) < fewSentencesBytes {
		prominent = append(prominent, asTitle(string(r.proseSample)))
	}
	if r.textBytes < briefTextBytes {
		prominent = append(prominent, asTitle(string(r.textSample)))
	}
	var bareNumber string // A 404 as the heading comes second to the words below it.
	for _, text := range slices.Compact(prominent) {
		switch {
		case !notFoundWords().MatchString(text):
		case saysNotFound(text):
			return text
		default:
			bareNumber = cmp.Or(bareNumber, text)
		}
	}
	return bareNumber
}

// maxPlainBytes is more than a notice has. A longer answer is a real file.
const maxPlainBytes = 2 << 10

func isPlain(header http.Header) bool {
	mediaType := mediaTypeOf(header)
	return mediaType == "text/plain" || mediaType == "application/json" || strings.HasSuffix(mediaType, "+json")
}

// readPlain takes a short answer that is plain text, JSON or empty for a page with nothing but a title, as it
// may be what a site gives for any address. It returns nil for any other reply.
func readPlain(resp *network.Response, asked *url.URL) *page {
	isEmptyPage := len(resp.Body) == 0 && IsHTML(resp.Header)
	isBare := isPlain(resp.Header) || isEmptyPage
	if resp.Status != http.StatusOK || !resp.Complete || !isBare {
		return nil
	}
	r := reader{page: &page{title: asTitle(string(resp.Body))}, headlines: newHasher(shortestID, asked, resp.URL)}
	r.titleBlock = r.headlines.hash(resp.Body)
	r.notice = r.notFoundNotice()
	return r.page
}

// size estimates the page's memory, in bytes.
func (p *page) size() int {
	if p == nil {
		return 0
	}
	const fixedBytes, blockBytes = 512, 16
	return fixedBytes + len(p.title) + len(p.heading) + len(p.anchors) + blockBytes*(len(p.prose)+len(p.links))
}
