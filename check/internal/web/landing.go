package web

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// returnQuery matches the query by which a gate, such as one that asks for consent, knows where to go on to.
var returnQuery = lazyregexp.New(`(?i)(?:^|&)\w*(?:return|next|continue|redirect|goto|dest)\w*=`)

// compareLandings finds a link that is redirected to where any lost visitor is sent.
func (c *Checker) compareLandings(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	to := got.URL
	if len(got.Hops) == 0 || isHome(link) {
		return verdict.Verdict{}
	}
	if v := c.checkGuess(ctx, link, got); v.Status != "" {
		return v
	}
	losesOnlyQuery := isHome(to) || to.Path == link.Path
	if to.RawQuery != link.RawQuery && losesOnlyQuery && c.dropsUnknownValue(ctx, link, got) {
		return verdict.For(verdict.Soft404, "it lands on "+network.WithoutFragment(to)+likewise)
	}
	if !losesName(link, to) || isSiteLink(link) {
		return verdict.Verdict{}
	}
	if got.page != nil && got.page.isErrorPage(link, to) {
		return verdict.For(verdict.Soft404, "it lands on the error page "+network.WithoutFragment(to))
	}
	// Deeper than a top folder, the folder's name may be what picks the page.
	inSection := !strings.Contains(strings.Trim(folderOf(link), "/"), "/")
	mayBeSectionFallback := inSection && !namesOnePage(to)
	isWorthFolderProbe := leadsToIndex(link, to) || mayBeSectionFallback
	isAlike := landsAlike(link, got, c.probeHost(ctx, got, link))
	if !isAlike && isWorthFolderProbe {
		isAlike = landsAlike(link, got, c.probeFolder(ctx, got, link, folderOf(link)))
	}
	switch {
	case !isAlike && got.page != nil && isLostOnHomePage(link, to):
		return verdict.For(verdict.Soft404, "it lands on the home page "+network.WithoutFragment(to))
	case !isAlike:
		return verdict.Verdict{}
	case passesName(link, to) && returnQuery().MatchString(to.RawQuery):
		return verdict.For(verdict.CatchAll, "the site sends every visitor to "+to.Host+to.Path+" first")
	case passesName(link, to):
		return explainFallback(got)
	}
	return verdict.For(verdict.Soft404, "it lands on "+network.WithoutFragment(to)+likewise)
}

// isErrorPage goes by the address that a link has landed on, or else by what the page says.
func (p *pageFacts) isErrorPage(link, to *url.URL) bool {
	looksLikeNotice := p.notice != "" || p.isBrief
	isByAddress := errorPath().MatchString(to.Path) && looksLikeNotice
	isByText := p.isUnaskedNotice(link) && p.isUnaskedNotice(to)
	return isByAddress || isByText
}

func landsAlike(link *url.URL, got, probe *reply) bool {
	if !probe.hasLanded() || probe.URL.Host != got.URL.Host || probe.URL.Path != got.URL.Path {
		return false
	}
	p := got.page
	if p == nil || probe.page == nil {
		return p == probe.page && probe.URL.RawQuery == got.URL.RawQuery && probe.URL.Fragment == got.URL.Fragment
	}
	switch {
	case probe.page.isAbout(link):
		return false
	case probe.URL.RawQuery == got.URL.RawQuery && !passesName(link, got.URL):
		return p.content.title.equals(probe.page.content.title)
	}
	// The query may pick the page, or only hold a session's id. The content tells which.
	isSameIndex := p.isIndex && !passesName(link, got.URL) && sameKeys(got.URL, probe.URL) &&
		p.content.resembles(&probe.page.content)
	return isSameIndex || p.saysTheSame(probe.page)
}

// hasLanded reports whether a request has ended in a success, or at an address that is for another checker.
func (r *reply) hasLanded() bool {
	if r.err != nil {
		return false
	}
	return r.OK() || r.Stopped
}

func sameKeys(a, b *url.URL) bool {
	return slices.Equal(slices.Sorted(maps.Keys(a.Query())), slices.Sorted(maps.Keys(b.Query())))
}
