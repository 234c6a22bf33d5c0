package github

import (
	"context"
	"path"
	"slices"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// lists are pages that every repository has, or redirects from.
var lists = []ghlink.View{ghlink.ViewIssues, "pulls", "branches", "tags"}

// checkRepositoryPage checks a page in a repository that has no shape of its own.
func (l *link) checkRepositoryPage(ctx context.Context) verdict.Verdict {
	if len(l.Path) == 0 && slices.Contains(lists, l.View) {
		return ok()
	}
	return l.pageVerdict(l.ownPage(ctx, mayWait))
}

// checkSitePage checks a page outside any repository, such as an organisation's discussion.
func (l *link) checkSitePage(ctx context.Context) verdict.Verdict {
	page := l.site.page(ctx, l.URL, mayWait)
	v := l.pageVerdict(page)
	if _, isComment := parseComment(l.Fragment, discussionComments); isComment &&
		page.Status == verdict.OK && !page.hasID(l.Fragment) {
		v.Note(verdict.UnexpectedReply, "the comment is not on the discussion's first page")
	}
	return v
}

// GitHub answers 404 to a visitor for these pages even where they exist.
var (
	hiddenInRepository = lazyregexp.New(
		`^(?:settings|stargazers|watchers|invitations|graphs/traffic|network/(?:alerts|updates)|` +
			`releases/(?:new|edit)|security/(?:dependabot|code-scanning|secret-scanning|advisories))(?:/|$)`)
	hiddenOnSite = lazyregexp.New(`^(?:issues|pulls|discussions|notifications|dashboard|stars|watching|` +
		`codespaces|new|settings|user-attachments|enterprises/[^/]+|organizations/[^/]+/settings|` +
		`(?:orgs|users)/[^/]+/(?:projects|teams|people|security|invitation|sso))(?:/|$)`)
)

func (l *link) isHiddenFromVisitors() bool {
	if l.Repo == "" {
		return l.Kind == ghlink.Page && hiddenOnSite().MatchString(path.Join(l.Path...))
	}
	return hiddenInRepository().MatchString(path.Join(string(l.View), path.Join(l.Path...)))
}

// pageVerdict is the verdict on a link of which only the page can be asked.
func (l *link) pageVerdict(p *page) verdict.Verdict {
	v := p.Verdict
	if v.Reason == verdict.NotFound && l.isHiddenFromVisitors() {
		v.Status, v.Reason, v.Detail = verdict.Unverified, verdict.LoginRequired,
			"GitHub answers 404 for such a page unless the reader is signed in and has access"
	}
	asked, err := fetch.Parse(l.URL)
	if v.Status != verdict.OK || err != nil {
		return v
	}
	v.Title, v.ResolvedURL = p.title, l.URL
	// A download ends at a signed address that soon expires.
	if p.at.URL != "" || p.movedTo != nil {
		v.ResolvedURL = web.WithFragment(p.url, asked)
	}
	web.NoteMove(&v, asked, p.movedTo)
	return v
}
