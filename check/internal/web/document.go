package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/textio"
)

const maxTitleRunes = 300

// IsHTML reports whether a reply is HTML, or does not say what it is.
func IsHTML(header http.Header) bool {
	mediaType := mediaTypeOf(header)
	return mediaType == "text/html" || mediaType == "application/xhtml+xml" || mediaType == ""
}

func mediaTypeOf(header http.Header) string {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return mediaType
}

// textOf returns a page's body as UTF-8.
func textOf(resp *network.Response) []byte {
	return textio.Page(resp.Body, cmp.Or(resp.Header.Get("Content-Type"), "text/html"))
}

// parsing bounds the bytes of HTML that are being parsed, which takes several times their size.
var parsing = semaphore.NewWeighted(2 * network.MaxBodyBytes)

// withText calls parse with a reply's body as UTF-8, once there is memory for that.
//
//nolint:contextcheck,nolintlint // It waits only briefly, for other parsing. contextcheck reads this line itself.
func withText(resp *network.Response, parse func(io.Reader)) {
	size := int64(len(resp.Body))
	_ = parsing.Acquire(context.Background(), size) // It cannot fail.
	defer parsing.Release(size)
	parse(textio.NewReader(bytes.NewReader(textOf(resp))))
}

// WithDocument parses a reply's body and calls use with it, unless it cannot be parsed.
func WithDocument(resp *network.Response, use func(*goquery.Document)) {
	withText(resp, func(text io.Reader) {
		if doc, err := goquery.NewDocumentFromReader(text); err == nil {
			use(doc)
		}
	})
}

// Title returns a document's title on one line, cut to a sane length.
func Title(doc *goquery.Document) string { return asTitle(doc.Find("title").First().Text()) }

// TextOf returns a selection's text with its white space collapsed.
func TextOf(selection *goquery.Selection) string { return oneLine(selection.Text()) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func asTitle(text string) string {
	text = strings.TrimSpace(text)
	title := []rune(oneLine(text[:min(len(text), 16*maxTitleRunes)]))
	return string(title[:min(len(title), maxTitleRunes)])
}
