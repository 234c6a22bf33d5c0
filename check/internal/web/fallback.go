package web

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// A site's fallback is the page that it shows, with status 200, for an address that it lacks.

// showsFallback reports whether the page is the one that its site shows for an address that it lacks.
func (c *Checker) showsFallback(ctx context.Context, got *reply) bool {
	p := got.page
	at := got.URL
	probe := c.probeHost(ctx, got, at)
	found := isFallback(got, probe)
	if !found && probe.isPage() && probe.OK() && !probe.standsFor(at) &&
		!p.isMadeToOrder(probe.page) && p.content.resembles(&probe.page.content) {
		// They differ a little. A second probe shows whether the site draws those parts at random.
		second := c.sample(ctx, got, at, "/"+secondMadeUpName)
		found = second.isPage() && second.page.content.resembles(&probe.page.content) &&
			p.content.equalsExceptRandomParts(&probe.page.content, &second.page.content)
	}
	if folder := folderToProbe(got, probe); !found && folder != "" {
		found = isFallback(got, c.probeFolder(ctx, got, at, folder))
	}
	if !found && probe.isRefused() && !homePath().MatchString(at.Path) {
		found = c.showsHomePage(ctx, got)
	}
	if !found {
		return c.isFallbackForQuery(ctx, got) || c.isFallbackForSegment(ctx, got)
	}
	if isSiteLink(at) {
		// A query such as ?ref=news still means the home page.
		home := c.sample(ctx, got, at, at.Path)
		return home.isPage() && !p.content.resembles(&home.page.content)
	}
	return true
}

func isFallback(got, probe *reply) bool {
	p := got.page
	switch {
	case !probe.isPage() || probe.standsFor(got.URL):
		return false
	case probe.OK():
		return p.saysTheSame(probe.page)
	}
	// The site can answer 404, so its 200 counts, unless it shows that very notice.
	isBriefAndStatic := p.isBrief && !p.isShell && !p.isApp
	mayBeNotice := p.notice != "" || isBriefAndStatic
	return probe.Verdict().Status == verdict.Broken && mayBeNotice && p.saysTheSame(probe.page)
}

// isFallbackForSegment is for a route such as /item/12 or /users/ann/posts, which a made-up name at the end does not reach.
func (c *Checker) isFallbackForSegment(ctx context.Context, got *reply) bool {
	if !got.page.isUnaskedNotice(got.URL) {
		return false
	}
	segments := strings.Split(got.URL.Path, "/")
	varied := 0
	for i, segment := range slices.Backward(segments) {
		if segment == "" || varied == maxSelectors {
			continue
		}
		varied++
		madeUp := slices.Replace(slices.Clone(segments), i, i+1, madeUpLike(segment))
		if isFallback(got, c.sample(ctx, got, got.URL, strings.Join(madeUp, "/"))) {
			return true
		}
	}
	return false
}

// isUnaskedNotice reports whether the page says little but "not found", though its address names no such subject.
func (p *pageFacts) isUnaskedNotice(u *url.URL) bool {
	isAsked := !isOpaque(u) && !p.quotesPath && mentions(p.notice, nameOf(u))
	return p.isBrief && p.saysNotFound() && !isAsked
}

// saysNotFound takes more than a bare 404, which may be the site's name.
func (p *pageFacts) saysNotFound() bool {
	return notFoundWords().MatchString(strings.ReplaceAll(p.notice, "404", ""))
}

// folderToProbe returns the part of the site that may have given the page as a fallback of its own, or "".
func folderToProbe(got, hostProbe *reply) string {
	p := got.page
	at := got.URL
	folder := folderOf(at)
	claimsIndex := p.canonical != nil && leadsToIndex(at, p.canonical) && len(segmentsOf(p.canonical)) <= 1
	echoesPath := p.quotesPath && !hostProbe.answersAll()
	// If the host's probe has shown the site's notice, a brief page that differs from it is a short post.
	isShortPost := hostProbe.answersAll() && !p.noIndex
	mayBeNotice := p.isBrief && !isShortPost
	switch {
	case p.notice != "" || p.isShell || echoesPath:
		return folder
	case p.hasWordOf(at):
		return ""
	case claimsIndex || p.isIndex || mayBeNotice:
		return folder
	case folder != "/" && slices.ContainsFunc(nameOf(at), isWord) && !hostProbe.answersAll():
		// A title with no word of the address is little cause, so one probe has to serve the whole top folder.
		return "/" + segmentsOf(at)[0] + "/"
	}
	return ""
}

// answersAll reports whether a probe got a page with status 200, at the very address that it asked for.
func (r *reply) answersAll() bool { return r.isPage() && r.OK() && len(r.Hops) == 0 }

// standsFor reports whether the page that a probe got is really the page at u.
// That one address has a right to the content that the site serves for all.
func (r *reply) standsFor(u *url.URL) bool {
	is := func(other *url.URL) bool {
		return other != nil && !homePath().MatchString(other.Path) && other.RawQuery == u.RawQuery &&
			slices.Equal(segmentsOf(other), segmentsOf(u))
	}
	if hasAddress := is(r.URL) || is(r.page.canonical); hasAddress && r.page.notice == "" {
		return true
	}
	return r.page.isAbout(u)
}

// isAbout reports whether the title has the words of a slug, as on a site that ignores slugs.
func (p *pageFacts) isAbout(u *url.URL) bool {
	name := nameOf(u)
	title := wordsOf(p.title)
	missing := slices.DeleteFunc(slices.Clone(name), func(word string) bool { return slices.Contains(title, word) })
	return p.notice == "" && !p.isShell && len(name) > 1 && 3*len(missing) <= len(name) &&
		!slices.Contains(title, "linkvet")
}

// saysTheSame compares a page with what a probe got.
func (p *pageFacts) saysTheSame(probe *pageFacts) bool {
	if probe.notice != "" && p.saysNotFound() && p.content.resembles(&probe.content) {
		return true
	}
	return !p.isMadeToOrder(probe) && p.content.equals(&probe.content)
}

// isMadeToOrder reports whether the page is a long one that the site titles after any address, as it does a tag's page.
func (p *pageFacts) isMadeToOrder(probe *pageFacts) bool {
	return p.content.title.whole != probe.content.title.whole && !p.isBrief && !p.quotesPath && p.notice == ""
}

func explainFallback(got *reply) verdict.Verdict {
	switch p := got.page; {
	case p == nil:
		return verdict.For(verdict.Soft404, "it lands on "+network.WithoutFragment(got.URL)+likewise)
	case p.isBrief && !got.Complete:
		return verdict.For(verdict.TooLarge, "the page's content is not in as much of it as could be read")
	case p.hasPassword && p.isBrief && p.notice == "" && !p.quotesPath:
		return verdict.For(verdict.LoginRequired, "the site shows a sign-in form for any address")
	case p.isShell && !p.hasScript:
		return verdict.For(verdict.CatchAll, "the site serves the same blank page for any address")
	case p.isShell, p.isApp && !p.isBrief && p.notice == "":
		return verdict.For(verdict.CatchAll,
			"the site serves the same application for any address, and only its script knows which pages exist")
	case p.notice != "":
		return verdict.For(verdict.Soft404, `the page says "`+p.notice+`"`+likewise)
	case p.title != "":
		return verdict.For(verdict.Soft404, `it shows the page "`+p.title+`"`+likewise)
	}
	return verdict.For(verdict.Soft404, "it shows the same page as a made-up address on that site")
}
