package web

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A redirect may end at the page that was meant, or at a notice, a paywall or a new owner's
// site. Those have no common mark, so it is the page that has to show some evidence.

// isSamePage reports whether there is evidence that a redirect has led to the link's own page.
func (r *reply) isSamePage() bool {
	link, to, p := r.link, r.URL, r.page
	said := to.Path
	if !isSameSite(link, to) {
		said += " " + to.Hostname()
	}
	isThin := p != nil && p.isThin()
	if p != nil {
		said += " " + p.title + " " + p.heading
	}
	mayBeNotice := isThin || losesName(link, to)
	switch {
	case mayBeNotice && r.onlyEchoes():
		return false
	case len(nameOf(link)) > 0 && !losesName(link, to), sharesID(link, to):
		return true
	case document.IsMedia(link.Path) && p != nil, returnQuery().MatchString(to.RawQuery):
		return false
	case isSiteLink(link) && isSameSite(link, to):
		return hasHomePath(to)
	case isSiteLink(link):
		siteName, _, _ := strings.Cut(siteOf(link), ".")
		return !isThin && mentions(said, wordsOf(siteName))
	case mentions(said, subjectOf(link)), passesName(link, to) && !isThin:
		return true
	}
	// An id or a short link's code cannot be looked for. The site that issued it is believed, if it shows a whole page.
	isIssuer := isSameSite(link, to) || len(segmentsOf(link)) == 1
	if !isOpaque(link) || !isIssuer {
		return false
	}
	if p == nil {
		return true
	}
	number := digitsOf(link)
	if p.shortlink != nil && number != "" && number == digitsOf(p.shortlink) {
		return true
	}
	isLongEnough := !p.isShort
	if p.isPost || number == digitsOf(to) {
		isLongEnough = !p.isBrief
	}
	return isLongEnough && !p.noIndex
}

// isSubstitute reports whether the link can be replaced by an address that it has moved to on its way to the reply.
func (r *reply) isSubstitute(movedTo *url.URL) bool {
	if movedTo != r.URL && !losesName(r.link, movedTo) && isSameSite(r.link, movedTo) {
		return true
	}
	isList := r.page != nil && r.page.isIndex && !namesOnePage(r.URL) && losesName(r.link, r.URL)
	mayBeGate := hasSlug(r.link) && r.onlyEchoes() && !r.page.isPost
	return !isList && !mayBeGate && r.isSamePage()
}

// onlyEchoes reports whether the address repeats the link's name in another folder, or its path in the query, while
// the page has no word of it. Gates and error pages do that, so such an address is no evidence.
func (r *reply) onlyEchoes() bool {
	link, to := r.link, r.URL
	switch {
	case r.page == nil || hasHomePath(link) || to.Path == link.Path || r.page.hasWordOf(link):
		return false
	case losesName(link, to):
		return strings.Contains(address.Unescape(to.RawQuery), link.Path)
	}
	return isSameSite(link, to) && folderOf(to) != folderOf(link) && languageOf(to) == languageOf(link)
}

// hasWordOf reports whether the title or the heading has any word of the name in an address.
func (p *page) hasWordOf(u *url.URL) bool {
	headlines := wordsOf(p.title + " " + p.heading)
	return slices.ContainsFunc(nameOf(u), func(word string) bool { return slices.Contains(headlines, word) })
}

// doubtRedirect finds a link whose redirect may have lost its page.
func (q inquiry) doubtRedirect() verdict.Verdict {
	link, p := q.link, q.page
	if p == nil || len(q.Hops) == 0 {
		return verdict.Verdict{}
	}
	isAlias := namesMovingTarget(link) || identifierHosts().MatchString(link.Host)
	// A link such as /chat is meant to lead elsewhere, and a page that has moved for good may have a new name.
	namesPage := !isOpaque(link) && len(segmentsOf(link)) > 1
	isDiverted := namesPage && q.MovedTo() != q.URL
	// A blog keeps a retitled post's old slug as a redirect. That shows a live post, though not that it is the same one.
	isRetitled := isSameSite(link, q.URL) && q.MovedTo() == q.URL && p.isPost && hasSlug(q.URL)
	losesSlug := hasSlug(link) && !isRetitled
	needsEvidence := p.isThin() || isDiverted || losesSlug
	if !needsEvidence || isAlias || q.isSamePage() {
		return verdict.Verdict{}
	}
	return verdict.For(verdict.UnexpectedReply,
		"it redirects to "+network.WithoutFragment(q.URL)+", which shows no sign of being the same page")
}

// isThin reports whether the page says as little as a notice, and is no application or list.
func (p *page) isThin() bool { return p.isBrief && !p.isShell && !p.isIndex }

// isSiteLink reports whether a link means a site, and no page of it.
func isSiteLink(u *url.URL) bool { return hasHomePath(u) && !hasIDQuery(u) }

// isOpaque reports whether an address has no word that says what its page is about.
func isOpaque(u *url.URL) bool {
	const shortestSubject = 4
	isSubject := func(word string) bool { return isWord(word) && len(word) >= shortestSubject }
	return hasIDQuery(u) || !slices.ContainsFunc(nameOf(u), isSubject)
}

func digitsOf(u *url.URL) string {
	return strings.Join(strings.FieldsFunc(u.Path+u.RawQuery, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// subjectOf leaves the site's name out of the page's, since a notice has that too.
func subjectOf(u *url.URL) []string {
	site := wordsOf(u.Hostname())
	return slices.DeleteFunc(nameOf(u), func(word string) bool { return slices.Contains(site, word) })
}

// mentions reports whether a text has most of the words, counted by their letters. A long
// word may be part of another, and may have another ending.
func mentions(text string, words []string) bool {
	const shortestStem, longestEnding = 5, 3
	own := wordsOf(text)
	joined := strings.Join(own, "")
	balance := 0
	for _, word := range words {
		stem := word[:min(len(word), max(len(word)-longestEnding, shortestStem))]
		hasStem := isWord(word) && len(stem) >= shortestStem && strings.Contains(joined, stem)
		if hasStem || slices.Contains(own, word) {
			balance += len(word)
		} else {
			balance -= len(word)
		}
	}
	return balance > 0
}

var (
	idWord     = lazyregexp.New(`\d\w*\d\w*\d`)
	yearWord   = lazyregexp.New(`^(?:19|20)\d\d$`)
	dateInPath = lazyregexp.New(`/(?:19|20)\d\d(?:/[0-3]?\d\b){0,2}`)
)

// sharesID reports whether an id picks the page, so that the site may rightly ignore the rest of its name.
func sharesID(link, to *url.URL) bool {
	undated := dateInPath().ReplaceAllString(link.Path, "")
	return slices.ContainsFunc(wordsOf(undated), func(word string) bool {
		isSegment := number().MatchString(word) && strings.Contains(undated+"/", "/"+word+"/")
		hasManyDigits := idWord().MatchString(word) && !yearWord().MatchString(word)
		isID := isSegment || hasManyDigits
		return isID && hasWords(to.Path, []string{word})
	})
}
