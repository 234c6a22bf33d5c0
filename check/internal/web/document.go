package web

import (
	"bytes"
	"context"
	"iter"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/internal/textio"
)

// A tree takes many times the memory of its markup. These are estimates of its parts, and the limit on one tree.
const (
	tokenBytes     = 100
	attributeBytes = 64
	maxTreeBytes   = 64 << 20
)

// treeMemory bounds the trees that exist at once.
var treeMemory = semaphore.NewWeighted(maxTreeBytes + maxTreeBytes/4)

// WithDocument parses a reply's body, once there is memory for that, and calls use with the tree, which
// it must not keep. isWhole is false if the page is too large or too deeply nested for the tree to have all of it.
//
//nolint:contextcheck,nolintlint // It waits only briefly, for other parsing. contextcheck reads this line itself.
func WithDocument(resp *network.Response, use func(doc *goquery.Document, isWhole bool)) {
	const copies = 8 // of the text, from decoding it to the strings in the tree
	tokens := 2 * bytes.Count(resp.Body, []byte("<"))
	attributes := bytes.Count(resp.Body, []byte("="))
	size := int64(min(copies*len(resp.Body)+tokenBytes*tokens+attributeBytes*attributes, maxTreeBytes))
	_ = treeMemory.Acquire(context.Background(), size) // It cannot fail.
	defer treeMemory.Release(size)

	text := textOf(resp)
	isXML := mediaTypeOf(resp.Header) == "application/xhtml+xml"
	markup, isWhole := boundedMarkup(text, isXML, formattingTags)
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(markup))
	if err != nil {
		// The parser refuses more than 512 levels of elements, where browsers only stop nesting them.
		markup, isWhole = boundedMarkup(text, isXML, slices.Concat(formattingTags, containerTags))
		doc, err = goquery.NewDocumentFromReader(bytes.NewReader(markup))
	}
	for err != nil {
		markup = markup[:len(markup)/2]
		isWhole = false
		doc, err = goquery.NewDocumentFromReader(bytes.NewReader(markup))
	}
	use(doc, isWhole && resp.Complete)
}

// The HTML standard has a parser copy an unclosed formatting element or link, with its attributes, into
// every later paragraph, so a few kilobytes can make gigabytes of tree. To prevent that, boundedMarkup
// takes out all formatting, which no verdict needs, and closes at once any link with too many attributes.
var formattingTags = []atom.Atom{
	atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr,
	atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U,
}

const maxLinkAttributes = 16

// containerTags are those that a careless template leaves open hundreds of times.
var containerTags = []atom.Atom{atom.Div, atom.Span, atom.Center, atom.Blockquote, atom.Ul, atom.Ol, atom.Section}

// boundedMarkup copies as much of a page as makes a tree of maxTreeBytes, and reports whether that is all of it.
// It leaves out comments, style sheets and the unwanted tags. One of those that has an id stays, as an empty element.
func boundedMarkup(page []byte, isXML bool, unwanted []atom.Atom) (markup []byte, isWhole bool) {
	markup = make([]byte, 0, len(page))
	tokens := html.NewTokenizer(bytes.NewReader(bytes.TrimPrefix(page, []byte(textio.UTF8BOM))))
	var tag atom.Atom // the last start tag, until an end tag
	for size := 0; size+len(markup) < maxTreeBytes; size += tokenBytes {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return markup, true
		case html.CommentToken:
		case html.TextToken:
			markup = appendText(markup, tokens.Raw(), tag)
		case html.StartTagToken, html.SelfClosingTagToken:
			name, hasMore := tokens.TagName()
			tag = atom.Lookup(name)
			attributes, hasID := 0, false
			for ; hasMore; attributes++ {
				var key []byte
				key, _, hasMore = tokens.TagAttr()
				hasID = hasID || string(key) == "id"
			}
			size += attributes * attributeBytes
			isUnwanted := slices.Contains(unwanted, tag)
			if isUnwanted && !hasID {
				continue
			}
			markup = append(markup, tokens.Raw()...)
			// HTML ignores the slash of <title/>, except within svg.
			canSelfClose := isXML || tag == atom.Title || tag == atom.Style
			isEmpty := kind == html.SelfClosingTagToken && canSelfClose
			isHeavyLink := tag == atom.A && attributes > maxLinkAttributes
			if isEmpty || isHeavyLink || isUnwanted {
				markup = append(markup, "</"+string(name)+">"...)
				tokens.NextIsNotRawText()
				tag = 0
			}
		default:
			if !slices.Contains(formattingTags, atom.Lookup(bytes.Trim(tokens.Raw(), "</>"))) {
				markup = append(markup, tokens.Raw()...)
			}
			tag = 0
		}
	}
	return markup, false
}

// appendText escapes each <, so that the parser finds no tags where the tokenizer has counted none.
func appendText(markup, text []byte, within atom.Atom) []byte {
	switch {
	case within == atom.Style:
		return markup
	case !bytes.Contains(text, []byte("<")):
		return append(markup, text...)
	case within == atom.Script:
		return append(markup, bytes.ReplaceAll(text, []byte("<"), []byte(`\u003c`))...)
	}
	return append(markup, bytes.ReplaceAll(text, []byte("<"), []byte("&lt;"))...)
}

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

// Anchors yields the names that a fragment can lead to in a fetched page.
func Anchors(doc *goquery.Document) iter.Seq[string] {
	return func(yield func(string) bool) {
		for element := range doc.Get(0).Descendants() {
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
