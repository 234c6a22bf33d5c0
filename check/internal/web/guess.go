package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Some servers redirect an address that they lack to one that is spelt much like it.

// checkGuess returns the verdict on a link whose redirect is such a guess, and else the zero Verdict.
func (c *Checker) checkGuess(ctx context.Context, link *url.URL, got *reply) verdict.Verdict {
	old, landed := stemOf(link), stemOf(got.URL)
	if len(got.Hops) == 0 || !isSameSite(link, got.URL) || !isNearMiss(old, landed) || sharesID(link, got.URL) {
		return verdict.Verdict{}
	}
	miss := anotherNearMiss(old, landed)
	at := strings.LastIndex(strings.ToLower(link.Path), old)
	if miss == "" || at < 0 || len(strings.ToLower(link.Path)) != len(link.Path) {
		return verdict.Verdict{}
	}
	probe := c.sample(ctx, got, link, link.Path[:at]+miss+link.Path[at+len(old):])
	if v, failed := probe.failure(); failed {
		return verdict.For(v.Reason, "it redirects to a similar address, which may be a guess: "+v.Detail)
	}
	if probe.err != nil {
		return verdict.Verdict{}
	}
	if probe.Status == http.StatusMultipleChoices || isNearMiss(miss, stemOf(probe.URL)) {
		return verdict.For(verdict.GuessedRedirect, fmt.Sprintf(
			"it redirects to %s, but the site guesses a page for the misspelt %q too", network.WithoutFragment(got.URL), miss))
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
	a, b := differingParts(asked, found)
	isSwap := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	isOneEdit := len(a) <= 1 && len(b) <= 1
	return strings.HasPrefix(found, asked) || isOneEdit || isSwap
}

// differingParts returns two names without the start and the end that they share.
func differingParts(first, second string) (a, b []rune) {
	a, b = []rune(first), []rune(second)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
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
