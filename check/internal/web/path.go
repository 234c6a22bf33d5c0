package web

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// This file holds what can be guessed from the shape of an address.

var (
	homePath = lazyregexp.New(
		`(?i)^(?:/[a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?)?(?:/home|/page/1|/(?:index|default)\.\w+)?/?$`)
	errorPath = lazyregexp.New(`(?i)/(?:(?:errors?[-_/]?)?404|(?:page[-_]?)?not[-_]?found)(?:\.\w+)?/?$`)
	indexFile = lazyregexp.New(`(?i)^(?:index|default)\.\w+$`)
	// sectionName matches the usual names of a page that lists others.
	sectionName = lazyregexp.New(
		`(?i)blogs?$|^(?:news|newsroom|posts|articles|archives?|stories|writing|notes|journal|insights|` +
			`docs|documentation|wiki|forums?|community|search|home)$`)
	// listPath matches a page of a list, and the list of a tag, a category or an author.
	listPath = lazyregexp.New(`(?i)/(?:(?:tags?|category|categories|authors?)/[^/]+|page/\d{1,2})/?$`)
	// datedPath matches a path up to a year and a month, and perhaps a day.
	datedPath = lazyregexp.New(`^\D*/(?:19|20)\d\d/[01]?\d(?:/[0-3]?\d)?/$`)
	version   = lazyregexp.New(`^(?:v\d+|v?\d+(?:\.[\dx]+)+)$`)
	finalDate = lazyregexp.New(`(?:^|/)(?:19|20)\d\d(?:/[01]?\d)?(?:/[0-3]?\d)?$`)
	number    = lazyregexp.New(`^\d+$|\d{3}`)
)

func hasHomePath(u *url.URL) bool { return homePath().MatchString(u.Path) }

func isHome(u *url.URL) bool { return hasHomePath(u) && u.RawQuery == "" }

// segmentsOf returns the parts of the path, without a final index.html.
func segmentsOf(u *url.URL) []string {
	segments := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if last := len(segments) - 1; last >= 0 && indexFile().MatchString(segments[last]) {
		return segments[:last]
	}
	return segments
}

func wordsOf(text string) []string { return strings.FieldsFunc(strings.ToLower(text), isSeparator) }

// isWord tells a word of a slug from an id or an initial.
func isWord(word string) bool { return len(word) > 2 && !strings.ContainsAny(word, "0123456789") }

// nameOf returns the words that name the page: those of the path's last
// segment, or of the query's values if the path is a home page's.
func nameOf(u *url.URL) []string {
	if segments := segmentsOf(u); !hasHomePath(u) && len(segments) > 0 {
		last := segments[len(segments)-1]
		if extension := extensionOf(last); extension != last {
			last = strings.TrimSuffix(last, extension)
		}
		return wordsOf(last)
	}
	var words []string
	for _, value := range address.Parameters(u.RawQuery) {
		words = append(words, wordsOf(value)...)
	}
	return words
}

var fileExtension = lazyregexp.New(`^\.[A-Za-z][A-Za-z\d]{0,4}$`)

func extensionOf(name string) string {
	if extension := path.Ext(name); fileExtension().MatchString(extension) {
		return extension
	}
	return ""
}

// hasWords reports whether the words stand together in the text.
func hasWords(text string, words []string) bool {
	return strings.Contains(" "+strings.Join(wordsOf(text), " ")+" ", " "+strings.Join(words, " ")+" ")
}

// losesName reports whether a redirect has led to a host and path that lack the link's name.
func losesName(link, to *url.URL) bool {
	name := nameOf(link)
	isSamePath := hasSamePath(link, to) && link.RawQuery == to.RawQuery
	if len(name) == 0 || isSamePath {
		return false
	}
	subdomain, _, _ := strings.Cut(to.Host, ".")
	hasBecomeHost := to.Host != link.Host && hasWords(subdomain, name)
	return !hasWords(to.Path, name) && !hasBecomeHost
}

// passesName reports whether the link's name has gone into the query or the
// fragment, as when /123 leads to /show_bug.cgi?id=123.
func passesName(link, to *url.URL) bool {
	return hasWords(queryOf(to)+" "+to.Fragment, nameOf(link))
}

// namesOnePage reports whether the path looks like an article's, by a slug or an id.
func namesOnePage(u *url.URL) bool { return hasID(u) || hasSlug(u) }

func hasSlug(u *url.URL) bool {
	const fewestSlugWords = 3
	return !hasHomePath(u) && len(nameOf(u)) >= fewestSlugWords
}

// hasID reports whether the path has a number that is neither a version nor the date of an archive.
func hasID(u *url.URL) bool {
	undated := finalDate().ReplaceAllString(strings.Join(segmentsOf(u), "/"), "")
	return slices.ContainsFunc(strings.Split(undated, "/"), func(segment string) bool {
		return number().MatchString(segment) && !version().MatchString(segment)
	})
}

// leadsToIndex reports whether a redirect seems to lead from one page to a list
// of many, or to a home page, which is no substitute.
func leadsToIndex(link, to *url.URL) bool {
	from, landed := segmentsOf(link), segmentsOf(to)
	switch {
	case !losesName(link, to):
		return false
	case listPath().MatchString(to.Path):
		return !listPath().MatchString(link.Path)
	case hasID(to):
		return false
	case hasHomePath(to) || sectionName().MatchString(strings.Join(nameOf(to), "")):
		return true
	}
	sharesWord := slices.ContainsFunc(nameOf(to), func(word string) bool { return slices.Contains(nameOf(link), word) })
	losesSlug := hasSlug(link) && !hasSlug(to) && !sharesWord
	if len(landed) >= len(from) {
		return losesSlug
	}
	isAncestor := slices.Equal(landed, from[:len(landed)])
	return losesSlug || isAncestor || !namesOnePage(to)
}

// folderOf returns the folder in which a made-up name stands for a missing
// sibling of u. It ends before any id, because many sites ignore what follows
// one: /questions/123/anything is question 123.
func folderOf(u *url.URL) string {
	segments := segmentsOf(u)
	segments = segments[:max(len(segments)-1, 0)]
	isID := func(segment string) bool {
		return strings.ContainsAny(segment, "0123456789") && !version().MatchString(segment)
	}
	if i := slices.IndexFunc(segments, isID); i >= 0 && !datedPath().MatchString("/"+strings.Join(segments, "/")+"/") {
		segments = segments[:i]
	}
	return strings.Join(slices.Concat([]string{""}, segments, []string{""}), "/")
}

func siteOf(u *url.URL) string { return strings.TrimPrefix(u.Hostname(), "www.") }

func isSameSite(a, b *url.URL) bool { return siteOf(a) == siteOf(b) }

func hasSamePath(a, b *url.URL) bool {
	return strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
}

func queryOf(u *url.URL) string {
	query, _ := url.QueryUnescape(u.RawQuery) // A malformed one is as good as none.
	return query
}
