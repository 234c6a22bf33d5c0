package github

import (
	"context"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
)

func (l *link) checkProfile(ctx context.Context) verdict.Verdict {
	if l.hasAccount(ctx, l.Owner) {
		return verdict.Verdict{Status: verdict.OK, ResolvedURL: l.URL}
	}
	// Only the page can tell a missing account from a section of the site.
	return explain404(l.pageVerdict(l.site.page(ctx, l.URL, mayWait)),
		verdict.NotFound, "there is no user or organisation "+l.Owner)
}

func (c *Checker) hasAccount(ctx context.Context, login string) bool {
	_, outcome := api.Ask[struct{}](ctx, c.api, "", api.Field{Selection: `repositoryOwner(login: $a) { login }`, A: login})
	return outcome == api.Found
}
