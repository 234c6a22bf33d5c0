// Package github checks links to GitHub by asking about the thing itself, not
// about its page: GitHub answers 200 for line 900 of a 40-line file.
//
// Each shape of link has a file here, and all take the same steps. With a token,
// a batched GraphQL question comes first, and a hit settles the matter. A null
// proves nothing, so a miss is confirmed over REST. Where doubt remains, the page
// may overrule the API, but only if it can be had without a wait. Without a
// token, pages and raw files are all there is.
//
// Links to code are also followed through history. citation.go finds the version that
// the author saw, and follow.go what has become of its lines: rename.go follows their
// file, and move.go follows them into another. repair.go replaces dead links to a branch.
// Each search is a trace (trace.go), which stops at the first answer that it lacks.
package github

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

const (
	siteHost = "github.com"
	gistHost = "gist.github.com"
	rawHost  = "raw.githubusercontent.com"
)

// Limits go gently on GitHub's hosts, whose thresholds for visitors are not published.
var Limits = map[string]network.Limits{
	siteHost: {Concurrency: 4, Interval: 50 * time.Millisecond, ScopeOf: scopeOf},
	gistHost: {Concurrency: 4, Interval: 50 * time.Millisecond},
	rawHost:  {Concurrency: 4, Interval: 25 * time.Millisecond},
	api.Host: {Concurrency: api.Concurrency},
}

// Options configure a Checker. Its functions and Facts must be set.
type Options struct {
	Token string
	Settings
	Facts FactStore
	// Remaining counts the links to GitHub that have no verdict yet.
	Remaining func() int
	Warn      func(message string)
}

// A Checker is safe for concurrent use, and wants it: concurrent checks share
// batches. For the same reason, all its calls must share one context.
type Checker struct {
	opts   Options
	api    *api.Client
	client *network.Client

	// confirmed has the repositories that GraphQL did not find in good order.
	confirmed *memo.Recent[string, repository]
	downloads *memo.Recent[fileKey, *download]
	pages     *memo.Recent[pageKey, *visitedPage]
	listings  *memo.Recent[string, *listing]
	// visitorRequests counts what has been spent on history without a token.
	visitorRequests atomic.Int32

	comparisons, searches *semaphore.Weighted
	// searchesByKind is set once GitHub has refused a search that names no kind of thread.
	searchesByKind atomic.Bool
}

// entryBytes is roughly what a memo's entry takes besides its text.
const entryBytes = 400

// New returns a Checker that makes its requests through client.
func New(client *network.Client, opts Options) *Checker {
	return &Checker{
		opts: opts, client: client,
		api:         api.New(client, api.Options{Token: opts.Token, Remaining: opts.Remaining, Warn: opts.Warn}),
		confirmed:   memo.NewRecent(8<<20, repositorySize),
		downloads:   memo.NewRecent(32<<20, downloadSize),
		pages:       memo.NewRecent(16<<20, pageSize),
		listings:    memo.NewRecent(32<<20, listingSize),
		comparisons: semaphore.NewWeighted(maxComparisons),
		searches:    semaphore.NewWeighted(maxSearches),
	}
}

// StoppedBecause returns why the Checker has stopped asking GitHub, and until when, or "" if it never has.
// During a stop every link is rate-limited.
func (c *Checker) StoppedBecause() string { return c.api.StoppedBecause() }

// Check returns the verdict on an address that was written at a date, which is
// zero if unknown. It also reports whether only the token can see the repository.
func (c *Checker) Check(
	ctx context.Context, address ghlink.Address, date time.Time, turn Turn,
) (v verdict.Verdict, isPrivate bool) {
	l := &link{Checker: c, Address: address, written: date, turn: turn}
	v = l.check(ctx)
	return v, l.isPrivate
}

// A link is one address being checked.
type link struct {
	*Checker
	ghlink.Address
	// written is when its author wrote it, or zero if that is unknown.
	written time.Time
	turn    Turn
	// repo is nil until the repository has been looked up.
	repo *repository
	// isPrivate is set once the verdict is about a private repository.
	isPrivate bool
}

