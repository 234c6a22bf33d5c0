// Package github checks links to GitHub by asking about the thing itself, not
// about its page: GitHub answers 200 for line 900 of a 40-line file.
//
// Every shape of link is checked in the same two steps. With a token, a batched
// GraphQL question comes first, and a hit settles the matter. A null proves
// nothing, so a miss is then confirmed over REST or from what a visitor sees:
// pages and raw files. Without a token only that second step is taken.
package github

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

const (
	siteHost = "github.com"
	gistHost = "gist.github.com"
	rawHost  = "raw.githubusercontent.com"
	apiHost  = "api.github.com"
)

// Limits go gently on GitHub's hosts, whose thresholds for visitors are not published.
var Limits = map[string]fetch.Limits{
	siteHost: {Concurrency: 4, Interval: 50 * time.Millisecond},
	gistHost: {Concurrency: 4, Interval: 50 * time.Millisecond},
	rawHost:  {Concurrency: 4, Interval: 25 * time.Millisecond},
	apiHost:  {Concurrency: 4},
}

// Options configure a Checker.
type Options struct {
	Token string
	// Drift compares the lines that permalinks cite with the default branch.
	Drift bool
	Warn  func(string)
}

// A Checker is safe for concurrent use, and wants it: concurrent checks share batches.
type Checker struct {
	site  *site
	api   *api
	graph *graph
	drift bool

	repositories memo.Map[string, repository]
	homePages    memo.Map[string, *page]
	sources      memo.Map[sourceKey, *source]
	headings     memo.Map[sourceKey, *extract.Anchors]
}

// New returns a Checker that makes its requests through client.
func New(client *fetch.Client, opts Options) *Checker {
	api := newAPI(client, opts.Token, opts.Warn)
	return &Checker{site: &site{client: client}, api: api, graph: newGraph(api), drift: opts.Drift}
}

// Throttled reports whether GitHub's pages kept answering 429, so that links went unchecked.
func (c *Checker) Throttled() bool { return c.site.throttled.Load() }

// Check returns the verdict on an address.
func (c *Checker) Check(ctx context.Context, address extract.GitHubAddress) verdict.Verdict {
	l := link{c, address}
	switch {
	case l.Kind == extract.KindGist:
		return l.gist(ctx)
	case l.Kind == extract.KindProfile:
		return l.profile(ctx)
	case l.Repo == "":
		return l.sitePage(ctx)
	}
	v := l.inRepository(ctx)
	// An issue's transfer may have put it in another repository.
	repo := c.repository(ctx, cmp.Or(v.Repo, l.Repo))
	if repo.problem == nil {
		return l.annotate(v, repo)
	}
	if l.Kind == extract.KindGitHubPage && repo.problem.Reason == verdict.MissingRepository {
		// What looks like OWNER/NAME may be a section of GitHub's own site.
		if page := c.site.page(ctx, l.URL); page.Status == verdict.OK {
			return l.pageVerdict(page)
		}
	}
	return *repo.problem
}

// A link is one address being checked.
type link struct {
	*Checker
	extract.GitHubAddress
}

// sitePage checks a page outside any repository, such as an organisation's discussion.
func (l link) sitePage(ctx context.Context) verdict.Verdict {
	page := l.site.page(ctx, l.URL)
	v := l.pageVerdict(page)
	if _, isComment := parseComment(l.Fragment, discussionComments); isComment && page.Status == verdict.OK && !page.hasID(l.Fragment) {
		v.Note(verdict.UnexpectedReply, "the comment is not on the discussion's first page")
	}
	return v
}

// inRepository returns the verdict on what the link means within its repository.
func (l link) inRepository(ctx context.Context) verdict.Verdict {
	switch {
	case l.Kind == extract.KindRepo:
		return l.home(ctx)
	case l.Kind == extract.KindFile || l.Kind == extract.KindPermalink:
		return l.file(ctx)
	case l.Kind == extract.KindIssue:
		return l.thread(ctx)
	case l.Kind == extract.KindCommit:
		return l.commit(ctx)
	case l.Kind == extract.KindRelease:
		return l.release(ctx)
	case l.View == extract.ViewCompare:
		return l.compare(ctx)
	case l.View == extract.ViewWiki:
		return l.wiki(ctx)
	}
	return l.pageVerdict(l.ownPage(ctx))
}

// annotate adds what is true of every link into the repository.
func (l link) annotate(v verdict.Verdict, repo repository) verdict.Verdict {
	renamed := v.Repo == "" && !strings.EqualFold(repo.name, l.Repo)
	v.Repo, v.ArchivedAt = repo.name, repo.archive.day
	if repo.private {
		// A stranger's pull request must not be able to read titles out of the log.
		v.Title, v.State, v.Drift, v.ResolvedURL, v.Detail = "", "", "", "", v.Reason.Meaning()
		v.Note(verdict.PrivateRepository, repo.name+" is private, so readers get a 404")
	}
	if repo.archive.archived {
		v.Note(verdict.ArchivedRepository, repo.name+" "+repo.archive.String())
	}
	if renamed {
		v.Note(verdict.Renamed, l.Repo+" is now "+repo.name)
		v.Suggestion = cmp.Or(v.Suggestion, l.WithRepo(repo.name))
	}
	if v.Status == verdict.Broken {
		v.Suggestion = "" // It would be just as dead.
	} else {
		v.ResolvedURL = cmp.Or(v.ResolvedURL, l.WithRepo(repo.name))
	}
	return v
}

func ok() verdict.Verdict { return verdict.Verdict{Status: verdict.OK} }

// and adds the outcome of a further check to v.
func and(v, further verdict.Verdict) verdict.Verdict {
	if further.Status != verdict.OK {
		v.Note(further.Reason, further.Detail)
	}
	return v
}

// missing says what a page's 404 means. Any other verdict is returned as it is.
func missing(v verdict.Verdict, reason verdict.Reason, detail string) verdict.Verdict {
	if v.Reason == verdict.NotFound {
		v.Reason, v.Detail = reason, detail
	}
	return v
}
