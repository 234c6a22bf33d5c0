package github

import (
	"context"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// checkWiki checks a wiki's page or file. No API has wikis, and a missing page is not
// a 404 but a redirect: to the wiki's home, or with no wiki to the repository's.
func (l *link) checkWiki(ctx context.Context) verdict.Verdict {
	page := l.ownPage(ctx, mayWait)
	name := strings.Join(l.Path, "/")
	switch {
	case page.Status != verdict.OK || page.url.Host == rawHost: // A file is served from there.
		return page.Verdict
	case page.at.View != ghlink.ViewWiki:
		return verdict.For(verdict.NotFound, l.Repo+" has no wiki")
	case len(page.at.Path) == 0 && name != "" && !strings.EqualFold(name, "Home"):
		return l.explainMissingWikiPage(ctx, name)
	}
	v := page.Verdict
	v.Title = page.subject()
	if heading := l.headingName(); heading != "" && page.rendered {
		return combine(v, page.checkHeading(heading, "the wiki page"))
	}
	return v
}

// explainMissingWikiPage allows that the name is a file's, as it is not known that all files
// redirect to their raw form.
func (l *link) explainMissingWikiPage(ctx context.Context, name string) verdict.Verdict {
	if path.Ext(name) != "" {
		if file := l.visit(ctx, urlOn(rawHost, "wiki", l.repository(ctx).name, name),
			mayWait); file.Reason != verdict.NotFound {
			return file.Verdict
		}
	}
	return verdict.For(verdict.NotFound, "the wiki has no page "+name)
}
