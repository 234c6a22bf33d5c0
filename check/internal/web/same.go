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
)

// A redirect may end at the page that was meant, or at a notice, a paywall or a new owner's
// site. Those have no common mark, so it is the page that has to show some evidence.

// isSamePage reports whether there is evidence that a redirect has led to the link's own
// page. p is nil if only the address is known.
func isSamePage(link, to *url.URL, p *pageFacts) bool {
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
	case mayBeNotice && p.onlyEchoes(link, to):
		return false
	case len(nameOf(link)) > 0 && !losesName(link, to), sharesID(link, to):
		return true
	case document.IsMedia(link.Path) && p != nil, returnQuery().MatchString(to.RawQuery):
		return false
	case isSiteLink(link) && isSameSite(link, to):
		return homePath().MatchString(to.Path)
	case isSiteLink(link):
		return !isThin && mentions(said, siteNameOf(link))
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

// isSubstitute reports whether a link can be replaced by an address that it has moved to on its way to a reply.
func isSubstitute(link, movedTo *url.URL, got *reply) bool {
	if movedTo != got.URL && !losesName(link, movedTo) && isSameSite(link, movedTo) {
		return true
	}
	isList := got.page != nil && got.page.isIndex && !namesOnePage(got.URL) && losesName(link, got.URL)
	mayBeGate := hasSlug(link) && got.page.onlyEchoes(link, got.URL) && !got.page.isPost
	return !isList && !mayBeGate && isSamePage(link, got.URL, got.page)
}

// onlyEchoes reports whether the address repeats the link's name in another folder, or its path in the query, while
// the page has no word of it. Gates and error pages do that, so such an address is no evidence. p may be nil.
func (p *pageFacts) onlyEchoes(link, to *url.URL) bool {
	if p == nil || homePath().MatchString(link.Path) || to.Path == link.Path || p.hasWordOf(link) {
		return false
	}
	changesFolder := isSameSite(link, to) && folderOf(to) != folderOf(link) && languageOf(to) == languageOf(link)
	keepsName := !losesName(link, to)
	if keepsName {
		return changesFolder
	}
	return strings.Contains(address.Unescape(to.RawQuery), link.Path)
}

// hasWordOf reports whether the title or the heading has any word of the name in an address.
func (p *pageFacts) hasWordOf(u *url.URL) bool {
	headlines := wordsOf(p.title + " " + p.heading)
	return slices.ContainsFunc(nameOf(u), func(word string) bool { return slices.Contains(headlines, word) })
}

// doubtRedirect returns the verdict on a link whose redirect may have lost its page, and else the zero Verdict.
func doubtRedirect(link *url.URL, got *reply) verdict.Verdict {
	p := got.page
	isAlias := namesMovingTarget(link) || identifierHosts().MatchString(link.Host)
	if p == nil || len(got.Hops) == 0 || isAlias || isSamePage(link, got.URL, p) {
		return verdict.Verdict{}
	}
	// A link such as /chat is meant to lead elsewhere, and a page that has moved for good may have a new name.
	namesPage := !isOpaque(link) && len(segmentsOf(link)) > 1
	isDiverted := namesPage && got.MovedTo() != got.URL
	// A blog keeps a retitled post's old slug as a redirect. That shows a live post, though not that it is the same one.
	isRetitled := isSameSite(link, got.URL) && got.MovedTo() == got.URL && p.isPost && hasSlug(got.URL)
	losesSlug := hasSlug(link) && !isRetitled
	if !p.isThin() && !isDiverted && !losesSlug {
		return verdict.Verdict{}
	}
	return verdict.For(verdict.UnexpectedReply,
		"it redirects to "+network.WithoutFragment(got.URL)+", which shows no sign of being the same page")
}

// isThin reports whether the page says as little as a notice, and is no application or list.
func (p *pageFacts) isThin() bool { return p.isBrief && !p.isShell && !p.isIndex }

// isSiteLink reports whether a link means a site, and no page of it.
func isSiteLink(u *url.URL) bool { return homePath().MatchString(u.Path) && !hasIDQuery(u) }

// isOpaque reports whether an address has no word that says what its page is about.
func isOpaque(u *url.URL) bool {
	const shortestSubject = 4
	isSubject := func(word string) bool { return isWord(word) && len(word) >= shortestSubject }
	return hasIDQuery(u) || !slices.ContainsFunc(nameOf(u), isSubject)
}

func digitsOf(u *url.URL) string {
	return strings.Join(strings.FieldsFunc(u.Path+u.RawQuery, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// siteNameOf returns the words of a host's first label.
func siteNameOf(u *url.URL) []string {
	label, _, _ := strings.Cut(strings.TrimPrefix(u.Hostname(), "www."), ".")
	return wordsOf(label)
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
