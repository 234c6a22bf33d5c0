package github

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
)

// maxVisitorRequests is how much of a visitor's 60 requests an hour one run may
// spend on history. That follows a few citations, and leaves the rest for verdicts.
const maxVisitorRequests = 40

// isVisitor reports whether history has to be read without a token, and so without GraphQL.
func (l *link) isVisitor() bool { return !l.api.HasTokenFor(l.Repo) }

// restHistory asks REST about commits.
func (l *link) restHistory(ctx context.Context, query url.Values, path ...string) api.Reply {
	mayVisit := l.isVisitor() && l.visitorRequests.Add(1) <= maxVisitorRequests
	return l.rest(ctx, api.Request{Path: path, Query: query, TokenOnly: !mayVisit})
}

type loggedCommit struct {
	SHA    string
	Commit struct{ Committer struct{ Date time.Time } }
}

func logSize(key string, log []loggedCommit) int {
	if log == nil {
		return memo.Discard
	}
	const commitBytes = 100
	return entryBytes + len(key) + commitBytes*len(log)
}

// restLog lists the last commits up to a revision that changed its path, if it has one. It is nil if there is no answer.
func (l *link) restLog(ctx context.Context, at location, count int32) []loggedCommit {
	query := url.Values{"per_page": {strconv.Itoa(int(count))}}
	if at.path != "" {
		query.Set("path", at.path)
	}
	if at.revision() != "HEAD" {
		query.Set("sha", at.revision())
	}
	return l.logs.Get(strings.ToLower(l.Repo)+"?"+query.Encode(), func() []loggedCommit {
		if log := api.Decode[[]loggedCommit](l.restHistory(ctx, query, "commits")); log != nil {
			return *log
		}
		return nil
	})
}

// withCommit gives a location its commit and date where GraphQL could not be asked for them.
func (l *link) withCommit(ctx context.Context, at location) location {
	if at.commit != "" || !l.isVisitor() {
		return at
	}
	if log := l.restLog(ctx, location{ref: at.ref}, 1); len(log) > 0 {
		at.commit = log[0].SHA
		at.date = log[0].Commit.Committer.Date
	}
	return at
}

// withRawEntry goes by the raw file to say whether a location has one.
func (l *link) withRawEntry(ctx context.Context, at location) location {
	file := l.download(ctx, at)
	at.answered = isDecided(file.Verdict)
	at.entry = nil
	if file.Status == verdict.OK {
		at.entry = &treeEntry{Type: blobObject}
	}
	return at
}

// visitorVersionsOf is versionsOf without a token. REST does not say which commits
// removed the file, so only the last one can be known to have.
func (l *link) visitorVersionsOf(ctx context.Context, at location, count int32) (location, []location, verdict.Lack) {
	at.commit = at.revision()
	log := l.restLog(ctx, at, count)
	if log == nil {
		return at, nil, verdict.LacksToken
	}
	if at = l.withRawEntry(ctx, at); !at.answered {
		return at, nil, verdict.LacksToken
	}
	versions := make([]location, len(log))
	for i, commit := range log {
		versions[i] = datedCommit{commit.SHA, commit.Commit.Committer.Date}.at(at.path)
		if i > 0 || at.entry != nil {
			versions[i].entry = &treeEntry{Type: blobObject}
		}
	}
	return at, versions, verdict.LacksNothing
}
