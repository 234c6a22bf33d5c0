package web

import (
	"net/url"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
)

// A site's fallback is the page that it shows, with status 200, for an address that it lacks.

var sameForAll = verdict.For(verdict.CatchAll,
	"the host serves the same short page for any address, as one does that is parked, walled or down")

// judgeHome finds a home page that stands in for the site: one that is short, leads nowhere, and is served for any address.
func (q inquiry) judgeHome() verdict.Verdict {
	if q.page.isStub {
		if probe := q.probeHost(q.URL); probe.isServed() && q.page.equals(probe.page) {
			return sameForAll
		}
	}
	return verdict.Verdict{}
}

func (q inquiry) judgePlain() verdict.Verdict {
	probe := q.probeFolder(q.URL, folderOf(q.URL))
	switch {
	case probe.plain == nil || probe.URL.Path == q.URL.Path || probe.mediaType != q.mediaType || !q.plain.equals(probe.plain):
		return verdict.Verdict{}
	case q.plain.title == "" || isHome(q.URL):
		return verdict.For(verdict.CatchAll, "the site gives the same bare answer for any address")
	}
	return verdict.For(verdict.Soft404, "it gets the same short answer as a made-up address on that site")
}

func (q inquiry) judgePage() verdict.Verdict {
	p := q.page
	hostProbe := q.probeHost(q.URL)
	isNotice := p.isBrief && p.notice != ""
	looksDead := isNotice || p.isShell
	switch {
	case q.showsFallback(hostProbe):
		return q.explainFallback()
	case looksDead && hostProbe.hasFailed():
		v := hostProbe.byStatus()
		return verdict.For(v.Reason,
			"the page looks empty or missing, and a made-up address could not be compared with it: "+v.Detail)
	case p.isUnaskedNotice(q.URL) && !p.isAbout(q.URL):
		return verdict.For(verdict.UnexpectedReply, `the page says little but "`+p.notice+`"`)
	case p.isThin() && !p.isPost && !p.hasWordOf(q.URL):
		// The remembered probe may be older than a notice that the site now shows for all.
		if probe := q.send(onSiteOf(q.URL, "/"+secondMadeUpName), p.digest()); probe.answersAll() && q.matches(probe) {
			return sameForAll
		}
	}
	return verdict.Verdict{}
}

// showsFallback makes up the parts of the address in turn, as far as the page gives cause.
func (q inquiry) showsFallback(hostProbe *reply) bool {
	if !q.matches(hostProbe) && !q.matchesExceptRandomParts(hostProbe) &&
		!q.matchesInFolder(hostProbe) && !q.matchesHomeInstead(hostProbe) {
		return slices.ContainsFunc(selectorsOf(q.URL), q.matchesMadeUpValue) || q.matchesMadeUpSegment()
	}
	if isSiteLink(q.URL) {
		// A query such as ?ref=news still means the home page.
		home := q.probePath(q.URL, q.URL.Path)
		return home.isPage() && !q.page.resembles(home.page)
	}
	return true
}

// matches reports whether a probe has shown the page to be a fallback.
func (r *reply) matches(probe *reply) bool {
	p := r.page
	if !probe.isPage() || probe.standsFor(r.URL) {
		return false
	}
	// If the site can answer 404 its 200 counts, unless it shows that very notice.
	isBriefAndStatic := p.isBrief && !p.isShell && !p.isApp
	mayBeNotice := p.notice != "" || isBriefAndStatic
	isSameDenial := probe.isDenial() && mayBeNotice
	return (probe.OK() || isSameDenial) && p.saysTheSame(probe.page)
}

// matchesExceptRandomParts is for pages that differ a little. A second probe shows whether the site draws those parts at random.
func (q inquiry) matchesExceptRandomParts(first *reply) bool {
	if !first.isServed() || first.standsFor(q.URL) || q.page.isMadeToOrder(first.page) || !q.page.resembles(first.page) {
		return false
	}
	second := q.probePath(q.URL, "/"+secondMadeUpName)
	return second.isPage() && second.page.resembles(first.page) && q.page.equalsExceptRandomParts(first.page, second.page)
}

