package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
)

var sameForAll = verdict.For(verdict.CatchAll,
	"the host serves the same short page for any address, as one does that is parked, walled or down")

// compareHome finds a home page that stands in for the site: one that is short,
// leads nowhere, and is served for any address. Otherwise it returns the zero Verdict.
func (c *Checker) compareHome(ctx context.Context, got *reply) verdict.Verdict {
	p := got.page
	if !p.isStub {
		return verdict.Verdict{}
	}
	probe := c.probeHost(ctx, got, got.URL)
	if !probe.isPage() || !probe.OK() || !p.content.equals(&probe.page.content) {
		return verdict.Verdict{}
	}
	return sameForAll
}

// isLostOnHomePage reports whether redirects have led from an article to a home page, which is no substitute.
func isLostOnHomePage(link, to *url.URL) bool {
	if !isHome(to) || !losesName(link, to) {
		return false
	}
	if isSameSite(link, to) {
		return namesOnePage(link)
	}
	// A short link, or a project's page that has become a site of its own, may mean another host's home.
	namesHost := func(word string) bool { return isWord(word) && strings.Contains(to.Host, word) }
	return hasSlug(link) && !slices.ContainsFunc(nameOf(link), namesHost)
}

// showsHomePage reports whether the page is the same as the home page of its site.
func (c *Checker) showsHomePage(ctx context.Context, got *reply) bool {
	home := c.sample(ctx, got, got.URL, "/")
	return home.isPage() && home.OK() && isFallback(got, home)
}

// isRefused reports whether a probe has shown neither a page nor that there is none.
func (r *reply) isRefused() bool {
	if r.err != nil || r.wall != "" {
		return true
	}
	return !r.hasLanded() && r.Verdict().Status != verdict.Broken
}

// leadsIntoSite reports whether a page has a menu of its site, or else more links into it than a notice has.
func leadsIntoSite(m *markup, at *url.URL) bool {
	const fewestInMenu, fewestInText = 2, 4
	ownPages := func(links []string) int {
		pages := map[string]bool{}
		for _, link := range links {
			if to := resolveOrNil(at, link); to != nil && isSameSite(to, at) && !homePath().MatchString(to.Path) {
				pages[to.Path] = true
			}
		}
		return len(pages)
	}
	return ownPages(m.menuLinks) >= fewestInMenu || ownPages(m.links) >= fewestInText
}
