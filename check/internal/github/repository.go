package github

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A repository is what is known of one, or why nothing is.
type repository struct {
	name    string // the present OWNER/NAME
	private bool
	// visited means that it was found by its page, and not by the token.
	visited bool
	archive ghlink.Archive
	// pushedAt is the day of the last push, which a page does not tell.
	pushedAt string
	problem  *verdict.Verdict
}

func repositorySize(_ string, repo repository) int {
	if repo.problem != nil && repo.problem.Reason.IsTransient() {
		return memo.Discard
	}
	return entryBytes
}

// repository returns the link's repository. That costs no request after a GraphQL question about it.
func (l *link) repository(ctx context.Context) repository {
	if l.repo == nil {
		l.repo = new(l.findRepository(ctx, l.Repo))
	}
	return *l.repo
}

func (c *Checker) findRepository(ctx context.Context, name string) repository {
	facts, outcome := c.api.Repository(ctx, name)
	if facts == nil || facts.IsDisabled || facts.IsLocked {
		return c.confirmed.Get(strings.ToLower(name), func() repository { return c.confirmRepository(ctx, name, outcome) })
	}
	repo := repository{
		name: facts.NameWithOwner, private: facts.IsPrivate, pushedAt: dayOf(facts.PushedAt),
	}
	if facts.IsArchived {
		repo.archive = ghlink.Archive{Archived: true, Day: dayOf(facts.ArchivedAt)}
	}
	return repo
}

type restRepository struct {
	FullName          string    `json:"full_name"`
	CreatedAt         time.Time `json:"created_at"`
	PushedAt          time.Time `json:"pushed_at"`
	Private, Archived bool
}

// confirmRepository looks for a repository that GraphQL did not find, or found disabled or locked.
func (c *Checker) confirmRepository(ctx context.Context, name string, outcome api.Outcome) repository {
	owner, _, _ := strings.Cut(name, "/")
	reply := c.api.Get(ctx, api.Request{Path: "repos/" + name, Owner: owner, TokenOnly: true})
	if found, _ := api.Decode[restRepository](reply); found.FullName != "" {
		return repository{
			name: found.FullName, private: found.Private, pushedAt: dayOf(found.PushedAt),
			archive: ghlink.Archive{Archived: found.Archived},
		}
	}
	fromAPI := reply.Verdict
	if !isDecided(fromAPI) && outcome == api.NotFound {
		fromAPI = verdict.For(verdict.NotFound, "")
	}
	if fromAPI.Status != verdict.Broken {
		repo := c.visitRepository(ctx, name, mayWait)
		if repo.problem != nil && repo.problem.Reason == verdict.MissingRepository && c.api.KeepsToken() {
			// The token may see it, as it does whenever it can be used.
			fromAPI.AddDetail("a visitor cannot see " + name + ", which may be private")
			fromAPI.HTTPStatus = 0
			return repository{problem: &fromAPI}
		}
		return repo
	}
	// A weak token misses what any visitor can see, and what looks like an owner may be a section of the site.
	bothAPIsAgree := outcome == api.NotFound && isDecided(reply.Verdict)
	if fromAPI.Reason == verdict.NotFound && (!bothAPIsAgree || !c.hasAccount(ctx, owner)) {
		if repo := c.visitRepository(ctx, name, noWait); repo.problem == nil || repo.problem.Status == verdict.Broken {
			return repo
		}
	}
	return unavailableRepository(name, fromAPI)
}

func unavailableRepository(name string, v verdict.Verdict) repository {
	if v.Reason == verdict.TakenDown || v.HTTPStatus == http.StatusUnavailableForLegalReasons {
		v.Status = verdict.Broken
		v.Reason = verdict.TakenDown
		v.Detail = "GitHub has taken " + name + " down"
	}
	return repository{
		problem: new(explain404(v, verdict.MissingRepository, "the repository "+name+" does not exist, or is private")),
	}
}

func (c *Checker) visitRepository(ctx context.Context, name string, p waitPolicy) repository {
	page := c.page(ctx, urlOn(siteHost, name), p)
	if page.Status != verdict.OK {
		return unavailableRepository(name, page.Verdict)
	}
	present := cmp.Or(page.at.Repo, name)
	// An address works in any letter case; the title has the true one.
	for word := range strings.FieldsFuncSeq(page.title, func(r rune) bool { return r == ' ' || r == ':' }) {
		if strings.EqualFold(word, present) {
			present = word
		}
	}
	return repository{name: present, visited: true, archive: page.archive}
}

// tokenSees reports whether the API can be asked about the repository, and its word taken.
func (l *link) tokenSees(ctx context.Context) bool {
	return l.api.HasTokenFor(l.Repo) && !l.repository(ctx).visited && !l.api.TokenIsSpent()
}

// rest asks about a path in the link's repository.
func (l *link) rest(ctx context.Context, req api.Request) api.Reply {
	repo := l.repository(ctx)
	if repo.problem != nil {
		return api.Reply{Verdict: *repo.problem}
	}
	req.Path = "repos/" + repo.name + "/" + req.Path
	// To a visitor, everything in a private repository looks missing.
	req.TokenOnly = req.TokenOnly || repo.private
	if !repo.visited {
		req.Owner = l.Owner
	}
	return l.api.Get(ctx, req)
}

// checkHome checks a link to the repository itself, whose fragment is in its README.
func (l *link) checkHome(ctx context.Context) verdict.Verdict {
	name := l.headingName()
	// Package managers put the commit there.
	isCommit := len(name) >= ghlink.MinSHADigits && isHex(name)
	if name == "" || isCommit {
		return ok()
	}
	return combine(ok(), l.checkReadmeHeading(ctx, location{ref: "HEAD"}, name))
}
