package github

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// maxVisitorRequests is how much of a visitor's 60 requests an hour one run may
// spend on history. That follows a few citations, and leaves the rest for verdicts.
const maxVisitorRequests = 40

// isVisitor reports whether history has to be read without a token, and so without GraphQL.
func (l *link) isVisitor() bool { return !l.api.HasTokenFor(l.Repo) }

// A Turn is a citation's place in the queue for a visitor's few requests for history. One citation is
// followed at a time, in the order of the input, so timing does not decide which get those requests.
// The zero value is no place in the queue.
type Turn struct {
	// own is done once this turn and all the earlier ones have ended. earlier is the own of the turn before.
	earlier, own context.Context
	cancel       context.CancelFunc
}

// Next returns the turn after t, or the first if t is zero. It must be ended.
func (t Turn) Next() Turn {
	next := Turn{earlier: t.own}
	next.own, next.cancel = context.WithCancel(context.Background())
	return next
}

// End lets the next turn come, as soon as the earlier ones have ended too. It does not block.
func (t Turn) End() {
	if t.earlier != nil {
		context.AfterFunc(t.earlier, t.cancel)
	} else if t.own != nil {
		t.cancel()
	}
}

// wait reports whether the turn has come.
func (t Turn) wait(ctx context.Context) bool {
	if t.earlier == nil {
		return t.own != nil
	}
	select {
	case <-t.earlier.Done():
		return true
	case <-ctx.Done():
		return false
	}
}

// A restCommit is a commit as REST lists it.
type restCommit struct {
	SHA    string
	Commit struct{ Committer struct{ Date time.Time } }
}

// restLog lists the last commits up to a revision that changed its path, if it has one.
func (t *trace) restLog(ctx context.Context, at location, count int32) (versions []location) {
	query := url.Values{"per_page": {strconv.Itoa(int(count))}}
	if at.path != "" {
		query.Set("path", at.path)
	}
	if at.revision() != "HEAD" {
		query.Set("sha", at.revision())
	}
	log := t.restList(ctx, query, "commits").log
	t.require(log != nil)
	for _, c := range log {
		versions = append(versions, location{commit: c.SHA, date: c.Commit.Committer.Date, path: at.path, entry: &treeEntry{Type: blobObject}})
	}
	return versions
}

// withCommit gives a location its commit and date where GraphQL could not be asked for them.
func (t *trace) withCommit(ctx context.Context, at location) location {
	if at.commit == "" && t.isVisitor() {
		for _, tip := range t.restLog(ctx, location{ref: at.ref}, 1) {
			at.commit = tip.commit
			at.date = tip.date
		}
	}
	t.require(at.commit != "")
	return at
}

// findRaw goes by the raw file to say whether a location has one.
func (t *trace) findRaw(ctx context.Context, at location) location {
	if t.require(at.revision() != ""); t.hasStopped() {
		return location{}
	}
	file := t.download(ctx, at)
	t.require(isDecided(file.Verdict))
	if file.Status == verdict.OK {
		at.entry = &treeEntry{Type: blobObject}
	}
	return at
}

// visitorVersionsOf is versionsOf without a token. REST does not say which commits
// removed the file, so only the last one can be known to have.
func (t *trace) visitorVersionsOf(ctx context.Context, at location, count int32) (now location, earlier []location) {
	earlier = t.restLog(ctx, at, count)
	now = t.findRaw(ctx, location{commit: at.revision(), path: at.path})
	if t.hasStopped() {
		return location{}, nil
	}
	if len(earlier) > 0 {
		earlier[0].entry = now.entry
	}
	return now, earlier
}
