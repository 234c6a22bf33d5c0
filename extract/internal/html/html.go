// Package html finds the links in HTML: in whole pages, and in the scraps of it
// that other formats hold. It also reads style sheets, and lists the anchors of a page.
package html

import (
	"bytes"
	"net/url"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// State is what the tags so far mean for the text that follows.
type State struct {
	InLink   bool // the text is a link's label
	InScript bool // the text is a script or a style sheet
	// isPage is false for the HTML in a document, from which GitHub strips styles.
	isPage    bool
	inCode    int // how many code elements are open
	base      string
	formPosts bool
}

// Scan reads a whole page.
func Scan(s *scan.Scanner) error {
	state := State{isPage: true}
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
	for z := (tokenizer{text: s.Text}); z.next(); {
		switch z.kind {
		case textToken, rawTextToken:
			if z.kind == rawTextToken && z.tag.is("style") && h.isPage {
				scanCSSSpan(s, z.at)
			} else {
				h.scanEncodedText(s, z.at)
			}
		case commentToken:
			s.ScanText(commentBody(s, z.at), scan.Style{Place: scan.InComment})
		case startTagToken:
			first := len(s.Hits)
			h.open(s, &z.tag)
			for i := first; i < len(s.Hits); i++ {
				s.Hits[i].NoFollow = z.tag.isNoFollow()
			}
			if s.Describe && len(s.Hits) > first {
				s.SetLabel(first, z.label())
			}
		case endTagToken:
			h.close(&z.tag)
		case doctypeToken:
		}
	}
}

func commentBody(s *scan.Scanner, comment scan.Span) scan.Span {
	if s.HasBefore(comment.End, "-->") {
		comment.End -= len("-->")
	}
	return comment
}

// scanEncodedText resolves character references first, as they may spell any part of an address.
func (h *State) scanEncodedText(s *scan.Scanner, at scan.Span) {
	switch {
	case h.InLink || h.InScript:
	case h.inCode > 0 && !bytes.ContainsAny(s.Slice(at), ":#") && !bytes.Contains(s.Slice(at), []byte("&colon;")):
		// Highlighted code is most of a manual, and only a full address counts in it.
	case bytes.IndexByte(s.Slice(at), '&') < 0:
		h.ScanText(s, at, scan.Style{})
	default:
		s.ScanDecoded([]scan.Span{at}, scan.Entities, func(inner *scan.Scanner) {
			h.ScanText(inner, inner.All(), scan.Style{})
		})
	}
}

// ScanText scans the text between tags, as the open elements require.
func (h *State) ScanText(s *scan.Scanner, at scan.Span, st scan.Style) {
	if h.InLink || h.InScript {
		return
	}
	st.Prose = h.inCode == 0
	if !st.Prose {
		st.Place = scan.InCode
	}
	s.ScanText(at, st)
}

func (h *State) open(s *scan.Scanner, t *tag) {
	switch string(t.name) {
	case "base":
		if h.base == "" {
			h.base = addressAt(s.Text, t.find("href"))
		}
		return
	case "form":
		h.formPosts = t.has("method", "post")
	}
	for _, attr := range t.attributes {
		h.scanAttribute(s, t, attr)
	}
	if t.selfClosing {
		return
	}
	switch string(t.name) {
	case "a":
		h.InLink = len(t.raw("href")) > 0
	case "script", "style":
		h.InScript = true
	case "code", "pre":
		h.inCode++
	}
}

func (h *State) close(t *tag) {
	switch string(t.name) {
	case "a":
		h.InLink = false
	case "script", "style":
		h.InScript = false
	case "code", "pre":
		h.inCode = max(0, h.inCode-1)
	}
}

func (h *State) scanAttribute(s *scan.Scanner, t *tag, attr attribute) {
	if string(attr.name) == "class" { // Most attributes are.
		return
	}
	value := s.Trimmed(attr.value)
	switch name := string(attr.name); {
	case name == "srcset" || name == "imagesrcset":
		for _, candidate := range srcsetURLs(s.Text, value) {
			addDestination(s, candidate)
		}
	case name == "style" && h.isPage:
		if bytes.IndexByte(s.Slice(value), '(') >= 0 {
			s.ScanDecoded([]scan.Span{value}, scan.Entities,
				func(inner *scan.Scanner) { scanCSSSpan(inner, inner.All()) })
		}
	case name == "content" && t.has("http-equiv", "refresh"):
		target, _ := t.refresh()
		addDestination(s, target)
	case value.End-value.Start > 1 && s.Text[value.Start] == '{' && ascii.IsOneOf(s.Text[value.Start+1], "\"'`"):
		s.ScanText(value, scan.Style{}) // A JSX expression.
	case t.isLink(attr.name, h.formPosts), t.isComponent() && address.IsHTTP(addressAt(s.Text, value)):
		addDestination(s, value)
	}
}

func addDestination(s *scan.Scanner, at scan.Span) {
	s.AddDestination(at, addressAt(s.Text, at), scan.InBody)
}
