package extract

import (
	"bytes"
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// htmlState is what the tags so far mean for the text that follows.
type htmlState struct {
	inLink     bool // the text is a link's label
	inScript   bool // the text is a script or a style sheet
	inCode     int  // how many code elements are open
	base       string
	formMethod string
}

func scanHTML(s *scanner) error {
	var state htmlState
	state.scan(s)
	base, err := url.Parse(state.base)
	if state.base == "" || err != nil {
		return nil //nolint:nilerr // Browsers ignore a malformed base.
	}
	for i := range s.hits {
		s.hits[i].resolve(base)
	}
	return nil
}

var strayPercent = regexp.MustCompile(`%([[:xdigit:]]?(?:[^[:xdigit:]%]|$))`)

// resolve makes a relative link relative to base.
func (h *hit) resolve(base *url.URL) {
	if h.form != formRelative || strings.ContainsAny(h.target, "{<") { // Escaping would disguise a template.
		return
	}
	if !base.IsAbs() && !strings.HasPrefix(base.Path, "/") {
		if !strings.HasPrefix(h.target, "/") {
			h.target = base.Path[:strings.LastIndexByte(base.Path, '/')+1] + h.target
		}
		return
	}
	if resolved, err := base.Parse(strayPercent.ReplaceAllString(h.target, "%25$1")); err == nil {
		h.target = resolved.String()
		if isHTTP(h.target) {
			h.form = formAbsolute
		}
	}
}

func (h *htmlState) scan(s *scanner) {
	tokens := html.NewTokenizer(bytes.NewReader(s.text))
	var at span
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		at = span{at.end, at.end + len(tokens.Raw())}
		switch kind {
		case html.TextToken:
			h.decodedText(s, at)
		case html.CommentToken:
			s.running(commentBody(s, at), style{place: InComment})
		case html.StartTagToken, html.SelfClosingTagToken:
			opened := parseTag(s, at)
			h.open(s, opened, kind == html.SelfClosingTagToken)
			if !isRawText(opened.name) || kind == html.SelfClosingTagToken {
				tokens.NextIsNotRawText()
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			h.close(string(name))
		case html.DoctypeToken, html.ErrorToken:
		}
	}
	// What is left is a tag that never closes.
	h.decodedText(s, span{at.end, len(s.text)})
}

// isRawText leaves out <noscript> and <iframe>, which hold markup with links in it.
func isRawText(element string) bool {
	return element == "script" || element == "style" || element == "textarea"
}

func commentBody(s *scanner, comment span) span {
	if s.hasBefore(comment.end, "-->") {
		comment.end -= len("-->")
	}
	return comment
}

// decodedText resolves character references first, as they may spell any part of an address.
func (h *htmlState) decodedText(s *scanner, at span) {
	if h.inLink || h.inScript || bytes.IndexByte(s.slice(at), '&') < 0 {
		h.text(s, at, style{})
	} else {
		s.nested(withEntitiesDecoded(s.text, at), func(inner *scanner) { h.text(inner, inner.all(), style{}) })
	}
}

func (h *htmlState) text(s *scanner, at span, st style) {
	if h.inLink || h.inScript {
		return
	}
	if st.prose = h.inCode == 0; !st.prose {
		st.place = InCode
	}
	s.running(at, st)
}

func (h *htmlState) open(s *scanner, t tag, selfClosing bool) {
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
		h.inLink = t.value("href") != ""
	case "script", "style":
		h.inScript = true
	case "code", "pre":
		h.inCode++
	}
}

func (h *htmlState) close(name string) {
	switch name {
	case "a":
		h.inLink = false
	case "script", "style":
		h.inScript = false
	case "code", "pre":
		h.inCode = max(0, h.inCode-1)
	}
}

var (
	connectionHint = regexp.MustCompile(`(?i)\b(?:preconnect|dns-prefetch)\b`)
	refreshTarget  = regexp.MustCompile(`(?i)^[\d.\s]*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)
)

// links records the addresses in one of the tag's attributes.
func (t tag) links(s *scanner, attr attribute) {
	switch {
	case attr.name == "srcset" || attr.name == "imagesrcset":
		for _, candidate := range srcsetURLs(s, attr.at) {
			s.destination(candidate, attributeURL(s, candidate), InBody)
		}
	case attr.name == "content" && strings.EqualFold(t.value("http-equiv"), "refresh"):
		if match := refreshTarget.FindSubmatchIndex(s.slice(attr.at)); match != nil {
			at := span{attr.at.start + match[2], attr.at.start + match[3]}
			s.destination(at, attributeURL(s, at), InBody)
		}
	case strings.HasPrefix(attr.value, `{"`) || strings.HasPrefix(attr.value, "{'") || strings.HasPrefix(attr.value, "{`"):
		s.running(attr.at, style{}) // A JSX expression.
	case t.isLink(attr.name) || t.isComponent && isHTTP(attr.value):
		s.destination(attr.at, attr.value, InBody)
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
func srcsetURLs(s *scanner, value span) (urls []span) {
	for i := value.start; ; {
		i = s.skip(i, value.end, func(c byte) bool { return isSpace(c) || c == ',' })
		if i == value.end {
			return urls
		}
		end := s.skip(i, value.end, isNotSpace)
		address := span{i, s.skipBack(end, i, func(c byte) bool { return c == ',' })}
		urls = append(urls, address)
		i = s.skip(address.end, value.end, func(c byte) bool { return c != ',' })
	}
}
