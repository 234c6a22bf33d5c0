package web

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// returnQuery matches the query by which a gate, such as one that asks for consent, knows where to go on to.
var returnQuery = lazyregexp.New(`(?i)(?:^|&)\w*(?:return|next|continue|redirect|goto|dest)\w*=`)

// judgeLanding finds a link that is redirected to where any lost visitor is sent.
func (q inquiry) judgeLanding() verdict.Verdict {
	link, to := q.link, q.URL
	if len(q.Hops) == 0 || isHome(link) {
		return verdict.Verdict{}
	}
	if v := q.judgeGuess(); v.Status != "" {
		return v
	}
	losesOnlyQuery := to.RawQuery != link.RawQuery && (isHome(to) || to.Path == link.Path)
	switch {
	case losesOnlyQuery && slices.ContainsFunc(selectorsOf(link), q.dropsUnknownValue):
		return q.landsLikeProbe()
	case !losesName(link, to) || isSiteLink(link):
		return verdict.Verdict{}
	case q.isErrorPage():
		return verdict.For(verdict.Soft404, "it lands on the error page "+network.WithoutFragment(to))
	}
	isAlike := q.landsAlike(q.probeHost(link)) || q.landsAlikeInFolder()
	switch {
	case !isAlike && q.isLostOnHomePage():
		return verdict.For(verdict.Soft404, "it lands on the home page "+network.WithoutFragment(to))
	case !isAlike:
		return verdict.Verdict{}
	case !passesName(link, to):
		return q.landsLikeProbe()
	case returnQuery().MatchString(to.RawQuery):
		return verdict.For(verdict.CatchAll, "the site sends every visitor to "+to.Host+to.Path+" first")
	}
	return q.explainFallback()
}

func (r *reply) landsLikeProbe() verdict.Verdict {
	return verdict.For(verdict.Soft404, "it lands on "+network.WithoutFragment(r.URL)+likewise)
}

func (r *reply) landsAlike(probe *reply) bool {
	if !probe.hasLanded() || probe.URL.Host != r.URL.Host || probe.URL.Path != r.URL.Path {
		return false
	}
	p := r.page
	switch {
	case p == nil || probe.page == nil:
		return p == probe.page && probe.URL.RawQuery == r.URL.RawQuery && probe.URL.Fragment == r.URL.Fragment
	case probe.page.isAbout(r.link):
		return false
	case passesName(r.link, r.URL):
		return p.saysTheSame(probe.page)
	case probe.URL.RawQuery == r.URL.RawQuery:
		return p.titleBlock.equals(probe.page.titleBlock)
	}
	// The query may pick the page, or only hold a session's id. The content tells which.
	keysOf := func(u *url.URL) []string { return slices.Sorted(maps.Keys(u.Query())) }
	isSameIndex := p.isIndex && slices.Equal(keysOf(r.URL), keysOf(probe.URL)) && p.resembles(probe.page)
	return isSameIndex || p.saysTheSame(probe.page)
}

func (q inquiry) landsAlikeInFolder() bool {
	folder := folderOf(q.link)
	// Deeper than a top folder, the folder's name may be what picks the page.
	inSection := !strings.Contains(strings.Trim(folder, "/"), "/")
	mayBeSectionFallback := inSection && !namesOnePage(q.URL)
	isWorthProbe := leadsToIndex(q.link, q.URL) || mayBeSectionFallback
	return isWorthProbe && q.landsAlike(q.probeFolder(q.link, folder))
}

// settingKey matches what a site takes note of in a cookie, and then drops.
var settingKey = lazyregexp.New(`(?i)^(?:ref\w*|aff\w*|via|source|lang\w*|locale|hl|theme)$`)

// dropsUnknownValue reports whether a redirect has dropped the link's selector as it does for a made-up value,
// on a site that does not simply drop every query.
func (q inquiry) dropsUnknownValue(s selector) bool {
	if q.URL.Query().Has(s.key) || settingKey().MatchString(s.key) || !q.landsAlike(q.probeQuery(q.link, s, s.madeUp())) {
		return false
	}
	other := q.probeQuery(q.link, s, madeUpName+"=1")
	return other.err == nil && other.URL.Query().Has(madeUpName)
}

