package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
)

// NoteMove adds a permanent move to v. Two are told but not suggested: one from
// https to http, and one from a page to an index or a home page.
func NoteMove(v *verdict.Verdict, link, to *url.URL) {
	if to == nil || v.Status == verdict.Broken {
		return
	}
	to = withoutAddedTracking(to, link)
	if network.WithoutFragment(to) == network.WithoutFragment(link) {
		return
	}
	v.Note(verdict.PermanentRedirect, "it redirects permanently to "+network.WithoutFragment(to))
	if losesTLS := link.Scheme == "https" && to.Scheme != "https"; !losesTLS && !leadsToIndex(link, to) {
		v.Suggestion = WithFragment(to, link)
	}
}

// withoutAddedTracking leaves out the parameters by which a redirect only labels its visitors.
func withoutAddedTracking(to, link *url.URL) *url.URL {
	own := link.Query()
	pairs := slices.DeleteFunc(strings.Split(to.RawQuery, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return address.IsTracking(name) && !own.Has(name)
	})
	plain := *to
	plain.RawQuery = strings.Join(pairs, "&")
	return &plain
}

// WithFragment returns the address of to, which inherits the link's fragment as in a browser.
func WithFragment(to, link *url.URL) string { return network.Address(inheritFragment(to, link)) }

func inheritFragment(to, link *url.URL) *url.URL {
	inherited := *to
	if to.Fragment == "" {
		inherited.Fragment, inherited.RawFragment = link.Fragment, link.RawFragment
	}
	return &inherited
}

// noteMove is [NoteMove] for any site, whose redirect is suggested only on evidence.
func (r *reply) noteMove(v *verdict.Verdict, link *url.URL) {
	to := r.moveTarget()
	// A better address for the end of the redirects suits the link only if the link has moved there for good.
	if to != r.URL || v.Suggestion == "" {
		v.Suggestion = ""
		NoteMove(v, link, to)
	}
	if to == nil || !r.isSubstitute(to) {
		v.Suggestion = ""
	}
}

// moveTarget returns where the redirects lead for as long as each is a move, or nil.
func (r *reply) moveTarget() *url.URL {
	// A chain that ends where it began has only been to fetch a cookie.
	if len(r.Hops) == 0 || network.WithoutFragment(r.URL) == network.WithoutFragment(r.link) {
		return nil
	}
	var to *url.URL
	for _, hop := range r.Hops {
		if !hop.Permanent || isAlias(cmp.Or(to, r.link), hop) {
			break
		}
		to = hop.To
	}
	return to
}

var (
	// identifierHosts exist so that links need not name the place where a thing is today.
	identifierHosts = lazyregexp.New(`^(?:www\.|dx\.)?(?:doi\.org|hdl\.handle\.net|` +
		`purl\.org|purl\.archive\.org|w3id\.org|n2t\.net|identifiers\.org)$`)
	movingTarget = lazyregexp.New(`(?i)\b(?:latest|stable|current|nightly)\b`)
	expiry       = lazyregexp.New(`(?i)(?:^|&)(?:[\w-]*expires?|expiry|exp)=\d|(?:^|&)e=\d{10}\b`)
	languageTag  = lazyregexp.New(`(?i)^(?:(?:ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|` +
		`hi|hu|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh)` +
		`(?:[-_](?:[a-z]{2}|han[st]|419))?|(?:hr|id|ms)[-_][a-z]{2})$`)
)

// isAlias reports whether a redirect, permanent or not, leads from an address
// that is meant to last to one that holds only for now or for this visitor.
func isAlias(from *url.URL, hop network.Hop) bool {
	to := hop.To
	resolvesIdentifier := identifierHosts().MatchString(from.Host) && !identifierHosts().MatchString(to.Host)
	picksVersion := namesMovingTarget(from) && !movingTarget().MatchString(to.Host+to.Path)
	addsExpiry := expires(to) && !expires(from)
	changesPage := !hasSamePath(from, to) || from.RawQuery != to.RawQuery
	negotiatesLanguage := hop.ByLanguage && changesPage && languageOf(from) == ""
	picksLanguage := languageOf(to) != "" && languageOf(to) != languageOf(from)
	return resolvesIdentifier || picksVersion || addsExpiry || negotiatesLanguage || picksLanguage
}

// namesMovingTarget is true of /docs/latest/ and tool-latest.zip, but not of /posts/our-latest-news.
func namesMovingTarget(u *url.URL) bool {
	return slices.ContainsFunc(segmentsOf(u), func(segment string) bool {
		isDownload := extensionOf(segment) != "" && !strings.Contains(extensionOf(segment), "htm")
		word := movingTarget().FindString(segment)
		if isDownload {
			return word != ""
		}
		return word == segment
	})
}

// expires reports whether the address holds a signature, a session's id or a time limit.
func expires(u *url.URL) bool {
	pathAndQuery := u.EscapedPath() + "?" + u.RawQuery
	return expiry().MatchString(u.RawQuery) || sanitize.Mask(pathAndQuery) != pathAndQuery
}

// languageOf returns the two letters of the language that an address names, or "".
func languageOf(u *url.URL) string {
	parts := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' || r == '.' })
	if labels := strings.Split(u.Hostname(), "."); len(labels) > 2 {
		parts = append(parts, labels[0])
	}
	query := u.Query()
	parts = slices.Concat(parts, query["hl"], query["lang"], query["language"], query["locale"])
	if i := slices.IndexFunc(parts, languageTag().MatchString); i >= 0 {
		return strings.ToLower(parts[i][:len("en")])
	}
	return ""
}
