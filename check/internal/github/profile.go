package github

import (
	"context"

	"github.com/linkvet/linkvet/check/verdict"
)

func (l link) profile(ctx context.Context) verdict.Verdict {
	if ask[struct{}](ctx, l.graph, "", field{selection: `repositoryOwner(login: $a) { login }`, a: l.Owner}) != nil {
		return verdict.Verdict{Status: verdict.OK, ResolvedURL: l.URL}
	}
	return missing(l.pageVerdict(l.site.page(ctx, l.URL)), verdict.NotFound, "there is no user or organisation "+l.Owner)
}
