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
	if len(l.Path) > 1 && isHex(path.Base(name)) {
		v = combine(v, l.checkWikiRevision(ctx, page))
	}
	v.Title = page.subject()
	if heading := l.headingName(); heading != "" {
		return combine(v, page.checkHeading(heading, "the wiki page"))
	}
	return v
}

// explainMissingWikiPage allows that the name is a file's, as it is not known that all files
// redirect to their raw form.
func (l *link) explainMissingWikiPage(ctx context.Context, name string) verdict.Verdict {
	if path.Ext(name) != "" {
		file := l.visit(ctx, urlOn(rawHost, "wiki", l.repository(ctx).name, name), mayWait)
		if file.Reason != verdict.NotFound {
			return file.Verdict
		}
	}
	return verdict.For(verdict.NotFound, "the wiki has no page "+name)
}

// checkWikiRevision takes a page for proof of its revision only if a made-up one is refused.
func (l *link) checkWikiRevision(ctx context.Context, shown *visitedPage) verdict.Verdict {
	const madeUp = "5c1f9e275c1f9e275c1f9e275c1f9e275c1f9e27"
	if len(shown.at.Path) < len(l.Path) {
		return verdict.For(verdict.MissingRevision, "the wiki has no revision "+l.Path[len(l.Path)-1])
	}
	probe := l.visit(ctx, shown.url.JoinPath("..", madeUp).String(), mayWait)
	if probe.Status == verdict.OK && len(probe.at.Path) == len(l.Path) {
		return verdict.For(verdict.CatchAll, "the wiki shows the page for a made-up revision too")
	}
	return ok()
}
