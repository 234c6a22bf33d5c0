package web

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/linkvet/linkvet/check/internal/fetch"
)

// madeUpPath is fixed, so that a site's owner can see who asked, and why.
const madeUpPath = "/linkvet-no-such-page-5c1f9e27"

var notFoundWords = regexp.MustCompile(`(?i)\b404\b|not (?:be )?found|(?:n.t|cannot|not|unable to) (?:seem to )?(?:find|be found|exist)|` +
	`no longer (?:exists|available)|no such (?:page|post|article)|nothing (?:was )?(?:found|here)|page (?:is )?(?:missing|unavailable)|` +
	`nicht gefunden|introuvable|non trouv|no encontrad|não encontrad|non trovat|niet gevonden|не найден|見つかりません|不存在|找不到|未找到|찾을 수 없`)

// notFoundNotice returns the first prominent text that reads like "not found".
func notFoundNotice(doc *goquery.Document, p *page, text string) string {
	prominent := []string{p.title}
	headings := doc.Find("h1")
	for _, heading := range headings.Slice(0, min(headings.Length(), 2)).AddSelection(doc.Find("h2").First()).EachIter() {
		prominent = append(prominent, TextOf(heading))
	}
	if p.brief {
		prominent = append(prominent, text)
	}
	for _, candidate := range prominent {
		if len(candidate) < briefTextBytes && notFoundWords.MatchString(candidate) {
			return candidate
		}
	}
	return ""
}

var (
	homePath  = regexp.MustCompile(`(?i)^(?:/[a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?)?(?:/home|/(?:index|default)\.\w+)?/?$`)
	errorPath = regexp.MustCompile(`(?i)/(?:404|(?:page-?)?not-?found)(?:\.\w+)?/?$`)
)

func isHome(u *url.URL) bool { return homePath.MatchString(u.Path) && u.RawQuery == "" }

func depthOf(u *url.URL) int {
	return len(strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' }))
}

// softNotFound returns the evidence that a page with status 200 is gone, if there is any.
// Looking gone is not enough: the site must treat a made-up address the same way.
func (c *Checker) softNotFound(ctx context.Context, asked *url.URL, got *result) string {
	const likewise = ", as a made-up address on that site does"
	if isHome(asked) || errorPath.MatchString(asked.Path) {
		return ""
	}
	if len(got.Hops) > 0 && isCatchAll(got.URL, asked) {
		// A query may be what picks the page, as in /?p=12, so it has to match too.
		probe := c.madeUp(ctx, asked)
		if probe.err == nil && probe.OK() && landing(probe.URL, madeUpPath) == landing(got.URL, asked.Path) {
			return "it lands on " + fetch.WithoutFragment(got.URL) + likewise
		}
	}
	switch p := got.page; {
	case p == nil:
	case p.notice != "" && errorPath.MatchString(got.URL.Path):
		return "it lands on the error page " + fetch.WithoutFragment(got.URL)
	case p.notice != "":
		if probe := c.madeUp(ctx, got.URL); probe.err == nil && p.saysTheSame(probe.page, got.URL.Path) {
			return `the page says "` + p.notice + `"` + likewise
		}
	case p.claimsHome && !p.scripted && !homePath.MatchString(got.URL.Path):
		if probe := c.madeUp(ctx, got.URL); probe.err == nil && probe.OK() && probe.page != nil && probe.page.title == p.title {
			return "it shows the home page" + likewise
		}
	}
	return ""
}

// isCatchAll reports whether a redirect has ended where a site might send any
// lost visitor: its home page, an error page, or a section such as /blog/.
func isCatchAll(landed, asked *url.URL) bool {
	if homePath.MatchString(asked.Path) {
		return false
	}
	name := strings.TrimSuffix(path.Base(asked.Path), path.Ext(asked.Path))
	return homePath.MatchString(landed.Path) || errorPath.MatchString(landed.Path) || depthOf(landed) == 1 && !strings.Contains(landed.Path, name)
}

// saysTheSame compares a page's notice with that for the made-up address. A bare
// "404" may be the name of the site, so then the titles have to agree as well.
func (p *page) saysTheSame(probe *page, askedPath string) bool {
	if probe == nil || essence(probe.notice, madeUpPath) != essence(p.notice, askedPath) {
		return false
	}
	return notFoundWords.MatchString(strings.ReplaceAll(p.notice, "404", "")) || essence(probe.title, madeUpPath) == essence(p.title, askedPath)
}

// madeUp returns what the site of u answers for a page that cannot exist.
func (c *Checker) madeUp(ctx context.Context, u *url.URL) *result {
	return c.load(ctx, &url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host, Path: madeUpPath})
}

func landing(u *url.URL, askedPath string) string {
	query, _ := url.QueryUnescape(u.RawQuery)
	return u.Host + u.Path + "?" + essence(query, askedPath)
}

var longWord = regexp.MustCompile(`[\w-]{6,}`)

// essence removes what differs from one request to the next, such as a session's id.
func essence(text, askedPath string) string {
	return longWord.ReplaceAllStringFunc(withoutEcho(text, askedPath), func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return ""
		}
		return word
	})
}

// withoutEcho removes the path that was asked for, which error pages like to quote.
func withoutEcho(text, askedPath string) string {
	for _, echo := range []string{askedPath, strings.Trim(askedPath, "/"), path.Base(askedPath)} {
		// A very short name would also match inside other words.
		if len(echo) > len("/404") && strings.Contains(text, echo) {
			return strings.ReplaceAll(text, echo, "")
		}
	}
	return text
}
