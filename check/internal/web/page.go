package web

import (
	"bytes"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html/charset"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

const (
	maxTitleRunes = 300
	// A page with less text than this is a notice or a shell, not an article.
	briefTextBytes = 400
	// A slower refresh leaves time to read the page, so the page is what was meant.
	maxRefreshSeconds = 10
)

// A page is what matters of an HTML document. The document itself is not kept.
type page struct {
	title string
	// notice is the text by which the page says "not found", if it seems to.
	notice  string
	refresh string
	// claimsHome means that the page names a home page as its own address,
	// and is no application, which would route any address itself.
	claimsHome bool
	anchors    map[string]bool
	// scripted pages get their content from script, anchors included.
	scripted    bool
	hasPassword bool
	brief       bool
}

// IsHTML reports whether a reply is HTML, or does not say what it is.
func IsHTML(header http.Header) bool {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mediaType == "text/html" || mediaType == "application/xhtml+xml" || mediaType == ""
}

// parsers bounds how many trees exist at once: each is many times its page's size.
var parsers = make(chan struct{}, runtime.GOMAXPROCS(0))

// WithDocument parses a reply's body and calls use with it, unless it cannot be parsed.
func WithDocument(resp *fetch.Response, use func(*goquery.Document)) {
	parsers <- struct{}{}
	defer func() { <-parsers }()
	text, err := charset.NewReader(bytes.NewReader(resp.Body), resp.Header.Get("Content-Type"))
	if err != nil {
		return
	}
	if doc, err := goquery.NewDocumentFromReader(text); err == nil {
		use(doc)
	}
}

// Title returns a document's title on one line, cut to a sane length.
func Title(doc *goquery.Document) string {
	title := []rune(TextOf(doc.Find("title").First()))
	return string(title[:min(len(title), maxTitleRunes)])
}

// TextOf returns a selection's text with its white space collapsed.
func TextOf(selection *goquery.Selection) string {
	return strings.Join(strings.Fields(selection.Text()), " ")
}

// readPage returns nil for a reply that is not HTML, or that cannot be parsed.
func readPage(resp *fetch.Response) (p *page) {
	if !IsHTML(resp.Header) {
		return nil
	}
	WithDocument(resp, func(doc *goquery.Document) {
		p = &page{title: Title(doc), refresh: refreshTarget(doc), anchors: anchorsOf(doc)}
		p.hasPassword = doc.Find(`input[type="password" i]`).Length() > 0
		if canonical, err := url.Parse(doc.Find(`link[rel="canonical" i]`).AttrOr("href", "")); err == nil {
			p.claimsHome = *canonical != url.URL{} && isHome(canonical) && doc.Find(appMounts).Length() == 0
		}
		hasScript := doc.Find("script").Length() > 0
		doc.Find("script, style, noscript, template").Remove()
		text := TextOf(doc.Find("body"))
		p.brief = len(text) < briefTextBytes
		p.scripted = hasScript && (p.brief || hasEmptyMount(doc))
		p.notice = notFoundNotice(doc, p, text)
	})
	return p
}

func anchorsOf(doc *goquery.Document) map[string]bool {
	anchors := map[string]bool{}
	for _, element := range doc.Find("[id], a[name]").Nodes {
		for _, attr := range element.Attr {
			if attr.Key == "id" || attr.Key == "name" && element.Data == "a" {
				anchors[attr.Val] = true
			}
		}
	}
	return anchors
}

// appMounts selects the elements that frameworks render into.
const appMounts = "#root, #app, #__next, #__nuxt, #___gatsby, #swagger-ui, app-root, redoc"

func hasEmptyMount(doc *goquery.Document) bool {
	mounts := doc.Find(appMounts + ", main")
	return mounts.FilterFunction(func(_ int, mount *goquery.Selection) bool { return TextOf(mount) == "" }).Length() > 0
}

var refreshContent = regexp.MustCompile(`(?i)^\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

func refreshTarget(doc *goquery.Document) string {
	match := refreshContent.FindStringSubmatch(doc.Find(`meta[http-equiv="refresh" i]`).AttrOr("content", ""))
	if match == nil {
		return ""
	}
	if seconds, err := strconv.Atoi(match[1]); err != nil || seconds > maxRefreshSeconds {
		return ""
	}
	return match[2]
}
