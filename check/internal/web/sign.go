package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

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
	// resource and frame are matched against the addresses that the page loads.
	resource, frame lazyregexp.Regexp
	anchor          string
	// namesHost means that the title or the heading is the host's name.
	namesHost bool
	// hasParkingKey means that the root element has the attribute data-adblockkey.
	hasParkingKey bool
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

var re = lazyregexp.New

func firstMatch(signs []sign, m *markup, at *url.URL) *sign {
	for i := range signs {
		if signs[i].matches(m, at) {
			return &signs[i]
		}
	}
	return nil
}

func (s *sign) matches(m *markup, at *url.URL) bool {
	isHost := func(text string) bool {
		return strings.TrimPrefix(strings.ToLower(text), "www.") == strings.TrimPrefix(at.Hostname(), "www.")
	}
	goesByWords := s.title != nil || s.text != nil // An article may quote those.
	switch {
	case m.textBytes > cmp.Or(s.maxText, stubTextBytes),
		s.hasParkingKey && !m.hasParkingKey,
		s.namesHost && !isHost(m.title) && !isHost(m.heading),
		s.anchor != "" && !m.anchors.set().has(s.anchor),
		goesByWords && m.hasArticle,
		s.title != nil && !s.title().MatchString(m.title),
		s.text != nil && !s.text().Match(m.text),
		s.script != nil && !s.script().Match(m.script),
		s.resource != nil && !slices.ContainsFunc(m.resources, s.resource().MatchString),
		s.frame != nil && !slices.ContainsFunc(m.frames, s.frame().MatchString):
		return false
	}
	return true
}

// matchAddress returns the name of the sign that redirects have led to, or "".
// A link that names such an address itself means it.
func matchAddress(signs []addressSign, asked, landed *url.URL) string {
	if asked.Host == landed.Host && asked.Path == landed.Path {
		return ""
	}
	for _, s := range signs {
		if s.address().MatchString(landed.Hostname()+landed.Path) && !s.address().MatchString(asked.Hostname()+asked.Path) {
			return s.name
		}
	}
	return ""
}
