package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// stubTextBytes is the most text that a page with a sign has, unless the sign says otherwise.
const stubTextBytes = 1000

// A sign tells a kind of page by its structure. Every condition that is set
// must hold, and the page must be short, so an article that quotes a sign or
// writes about it does not match.
type sign struct {
	// name goes into the detail: a wall's name, or what has become of a parked site.
	name string

	title, text lazyregexp.Regexp
	// script is matched against the inline scripts.
	script lazyregexp.Regexp
	// resource is matched against the addresses that the page loads.
	resource lazyregexp.Regexp
	element  cascadia.Selector
	// namesHost means that the title or the heading is the host's name.
	namesHost bool
	// maxText replaces stubTextBytes.
	maxText int

	// needsProbe marks a sign that rests on wording. It counts at the root, and
	// elsewhere only if a made-up address shows the same page.
	needsProbe bool
}

// An addressSign tells a kind of page by the host and path that redirects lead to.
type addressSign struct {
	name    string
	address lazyregexp.Regexp
}

var (
	re  = lazyregexp.New
	css = cascadia.MustCompile
)

func (r *reader) firstMatch(signs []sign, doc *goquery.Document, at *url.URL) *sign {
	isHost := func(text string) bool { return isSameSite(&url.URL{Host: strings.ToLower(text)}, at) }
	for i, s := range signs {
		goesByWords := s.title != nil || s.text != nil // An article may quote those.
		switch {
		case r.textBytes > cmp.Or(s.maxText, stubTextBytes):
		case s.namesHost && !isHost(r.title) && !isHost(r.heading):
		case goesByWords && r.articles > 0:
		case s.title != nil && !s.title().MatchString(r.title):
		case s.text != nil && !s.text().Match(r.textSample):
		case s.script != nil && !s.script().Match(r.scriptSample):
		case s.resource != nil && !slices.ContainsFunc(r.resources, s.resource().MatchString):
		case s.element != nil && doc.FindMatcher(s.element).Length() == 0:
		default:
			return &signs[i]
		}
	}
	return nil
}

// matchAddress returns the name of the sign that redirects have led to, or "".
// A link that names such an address itself means it.
func matchAddress(signs []addressSign, asked, landed *url.URL) string {
	from, to := asked.Hostname()+asked.Path, landed.Hostname()+landed.Path
	for _, s := range signs {
		if to != from && s.address().MatchString(to) && !s.address().MatchString(from) {
			return s.name
		}
	}
	return ""
}
