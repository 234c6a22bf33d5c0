package github

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// wiki checks a wiki's page. No API has wikis, and a missing page is not a 404
// but a redirect: to the wiki's home, or with no wiki to the repository's.
func (l link) wiki(ctx context.Context) verdict.Verdict {
	page := l.ownPage(ctx)
	name := strings.Join(l.Path, "/")
	switch {
	case page.Status != verdict.OK:
		return page.Verdict
	case page.at.View != extract.ViewWiki:
		return verdict.For(verdict.NotFound, l.Repo+" has no wiki")
	case len(page.at.Path) == 0 && name != "" && !strings.EqualFold(name, "Home"):
		return verdict.For(verdict.NotFound, "the wiki has no page "+name)
	}
	v := page.Verdict
	v.Title = page.subject()
	if heading := l.headingName(); heading != "" && page.rendered {
		return and(v, page.heading(heading, "the wiki page"))
	}
	return v
}
