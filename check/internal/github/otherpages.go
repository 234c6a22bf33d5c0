package github

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/network"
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
	page := l.page(ctx, l.URL, mayWait)
	v := l.pageVerdict(page)
	if _, isComment := parseComment(l.Fragment, discussionComments); isComment &&
		page.Status == verdict.OK && !page.hasID(l.Fragment) {
		v.Note(verdict.UnexpectedReply, "the comment is not on the discussion's first page")
	}
	return v
}

// GitHub answers 404 to a visitor for many pages that exist, and keeps adding to them. So a 404 is
// proof only for the views that it is known to show to anyone, and is excused only for those that it may hide.
var (
	publicInRepository = lazyregexp.New(`^(?:` +
		`(?:blob|tree|blame|raw|commits?|compare|archive|tarball|zipball|tags|branches|forks|pulse|activity|` +
		`labels|milestones?|wiki|workflows|runs|pkgs|packages|search)(?:/.*)?|` +
		`(?:issues|pulls?|discussions)(?:/[^/]+|/categories/[^/]+|/\d+/(?:files|changes|commits|checks)/.*)?|` +
		`releases(?:/(?:tag|download|latest)(?:/.*)?|/[^/]*\d[^/]*)?|` +
		`actions(?:/workflows/.*|/runs/\d+(?:/(?:jobs?|attempts)/\d+)?)?|` +
		`graphs/contributors|network/dependents|security(?:/policy)?|` +
		// No view has a dot in its name or is a document: such a path lacks its /blob/BRANCH.
		`[^/]*\..*|.*\.md)$`)
	hiddenInRepository = lazyregexp.New(`^(?:` +
		`actions|agents|assets|attestations|codespaces|community|contribute|custom-properties|delete|deployments|edit|` +
		`environments|files|find|fork|generate|graphs|import|invitations|models|network|new|people|projects|queue|rules|` +
		`security|settings|stargazers|subscription|suites|tasks|transfer|upload|watchers|` +
		`releases/(?:new|edit)|(?:issues|pulls?|discussions)/(?:\D[^/]*|\d+/conflicts))(?:/|$)`)
	publicOnSite = lazyregexp.New(`^(?:` +
		`(?:about|advisories|apps|blog|collections|customer-stories|downloads|features|marketplace|readme|` +
		`resources|security|site|solutions|sponsors|topics|trending)(?:/.*)?|` +
		`orgs/[^/]+(?:/(?:discussions|repositories)(?:/.*)?)?)$`)
)

// statusOf returns what the status of the link's own page proves.
func (l *link) statusOf(p *visitedPage) verdict.Verdict {
	if p.Reason != verdict.NotFound || l.Kind == ghlink.Gist || l.isOnRawHost() {
		return p.Verdict
	}
	route := path.Join(string(l.View), path.Join(l.Path...))
	section, _, _ := strings.Cut(route, "/")
	// Outside GitHub's own sections, it is a malformed name of an account or a repository.
	isProof := !ghlink.IsSitePage(section) || publicOnSite().MatchString(route)
	if l.Repo != "" {
		isProof = publicInRepository().MatchString(route)
	}
	if isProof {
		return p.Verdict
	}
	v := verdict.For(verdict.LoginRequired, "GitHub answers 404, as it also does for pages that need a sign-in")
	if l.Repo != "" && !hiddenInRepository().MatchString(route) {
		v = verdict.For(verdict.Soft404, "GitHub answers 404, and /"+route+" is not a page that it is known to hide from visitors")
	}
	v.HTTPStatus = p.HTTPStatus
	return v
}

// pageVerdict is the verdict on a link of which only the page can be asked.
func (l *link) pageVerdict(p *visitedPage) verdict.Verdict {
	v := l.statusOf(p)
	asked, err := network.Parse(l.URL)
	if v.Status != verdict.OK || err != nil {
		return v
	}
	v.Title = p.title
	v.ResolvedURL = l.URL
	// A download ends at a signed address that soon expires.
	if p.at.URL != "" || p.movedTo != nil {
		v.ResolvedURL = web.WithFragment(p.url, asked)
	}
	web.NoteMove(&v, asked, p.movedTo)
	return v
}

func (l *link) checkProfile(ctx context.Context) verdict.Verdict {
	if l.hasAccount(ctx, l.Owner) {
		return verdict.Verdict{Status: verdict.OK, ResolvedURL: l.URL}
	}
	// Only the page can tell a missing account from a section of the site.
	return explain404(l.pageVerdict(l.page(ctx, l.URL, mayWait)),
		verdict.NotFound, "there is no user or organisation "+l.Owner)
}

func (c *Checker) hasAccount(ctx context.Context, login string) bool {
	_, outcome := api.Ask[struct{}](ctx, c.api, "", api.Field{Selection: `repositoryOwner(login: $a) { login }`, A: login})
	return outcome == api.Found
}
