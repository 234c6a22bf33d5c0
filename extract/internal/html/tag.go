package html

import (
	"bytes"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A tag is a start tag or an end tag. Its names are in lower case.
type tag struct {
	text        scan.Text
	start       int // of the name
	name        []byte
	attributes  []attribute
	selfClosing bool
}

type attribute struct {
	name  []byte
	value scan.Span // without quotes
}

// maxAttributes is far past any real tag, and keeps look-ups by name cheap.
const maxAttributes = 256

func (t *tag) is(name string) bool { return string(t.name) == name }

func (t *tag) isHeading() bool {
	return len(t.name) == len("h1") && t.name[0] == 'h' && ascii.IsOneOf(t.name[1], "123456")
}

// isComponent is true of a name such as <Link>, whose attributes no standard defines.
func (t *tag) isComponent() bool {
	second := t.text.ByteAt(t.start + 1)
	return ascii.IsUpper(t.text[t.start]) && ascii.IsLetter(second) && !ascii.IsUpper(second)
}

// find returns where an attribute's value is, without its padding. The span is empty if there is none.
func (t *tag) find(name string) scan.Span {
	for _, attr := range t.attributes {
		if string(attr.name) == name {
			return t.text.Trimmed(attr.value)
		}
	}
	return scan.Span{}
}

func (t *tag) raw(name string) []byte { return t.text.Slice(t.find(name)) }

func (t *tag) has(name, value string) bool { return bytes.EqualFold(t.raw(name), []byte(value)) }

// refresh returns where a meta refresh leads, and whether it does so at once. For other tags the span is empty.
func (t *tag) refresh() (target scan.Span, isPrompt bool) {
	content := t.find("content")
	refresh, ok := address.ParseRefresh(string(t.text.Slice(content)))
	if !ok || !t.has("http-equiv", "refresh") {
		return scan.Span{}, false
	}
	start := content.Start + refresh.Offset
	return scan.Between(start, start+len(refresh.Target)), refresh.IsPrompt()
}

// cardImages name the picture that other sites show beside a link to the page.
var cardImages = []string{"og:image", "og:image:url", "og:image:secure_url", "twitter:image", "twitter:image:src"}

func (t *tag) isCardImage() bool {
	return t.is("meta") && slices.ContainsFunc(cardImages, func(name string) bool {
		return t.has("property", name) || t.has("name", name)
	})
}

// noPage matches the relations that name a host to connect to, or a vocabulary.
var noPage = lazyregexp.New(`(?i)\b(?:preconnect|dns-prefetch|profile)\b|^schema\.`)

// isLink reports whether an attribute's whole value is an address to check.
// formPosts says that the open form is submitted by POST.
func (t *tag) isLink(attribute []byte, formPosts bool) bool {
	switch string(attribute) {
	case "href", "xlink:href":
		return !t.is("link") || !noPage().Match(t.raw("rel"))
	case "src", "poster", "cite", "longdesc":
		return true
	case "content":
		return t.isCardImage()
	case "data":
		return t.is("object")
	case "manifest":
		return t.is("html")
	case "action", "formaction":
		// What a GET makes of an address meant for POST says nothing.
		posts := t.has("formmethod", "post") || formPosts && len(t.raw("formmethod")) == 0
		return t.is("form") == (string(attribute) == "action") && !posts
	}
	return false
}

// Browsers drop tabs and line breaks anywhere in an address.
var withoutLineBreaks = strings.NewReplacer("\n", "", "\r", "", "\t", "")

// addressAt decodes an address in an attribute.
func addressAt(text scan.Text, at scan.Span) string {
	target := withoutLineBreaks.Replace(scan.DecodeEntities(string(text.Slice(at))))
	if !strings.Contains(target, `\`) || address.IsHTTP(target) {
		return target
	}
	// In a path, browsers take a backslash for a slash.
	path, rest := address.CutPath(target)
	return strings.ReplaceAll(path, `\`, "/") + rest
}

// srcsetURLs follows the HTML standard: an address runs to the next space, and
// may hold commas.
func srcsetURLs(text scan.Text, value scan.Span) (urls []scan.Span) {
	for i := value.Start; ; {
		i = text.Skip(i, value.End, func(c byte) bool { return ascii.IsSpace(c) || c == ',' })
		if i == value.End {
			return urls
		}
		end := text.Skip(i, value.End, ascii.IsNotSpace)
		candidate := scan.Between(i, text.SkipBack(end, i, func(c byte) bool { return c == ',' }))
		urls = append(urls, candidate)
		i = text.Skip(candidate.End, value.End, func(c byte) bool { return c != ',' })
	}
}

func (t *tag) isNoFollow() bool { return bytes.Contains(lowerCase(t.raw("rel")), []byte("nofollow")) }
