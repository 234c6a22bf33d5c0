package github

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
)

func (l *link) checkRelease(ctx context.Context) verdict.Verdict {
	switch {
	case len(l.Path) == 0:
		return ok() // Every repository has this page.
	case l.Path[0] == "tag" && len(l.Path) > 1:
		tag := strings.Join(l.Path[1:], "/")
		if l.hasTag(ctx, tag) {
			return ok()
		}
		return l.confirmRevisionPage(ctx, tag, l.Repo+" has no release or tag "+tag)
	case l.Path[0] == "download" && len(l.Path) > 2:
		tag := strings.Join(l.Path[1:len(l.Path)-1], "/")
		asset := l.Path[len(l.Path)-1]
		if l.hasAsset(ctx, tag, asset) {
			return ok()
		}
		return explain404(l.checkRepositoryPage(ctx), verdict.NotFound, "there is no asset "+asset+" in a release "+tag)
	}
	return l.checkRepositoryPage(ctx)
}

// hasTag asks for the tag, not the release: the web shows a bare tag as a
// release too, and a draft that only the token can see has no tag yet.
func (l *link) hasTag(ctx context.Context, tag string) bool {
	return l.askRef(ctx, "refs/tags/"+tag) == api.Found
}

type releaseNode struct {
	ReleaseAssets struct{ Nodes []namedEntry }
}

func (l *link) hasAsset(ctx context.Context, tag, asset string) bool {
	const selection = `release(tagName: $a) { releaseAssets(name: $b, first: 1) { nodes { name } } }`
	node, _ := api.Ask[releaseNode](ctx, l.api, l.Repo, api.Field{Selection: selection, A: tag, B: asset})
	return node != nil && len(node.ReleaseAssets.Nodes) > 0 && l.hasTag(ctx, tag)
}
