package github

import (
	"context"
	"regexp"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/check/verdict"
)

// gist checks a gist as a visitor, since the token of a workflow is refused even public ones.
func (l link) gist(ctx context.Context) verdict.Verdict {
	page := l.site.page(ctx, l.URL)
	v := l.pageVerdict(page)
	if page.Reason == verdict.NotFound && len(l.Path) == 2 {
		// Repositories follow a renamed user; gists do not, but are still found by id.
		if byID := l.site.page(ctx, siteURL(gistHost, l.Path[1])); byID.Status == verdict.OK && len(byID.at.Path) == 2 && isHex(l.Path[1]) {
			v.Suggestion = byID.url.String() + l.rawFragment()
			v.AddDetail("the gist belongs to " + byID.at.Path[0])
		}
	}
	if page.Status != verdict.OK || len(page.at.Path) < 2 || page.hasID(l.Fragment) {
		return v
	}
	if c, isComment := parseComment(l.Fragment, gistComments); isComment {
		reply := l.api.get(ctx, "", restRequest{path: []string{"gists", page.at.Path[1], "comments", c.id}})
		if reply.Status == verdict.Broken {
			return and(v, c.missingFrom("the gist"))
		}
		return and(v, reply.Verdict)
	}
	if strings.HasPrefix(l.Fragment, "file-") && lacksFile(page, l.Fragment) {
		v.Note(verdict.MissingAnchor, "the gist has no file for #"+l.Fragment)
	}
	return v
}

var gistLines = regexp.MustCompile(`-LC?\d+(?:-LC?\d+)?$`)

// lacksFile reports whether the page lists files, and none is the anchor's.
// Only letters and digits are compared: how the rest is spelt is not documented.
func lacksFile(p *page, anchor string) bool {
	want, listsFiles := lettersAndDigits(gistLines.ReplaceAllString(anchor, "")), false
	for id := range p.ids {
		if strings.HasPrefix(id, "file-") {
			if lettersAndDigits(id) == want {
				return false
			}
			listsFiles = true
		}
	}
	return listsFiles
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
