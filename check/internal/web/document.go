package web

import (
	"iter"
	"mime"
	"net/http"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html/atom"

	"github.com/PuerkitoBio/goquery"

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
	return textio.Page(resp.Body, resp.Header.Get("Content-Type"))
}

var anchorElements = cascadia.MustCompile("[id], a[name]")

// Anchors yields the names that a fragment can lead to in a fetched page.
func Anchors(doc *goquery.Document) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, element := range doc.FindMatcher(anchorElements).Nodes {
			for _, a := range element.Attr {
				isName := a.Key == "name" && element.DataAtom == atom.A
				if isAnchor := a.Key == "id" || isName; isAnchor && !yield(a.Val) {
					return
				}
			}
		}
	}
}

// An svg element has titles of its own.
var titleElement = goquery.SingleMatcher(cascadia.MustCompile("title:not(svg title):not(:empty)"))

// Title returns a document's title on one line, cut to a sane length.
func Title(doc *goquery.Document) string { return asTitle(doc.FindMatcher(titleElement).Text()) }

// TextOf returns a selection's text with its white space collapsed.
func TextOf(selection *goquery.Selection) string { return oneLine(selection.Text()) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func asTitle(text string) string {
	text = strings.TrimSpace(text)
	title := []rune(oneLine(text[:min(len(text), 16*maxTitleRunes)]))
	return string(title[:min(len(title), maxTitleRunes)])
}
