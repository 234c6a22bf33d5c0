package web

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// noteFragment adds to v what the page says of the link's fragment.
func (c *Checker) noteFragment(ctx context.Context, v *verdict.Verdict, link *url.URL, got *reply) {
	choosesAnother := func(hop network.Hop) bool { return hop.To.Fragment != "" && hop.To.Fragment != link.Fragment }
	if got.isAccepted || got.isMedia() || slices.ContainsFunc(got.Hops, choosesAnother) {
		return
	}
	got.noteAnchor(v, link)
	for _, quote := range address.Quotes(link.EscapedFragment()) {
		text := c.shownText(ctx, got)
		isASCII := ascii.Every(strings.Join(quote, ""), func(c byte) bool { return c < utf8.RuneSelf })
		switch {
		case text.has(quote):
		case text == "" || got.unread() != "", got.page.isEncodingGuessed && !isASCII:
			v.Note(verdict.AnchorNotChecked, "the page's text could not be searched for the words of the fragment")
		default:
			v.Note(verdict.MissingAnchor, fmt.Sprintf("the page does not have the words %q", strings.Join(quote, " … ")))
		}
	}
}

// routeFragment matches what is more likely a route of the page's script than an id, such as narrow/stream/12.
var routeFragment = lazyregexp.New(`^[@#]|[/&|;]|\?.`)

func (r *reply) noteAnchor(v *verdict.Verdict, link *url.URL) {
	name := address.AnchorName(link.Fragment)
	switch p := r.page; {
	case name == "":
	case p == nil:
		v.Note(verdict.AnchorNotChecked, "the answer is not HTML, so it has no anchors to look for "+name+" in")
	case p.hasAnchor(name) || p.hasAnchor(link.RawFragment) || p.hasAnchor(address.UserContentPrefix+name):
	case p.hasScript && routeFragment().MatchString(name):
	case p.isScripted:
		v.Note(verdict.AnchorNotChecked, "a script builds the page, and may give it the anchor "+name)
	case r.unread() != "":
		v.Note(r.unread(), "the anchor "+name+" is not in as much of the page as could be read")
	default:
		hint := document.NewAnchorIndex(strings.FieldsFuncSeq(string(p.anchors), isAnchorSeparator)).Hint(name)
		v.Note(verdict.MissingAnchor, "the page has no element with the id or name "+name+hint)
	}
}

// unread says why some of the page may be unknown, or is empty if none is.
func (r *reply) unread() verdict.Reason {
	switch {
	case r.page == nil || r.page.isScripted:
		return verdict.AnchorNotChecked
	case r.BrokeOff:
		return verdict.ConnectionFailed
	case r.page.hasMoreAnchors:
		return verdict.TooLarge
	}
	return ""
}

// An anchorSet holds a page's ids and names in one string, which is far smaller than a map.
type anchorSet string

const (
	// anchorSeparator is a character that HTML does not allow in an attribute.
	anchorSeparator = "\x00"
	// maxAnchorBytes has room for some 20,000 anchors. Every page that is being checked may take this much.
	maxAnchorBytes = 512 << 10
)

func isAnchorSeparator(r rune) bool { return string(r) == anchorSeparator }

func newAnchorSet(names iter.Seq[string]) (_ anchorSet, isFull bool) {
	set := []byte(anchorSeparator)
	for name := range names {
		if len(set)+len(name) > maxAnchorBytes {
			isFull = true
		} else {
			set = append(append(set, name...), anchorSeparator...)
		}
	}
	return anchorSet(set), isFull
}

func (s anchorSet) has(name string) bool {
	return name != "" && strings.Contains(string(s), anchorSeparator+name+anchorSeparator)
}

var encodings = slices.Concat(
	unicode.All, charmap.All, japanese.All, korean.All, simplifiedchinese.All, traditionalchinese.All)

// hasAnchor allows that a page which does not name its encoding at its start may be in any. Such a page
// was decoded as Windows-1252, so the name is looked for as each encoding's bytes read in that.
func (p *page) hasAnchor(name string) bool {
	if found := p.anchors.has(name); found || !p.isEncodingGuessed {
		return found
	}
	return slices.ContainsFunc(encodings, func(e encoding.Encoding) bool {
		encoded, err := e.NewEncoder().String(name)
		misread, _ := charmap.Windows1252.NewDecoder().String(encoded)
		return err == nil && p.anchors.has(misread)
	})
}

// A pageText is the letters and digits of what a page shows, in lower case. It is empty if that cannot be told.
type pageText string

// shownText fetches the page again. Few links have a text fragment, as in #:~:text=the%20kiln, so no other page's text is kept.
func (c *Checker) shownText(ctx context.Context, got *reply) pageText {
	return c.texts.Get(network.WithoutFragment(got.URL), func() (text pageText) {
		resp, err := c.fetchAgain(ctx, got)
		if err != nil || !resp.OK() {
			return ""
		}
		WithDocument(resp, func(doc *goquery.Document, isWhole bool) {
			if isWhole {
				doc.Find("script, style, template").Remove()
				text = pageText(document.Letters(doc.Find("body").Text()))
			}
		})
		return text
	})
}

// has reports whether the parts stand in the text in their order.
func (t pageText) has(parts []string) bool {
	rest := string(t)
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, document.Letters(part)); !found {
			return false
		}
	}
	return t != ""
}

func textSize(address string, text pageText) int {
	if text == "" {
		return memo.Briefly // The request may have failed.
	}
	return len(address) + len(text)
}