// isErrorPage goes by the address that a link has landed on, or else by what the page says.
func (r *reply) isErrorPage() bool {
	p := r.page
	if p == nil {
		return false
	}
	looksLikeNotice := p.notice != "" || p.isBrief
	isByAddress := errorPath().MatchString(r.URL.Path) && looksLikeNotice
	isByText := p.isUnaskedNotice(r.link) && p.isUnaskedNotice(r.URL)
	return isByAddress || isByText
}

// isLostOnHomePage reports whether redirects have led from an article to a home page, which is no substitute.
func (r *reply) isLostOnHomePage() bool {
	if r.page == nil || !isHome(r.URL) {
		return false
	}
	if isSameSite(r.link, r.URL) {
		return namesOnePage(r.link)
	}
	// A short link, or a project's page that has become a site of its own, may mean another host's home.
	namesHost := func(word string) bool { return isWord(word) && strings.Contains(r.URL.Host, word) }
	return hasSlug(r.link) && !slices.ContainsFunc(nameOf(r.link), namesHost)
}

// judgeGuess finds a server that redirects an address that it lacks to one that is spelt much like it.
func (q inquiry) judgeGuess() verdict.Verdict {
	link := q.link
	old, landed := stemOf(link), stemOf(q.URL)
	if !isSameSite(link, q.URL) || !isNearMiss(old, landed) || sharesID(link, q.URL) {
		return verdict.Verdict{}
	}
	miss := anotherNearMiss(old, landed)
	at := strings.LastIndex(strings.ToLower(link.Path), old)
	if miss == "" || at < 0 || len(strings.ToLower(link.Path)) != len(link.Path) {
		return verdict.Verdict{}
	}
	switch probe := q.probePath(link, link.Path[:at]+miss+link.Path[at+len(old):]); {
	case probe.hasFailed():
		v := probe.byStatus()
		return verdict.For(v.Reason, "it redirects to a similar address, which may be a guess: "+v.Detail)
	case probe.Status == http.StatusMultipleChoices || isNearMiss(miss, stemOf(probe.URL)):
		return verdict.For(verdict.GuessedRedirect, fmt.Sprintf(
			"it redirects to %s, but the site guesses a page for the misspelt %q too", network.WithoutFragment(q.URL), miss))
	}
	return verdict.Verdict{}
}

var pageExtension = lazyregexp.New(`\.(?:[sx]?html?|php|aspx?|jsp)$`)

// stemOf returns the last part of a path in lower case, without the extension of a page.
func stemOf(u *url.URL) string {
	segments := segmentsOf(u)
	if len(segments) == 0 {
		return ""
	}
	return pageExtension().ReplaceAllString(strings.ToLower(segments[len(segments)-1]), "")
}

// isNearMiss reports whether a name is the start of another, or one slip away from it.
func isNearMiss(asked, found string) bool {
	if asked == "" || found == "" || asked == found {
		return false
	}
	// What is left of a and b is where the names differ.
	a, b := []rune(asked), []rune(found)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	isOneEdit := len(a) <= 1 && len(b) <= 1
	return strings.HasPrefix(found, asked) || isOneEdit || isSwap
}

// anotherNearMiss returns a name that misses found as asked does, and that nobody would write a redirect for.
func anotherNearMiss(asked, found string) string {
	shorten := func(name string) string {
		_, size := utf8.DecodeLastRuneInString(name)
		return strings.TrimRightFunc(name[:len(name)-size], isSeparator)
	}
	if strings.HasPrefix(found, asked) {
		if miss := shorten(found); len(miss) > len(asked) {
			return miss
		}
		return shorten(asked)
	}
	miss, other := []rune(found), []rune(asked)
	at := 0
	for at < min(len(miss), len(other))-1 && miss[at] == other[at] {
		at++
	}
	for _, letter := range "qzx" {
		if letter != miss[at] && letter != other[at] {
			miss[at] = letter
			break
		}
	}
	return string(miss)
}
