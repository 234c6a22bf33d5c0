package github

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

func (l *link) checkRelease(ctx context.Context) verdict.Verdict {
	const assetSelection = `release(tagName: $a) { releaseAssets(name: $b, first: 1) { nodes { name } } }`
	switch tag, asset := releaseNames(l.Address); {
	case len(l.Path) == 0:
		return ok() // Every repository has this page.
	case asset != "":
		release, _ := api.Ask[struct{ ReleaseAssets nameList }](ctx, l.api, l.Repo, api.Field{Selection: assetSelection, A: tag, B: asset})
		if len(release.ReleaseAssets.Nodes) > 0 && l.hasTag(ctx, tag) {
			return ok()
		}
		return explain404(l.checkRepositoryPage(ctx), verdict.NotFound, "there is no asset "+asset+" in a release "+tag)
	case tag == "":
		return l.checkRepositoryPage(ctx)
	case !l.hasTag(ctx, tag):
		return l.confirmRevisionPage(ctx, tag, l.Repo+" has no release or tag "+tag)
	}
	return ok()
}

type nameList struct{ Nodes []namedEntry }

// hasTag asks for the tag, not the release: the web shows a bare tag as a
// release too, and a draft that only the token can see has no tag yet.
func (l *link) hasTag(ctx context.Context, tag string) bool { return l.hasRef(ctx, "refs/tags/"+tag) }

// releaseNames returns those that a link to a release has.
func releaseNames(a ghlink.Address) (tag, asset string) {
	switch last := len(a.Path) - 1; {
	case last > 0 && a.Path[0] == "tag":
		return strings.Join(a.Path[1:], "/"), ""
	case last > 1 && a.Path[0] == "download":
		return strings.Join(a.Path[1:last], "/"), a.Path[last]
	}
	return "", ""
}