// matchesInFolder probes the part of the site that may have given the page as a fallback of its own.
func (q inquiry) matchesInFolder(hostProbe *reply) bool {
	p := q.page
	folder := folderOf(q.URL)
	claimsIndex := p.canonical != nil && leadsToIndex(q.URL, p.canonical) && len(segmentsOf(p.canonical)) <= 1
	echoesPath := p.quotesPath && !hostProbe.answersAll()
	// If the host's probe has shown the site's notice, a brief page that differs from it is a short post.
	isShortPost := hostProbe.answersAll() && !p.noIndex
	mayBeNotice := p.isBrief && !isShortPost
	switch {
	case p.notice != "" || p.isShell || echoesPath:
	case p.hasWordOf(q.URL):
		return false
	case claimsIndex || p.isIndex || mayBeNotice:
	case folder != "/" && slices.ContainsFunc(nameOf(q.URL), isWord) && !hostProbe.answersAll():
		// A title with no word of the address is little cause, so one probe has to serve the whole top folder.
		folder = "/" + segmentsOf(q.URL)[0] + "/"
	default:
		return false
	}
	return q.matches(q.probeFolder(q.URL, folder))
}

// matchesHomeInstead compares the page with its site's home page, if the probe has shown neither a page nor that there is none.
func (q inquiry) matchesHomeInstead(hostProbe *reply) bool {
	isAnswered := hostProbe.hasLanded() && hostProbe.wall == ""
	if isAnswered || hostProbe.isDenial() || hasHomePath(q.URL) {
		return false
	}
	home := q.probePath(q.URL, "/")
	return home.OK() && q.matches(home)
}

// matchesMadeUpValue reports whether the page is what a made-up value gives, though the parameter is not ignored.
func (q inquiry) matchesMadeUpValue(s selector) bool {
	p := q.page
	// A number past the end of a long list or thread often gives its last page.
	isPageNumber := ascii.IsNumber(s.value) && !s.hasIDKey() && p.notice == "" && !p.isShort
	if p.isShell || isPageNumber || expires(q.URL) || !q.matches(q.probeQuery(q.URL, s, s.madeUp())) {
		return false
	}
	isNoticeForID := p.notice != "" && s.hasIDKey()
	if isNoticeForID || p.isUnaskedNotice(q.URL) {
		return true
	}
	without := q.probeQuery(q.URL, s)
	isIgnored := without.isPage() && p.sharesProse(without.page)
	return !without.hasFailed() && !isIgnored
}

// matchesMadeUpSegment is for a route such as /item/12 or /users/ann/posts, which a made-up name at the end does not reach.
func (q inquiry) matchesMadeUpSegment() bool {
	if !q.page.isUnaskedNotice(q.URL) {
		return false
	}
	segments := strings.Split(q.URL.Path, "/")
	varied := 0
	for i, segment := range slices.Backward(segments) {
		if segment == "" || varied == maxVaried {
			continue
		}
		varied++
		madeUp := slices.Replace(slices.Clone(segments), i, i+1, madeUpLike(segment))
		if q.matches(q.probePath(q.URL, strings.Join(madeUp, "/"))) {
			return true
		}
	}
	return false
}

// answersAll reports whether a probe got a page with status 200, at the very address that it asked for.
func (r *reply) answersAll() bool { return r.isServed() && len(r.Hops) == 0 }

// standsFor reports whether the page that a probe got is really the page at u.
// That one address has a right to the content that the site serves for all.
func (r *reply) standsFor(u *url.URL) bool {
	is := func(other *url.URL) bool {
		return other != nil && !hasHomePath(other) && other.RawQuery == u.RawQuery &&
			slices.Equal(segmentsOf(other), segmentsOf(u))
	}
	if hasAddress := is(r.URL) || is(r.page.canonical); hasAddress && r.page.notice == "" {
		return true
	}
	return r.page.isAbout(u)
}

// isAbout reports whether the title has the words of a slug, as on a site that ignores slugs.
func (p *page) isAbout(u *url.URL) bool {
	name := nameOf(u)
	title := wordsOf(p.title)
	missing := slices.DeleteFunc(slices.Clone(name), func(word string) bool { return slices.Contains(title, word) })
	return p.notice == "" && !p.isShell && len(name) > 1 && 3*len(missing) <= len(name) &&
		!slices.Contains(title, "linkvet")
}

// isUnaskedNotice reports whether the page says little but "not found", though its address names no such subject.
func (p *page) isUnaskedNotice(u *url.URL) bool {
	isAsked := !isOpaque(u) && !p.quotesPath && mentions(p.notice, nameOf(u))
	return p.isBrief && saysNotFound(p.notice) && !isAsked
}

// saysNotFound takes more than a bare 404, which may be the site's name.
func saysNotFound(text string) bool {
	return notFoundWords().MatchString(strings.ReplaceAll(text, "404", ""))
}

func (r *reply) explainFallback() verdict.Verdict {
	switch p := r.page; {
	case p == nil:
		return r.landsLikeProbe()
	case p.isBrief && !r.Complete:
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