func (l *link) check(ctx context.Context) verdict.Verdict {
	switch {
	case l.api.HasStopped():
		v := l.api.StoppedVerdict()
		v.Repo = l.Repo
		return v
	case address.Hostname(l.URL) == api.Host:
		return l.checkAPIAddress(ctx)
	case l.Kind == ghlink.Gist:
		return l.checkGist(ctx)
	case l.Kind == ghlink.Profile:
		return l.checkProfile(ctx)
	case l.Repo == "":
		return l.checkSitePage(ctx)
	}
	v := l.withRepositoryFacts(ctx, l.allowForRelease(ctx, l.checkInRepository(ctx)))
	if l.Kind == ghlink.Page && v.Reason == verdict.MissingRepository {
		// What looks like OWNER/NAME may be a section of GitHub's own site.
		if page := l.page(ctx, l.URL, l.waitPolicy(ctx)); page.Status == verdict.OK {
			return l.pageVerdict(page)
		}
	}
	return v
}

// checkInRepository returns the verdict on what the link means within its repository.
func (l *link) checkInRepository(ctx context.Context) verdict.Verdict {
	switch {
	case l.Kind == ghlink.Repo:
		return l.checkHome(ctx)
	case l.Kind == ghlink.File || l.Kind == ghlink.Permalink:
		return l.checkFile(ctx)
	case l.Kind == ghlink.Issue:
		return l.checkThread(ctx)
	case l.Kind == ghlink.Commit:
		return l.checkCommit(ctx)
	case l.Kind == ghlink.Release:
		return l.checkRelease(ctx)
	case l.View == ghlink.ViewCompare:
		return l.checkComparison(ctx)
	case l.View == ghlink.ViewCommits && len(l.Path) > 0:
		return l.checkHistory(ctx)
	case l.View == ghlink.ViewWiki:
		return l.checkWiki(ctx)
	}
	return l.checkRepositoryPage(ctx)
}

// withRepositoryFacts adds to v what is true of every link into the repository.
func (l *link) withRepositoryFacts(ctx context.Context, v verdict.Verdict) verdict.Verdict {
	repo := l.repository(ctx)
	transferred := v.Repo != ""
	if transferred {
		repo = l.findRepository(ctx, v.Repo)
	}
	if repo.problem != nil {
		problem := *repo.problem
		problem.Repo = cmp.Or(v.Repo, l.Repo)
		return problem
	}
	v.Repo = repo.name
	v.ArchivedAt = repo.archive.Day
	v.PushedAt = repo.pushedAt
	l.isPrivate = repo.private
	if repo.private {
		// A stranger's pull request must not be able to read titles out of the log.
		v.Title = ""
		v.State = ""
		v.ResolvedURL = ""
		v.PushedAt = ""
		v.Detail = v.Reason.Meaning()
		v.Note(verdict.PrivateRepository, repo.name+" is private, so readers get a 404")
	}
	if repo.archive.Archived {
		v.Note(verdict.ArchivedRepository, repo.name+" "+repo.archive.String())
	}
	if !transferred && !strings.EqualFold(repo.name, l.Repo) {
		v.Note(verdict.Renamed, l.Repo+" is now "+repo.name)
		if v.Status != verdict.Broken && v.Reason != verdict.Soft404 { // Or the new address would be just as dead.
			v.Suggestion = cmp.Or(v.Suggestion, l.WithRepo(repo.name))
		}
	}
	if v.Status != verdict.Broken {
		v.ResolvedURL = cmp.Or(v.ResolvedURL, l.WithRepo(repo.name))
	}
	return v
}

func ok() verdict.Verdict { return verdict.Verdict{Status: verdict.OK} }

// combine adds the outcome of a further check to v.
func combine(v, further verdict.Verdict) verdict.Verdict {
	if further.Status != verdict.OK {
		v.Note(further.Reason, further.Detail)
	}
	if v.Status == verdict.Broken {
		v.Suggestion = "" // It would be just as dead.
	}
	return v
}

// explain404 says what a 404 means. Any other verdict is returned as it is.
func explain404(v verdict.Verdict, reason verdict.Reason, detail string) verdict.Verdict {
	if v.Reason == verdict.NotFound {
		v.Reason = reason
		v.Detail = detail
	}
	return v
}

// isDecided reports whether a reply said that its subject exists, or that it does not.
func isDecided(v verdict.Verdict) bool { return v.Status == verdict.OK || v.Status == verdict.Broken }
