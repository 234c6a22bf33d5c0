package web

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// A text fragment, as in #:~:text=the%20kiln, points at words instead of an id.

const textMemoryBytes = 16 << 20

// A pageText is the letters and digits of what a page shows, in lower case. It is empty if that cannot be told.
type pageText string

// noteQuotes adds to v whether the page still has the words of the link's text fragments.
// Few links have one, so the page is fetched again for them, and no other page's text is kept.
func (c *Checker) noteQuotes(ctx context.Context, v *verdict.Verdict, link *url.URL, o *outcome) {
	for _, quote := range address.Quotes(link.EscapedFragment()) {
		text := c.shownText(ctx, o)
		switch {
		case text.has(quote):
		case text == "" || o.anchors.unread != "":
			v.Note(verdict.AnchorNotChecked, "the page's text could not be searched for the words of the fragment")
		default:
			v.Note(verdict.MissingAnchor, fmt.Sprintf("the page does not have the words %q", strings.Join(quote, " … ")))
		}
	}
}

func (c *Checker) shownText(ctx context.Context, o *outcome) pageText {
	return c.texts.Get(network.WithoutFragment(o.landed), func() (text pageText) {
		resp, err := c.fetchAgain(ctx, o)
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
