package github

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// checkAPIAddress checks an address on api.github.com, which means the thing that it names.
func (l *link) checkAPIAddress(ctx context.Context) verdict.Verdict {
	var onSite string
	switch {
	case l.Kind == ghlink.Gist:
		onSite = urlOn(gistHost, l.Path...)
	case l.Kind == ghlink.Profile:
		onSite = urlOn(siteHost, l.Owner)
	case l.Kind == ghlink.Repo:
		onSite = urlOn(siteHost, l.Repo)
	case l.View != "":
		onSite = urlOn(siteHost, slices.Concat([]string{l.Repo, string(l.View)}, l.Path)...)
	case l.Repo != "":
		return l.withRepositoryFacts(ctx, l.checkResource(ctx))
	default:
		return l.checkUnknownRoute(ctx, strings.Join(l.Path, "/"))
	}
	address, _ := ghlink.Parse(onSite)
	meant := &link{Checker: l.Checker, Address: address}
	v := meant.check(ctx)
	l.isPrivate = meant.isPrivate
	// A page is no replacement for an API's address, so only a new name is suggested.
	isRenamed := meant.repo != nil && v.Repo == meant.repo.name && !strings.EqualFold(v.Repo, l.Repo)
	v.Suggestion = ""
	if isRenamed && v.Status != verdict.Broken {
		v.Suggestion = l.WithRepo(v.Repo)
	}
	return v
}

// publicResource matches what the API shows of a repository to anyone who can
// see that. A link may come from a stranger, so the token asks for nothing else.
// Its group leaves out a thing's lists, which exist if it does.
var publicResource = lazyregexp.New(
	`^((?:(?:issues|pulls)/comments|issues/events|comments|milestones|releases|releases/assets|actions/runs)/\d+|` +
		`labels/.+|git/(?:refs?|tags|trees|blobs)/.+|branches/[^/]+|readme|license)(?:/(?:reactions|labels|assets))?$`)

// checkResource checks something in a repository that has no page of the same name.
func (l *link) checkResource(ctx context.Context) verdict.Verdict {
	route := path.Join(l.Path...)
	match := publicResource().FindStringSubmatch(route)
	if match == nil {
		if repo := l.repository(ctx); repo.problem != nil || repo.private {
			return ok() // The repository's own verdict says all that can be said.
		}
		return l.checkUnknownRoute(ctx, path.Join("repos", l.Repo, route))
	}
	v := l.rest(ctx, api.Request{Path: match[1]}).Verdict
	if slices.Contains(l.Path, "comments") {
		return explain404(v, verdict.MissingComment, l.Repo+" has no such comment")
	}
	return v
}

// checkUnknownRoute asks as a visitor for what may need a token, or another method than GET.
func (l *link) checkUnknownRoute(ctx context.Context, route string) verdict.Verdict {
	u, err := network.Parse(l.URL)
	if err != nil {
		return network.Explain(err)
	}
	v := l.api.Get(ctx, api.Request{Path: route, Query: u.Query()}).Verdict
	if v.Reason == verdict.NotFound || v.Reason == verdict.BotWall {
		v.Status = verdict.Unverified
		v.Reason = verdict.LoginRequired
		v.AddDetail("it does so too for what needs a token")
	}
	return v
}
