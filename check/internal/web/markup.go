package web

import (
	"cmp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// The limits on what is kept for matching signs, which are short pages.
const (
	maxSampleBytes = 16 << 10
	maxResources   = 64
)

// markup is what is read from a page's tree.
type markup struct {
	visibleText

	title                      string
	base, canonical, shortlink string
	// refresh and noscriptRefresh are the contents of meta elements.
	refresh, noscriptRefresh string
	anchors                  anchorList
	// resources are the addresses of scripts, style sheets, images and frames.
	resources, frames []string
	// script is the beginning of the inline scripts.
	script []byte

	hasScript, hasArticle, hasDate, hasParkingKey, noIndex bool
}

var (
	baseElements      = cascadia.MustCompile("base[href]")
	canonicalElements = cascadia.MustCompile("link[rel=canonical i][href]")
	shortlinkElements = cascadia.MustCompile("link[rel=shortlink i][href]")
	refreshElements   = cascadia.MustCompile("meta[http-equiv=refresh i]:not(template meta)")
	noIndexElements   = cascadia.MustCompile("meta[name=robots i][content*=noindex i]")
	summaryElements   = cascadia.MustCompile(`meta[property="og:title"], meta[name=description i]`)
	resourceElements  = cascadia.MustCompile("script, link, iframe, frame, img, video, audio, embed")
	frameElements     = cascadia.MustCompile("iframe, frame")
	scriptElements    = cascadia.MustCompile("script")
	noscriptElements  = cascadia.MustCompile("noscript")
	articleElements   = cascadia.MustCompile("article")
	dateElements      = cascadia.MustCompile("time")
)

// readMarkup also hands the page's content to the builder.
func readMarkup(doc *goquery.Document, content *contentBuilder) *markup {
	first := func(m goquery.Matcher) *goquery.Selection { return doc.FindMatcher(goquery.SingleMatcher(m)) }
	m := &markup{
		visibleText:     readVisibleText(doc, content),
		title:           Title(doc),
		base:            first(baseElements).AttrOr("href", ""),
		canonical:       first(canonicalElements).AttrOr("href", ""),
		shortlink:       first(shortlinkElements).AttrOr("href", ""),
		refresh:         first(refreshElements).AttrOr("content", ""),
		noscriptRefresh: noscriptRefreshOf(doc),
		resources:       addressesOf(doc.FindMatcher(resourceElements)),
		frames:          addressesOf(doc.FindMatcher(frameElements)),
		hasArticle:      first(articleElements).Length() > 0,
		hasDate:         first(dateElements).Length() > 0,
		noIndex:         first(noIndexElements).Length() > 0,
	}
	_, m.hasParkingKey = doc.Children().Attr("data-adblockkey")
	for name := range Anchors(doc) {
		m.anchors.add(name)
	}
	for _, meta := range doc.FindMatcher(summaryElements).Nodes {
		content.addSummary(attribute(meta, "content"))
	}
	for _, script := range doc.FindMatcher(scriptElements).Nodes {
		m.hasScript = m.hasScript || !strings.HasSuffix(attribute(script, "type"), "ld+json")
		if script.FirstChild != nil {
			m.script = appendSample(m.script, script.FirstChild.Data)
		}
	}
	return m
}

// noscriptRefreshOf parses the content of noscript, which the tree has as text, as in a browser that runs scripts.
func noscriptRefreshOf(doc *goquery.Document) string {
	const maxBytes = 2 << 10
	for _, noscript := range doc.FindMatcher(noscriptElements).EachIter() {
		text := noscript.Text()
		if !strings.Contains(strings.ToLower(text), "http-equiv") {
			continue
		}
		text = strings.ReplaceAll(text[:min(len(text), maxBytes)], "&lt;", "<")
		if inner, err := goquery.NewDocumentFromReader(strings.NewReader(text)); err == nil {
			return inner.FindMatcher(refreshElements).AttrOr("content", "")
		}
	}
	return ""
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

func addressesOf(elements *goquery.Selection) (addresses []string) {
	for _, element := range elements.Nodes {
		addresses = appendAddress(addresses, element)
	}
	return addresses
}

func appendAddress(addresses []string, element *html.Node) []string {
	if address := addressOf(element); address != "" && len(addresses) < maxResources {
		return append(addresses, address)
	}
	return addresses
}

func appendSample(sample []byte, more string) []byte {
	if room := maxSampleBytes - len(sample); room > 0 {
		sample = append(append(sample, more[:min(len(more), room)]...), '\n')
	}
	return sample
}
