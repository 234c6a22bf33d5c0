// Package html finds the links in HTML: in whole pages, and in the scraps of it
// that other formats hold.
package html

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/linkvet/linkvet/extract/internal/ascii"
	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
)

// State is what the tags so far mean for the text that follows.
type State struct {
	InLink     bool // the text is a link's label
	InScript   bool // the text is a script or a style sheet
	inCode     int  // how many code elements are open
	base       string
	formMethod string
}

// Scan reads a whole page.
func Scan(s *scan.Scanner) error {
	var state State
	state.Scan(s)
	base, err := url.Parse(state.base)
	if state.base == "" || err != nil {
		return nil //nolint:nilerr // Browsers ignore a malformed base.
	}
	for i := range s.Hits {
		s.Hits[i].Resolve(base)
	}
	return nil
}

// Scan reads markup that may be only a part of a page.
func (h *State) Scan(s *scan.Scanner) {
	tokens := html.NewTokenizer(bytes.NewReader(s.Text))
	var at scan.Span
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		at = scan.Between(at.End, at.End+len(tokens.Raw()))
		switch kind {
		case html.TextToken:
			h.scanEncodedText(s, at)
		case html.CommentToken:
			s.ScanText(commentBody(s, at), scan.Style{Place: scan.InComment})
		case html.StartTagToken, html.SelfClosingTagToken:
			opened := parseTag(s, at)
			h.open(s, opened, kind == html.SelfClosingTagToken)
			if !IsRawText(opened.name) || kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			h.close(string(name))
		case html.DoctypeToken, html.ErrorToken:
		}
	}
	// What is left is a tag that never closes.
	h.scanEncodedText(s, scan.Between(at.End, len(s.Text)))
}

// IsRawText leaves out <noscript> and <iframe>, which hold markup with links in it.
func IsRawText(element string) bool {
	return element == "script" || element == "style" || element == "textarea"
}

func commentBody(s *scan.Scanner, comment scan.Span) scan.Span {
	if s.HasBefore(comment.End, "-->") {
		comment.End -= len("-->")
	}
	return comment
}

// scanEncodedText resolves character references first, as they may spell any part of an address.
func (h *State) scanEncodedText(s *scan.Scanner, at scan.Span) {
	if h.InLink || h.InScript || bytes.IndexByte(s.Slice(at), '&') < 0 {
		h.ScanText(s, at, scan.Style{})
	} else {
		s.ScanDecoded(scan.WithEntitiesDecoded(s.Text, at), func(inner *scan.Scanner) { h.ScanText(inner, inner.All(), scan.Style{}) })
	}
}

// ScanText scans the text between tags, as the open elements require.
func (h *State) ScanText(s *scan.Scanner, at scan.Span, st scan.Style) {
	if h.InLink || h.InScript {
		return
	}
	if st.Prose = h.inCode == 0; !st.Prose {
		st.Place = scan.InCode
	}
	s.ScanText(at, st)
}

func (h *State) open(s *scan.Scanner, t tag, selfClosing bool) {
	if t.name == "base" {
		if h.base == "" {
			h.base = t.value("href")
		}
		return
	}
	if t.name == "form" {
		h.formMethod = t.value("method")
	}
	t.method = cmp.Or(t.value("formmethod"), h.formMethod)
	for _, attr := range t.attributes {
		t.links(s, attr)
	}
	if selfClosing {
		return
	}
	switch t.name {
	case "a":
		h.InLink = t.value("href") != ""
	case "script", "style":
		h.InScript = true
	case "code", "pre":
		h.inCode++
	}
}

func (h *State) close(name string) {
	switch name {
	case "a":
		h.InLink = false
	case "script", "style":
		h.InScript = false
	case "code", "pre":
		h.inCode = max(0, h.inCode-1)
	}
}

var connectionHint = regexp.MustCompile(`(?i)\b(?:preconnect|dns-prefetch)\b`)

// links records the addresses in one of the tag's attributes.
func (t tag) links(s *scan.Scanner, attr attribute) {
	switch {
	case attr.name == "srcset" || attr.name == "imagesrcset":
		for _, candidate := range srcsetURLs(s, attr.at) {
			s.AddDestination(candidate, attributeURL(s, candidate), scan.InBody)
		}
	case attr.name == "content" && strings.EqualFold(t.value("http-equiv"), "refresh"):
		if refresh, ok := address.ParseRefresh(string(s.Slice(attr.at))); ok {
			start := attr.at.Start + refresh.Offset
			at := scan.Between(start, start+len(refresh.Target))
			s.AddDestination(at, attributeURL(s, at), scan.InBody)
		}
	case strings.HasPrefix(attr.value, `{"`) || strings.HasPrefix(attr.value, "{'") || strings.HasPrefix(attr.value, "{`"):
		s.ScanText(attr.at, scan.Style{}) // A JSX expression.
	case t.isLink(attr.name) || t.isComponent && address.IsHTTP(attr.value):
		s.AddDestination(attr.at, attr.value, scan.InBody)
	}
}

func (t tag) isLink(attribute string) bool {
	switch attribute {
	case "href", "xlink:href":
		return !connectionHint.MatchString(t.value("rel"))
	case "src", "poster", "cite", "longdesc":
		return true
	case "data":
		return t.name == "object"
	case "manifest":
		return t.name == "html"
	case "action", "formaction":
		// What a GET makes of an address meant for POST says nothing.
		return (t.name == "form") == (attribute == "action") && !strings.EqualFold(t.method, "post")
	}
	return false
}

// srcsetURLs follows the HTML standard: an address runs to the next space, and
// may hold commas.
func srcsetURLs(s *scan.Scanner, value scan.Span) (urls []scan.Span) {
	for i := value.Start; ; {
		i = s.Skip(i, value.End, func(c byte) bool { return ascii.IsSpace(c) || c == ',' })
		if i == value.End {
			return urls
		}
		end := s.Skip(i, value.End, ascii.IsNotSpace)
		candidate := scan.Between(i, s.SkipBack(end, i, func(c byte) bool { return c == ',' }))
		urls = append(urls, candidate)
		i = s.Skip(candidate.End, value.End, func(c byte) bool { return c != ',' })
	}
}
