package github

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// earlierCommits selects the first $n commits up to the time $t, and the pull requests that brought them in.
	earlierCommits = `history(first: $n, until: $t) { nodes { oid committedDate
	associatedPullRequests(first: 1) { nodes { mergedAt baseRefName repository { nameWithOwner } } } } }`

	// pathHistory selects the path $b, and the last $n commits since the time $t that changed it.
	pathHistory = `file(path: $b) { type oid }
	history(first: $n, path: $b, since: $t) { nodes { oid committedDate file(path: $b) { type oid } } }`

	// historyPage is the most commits that GraphQL lists at once.
	historyPage = 100
)

type mergedPull struct {
	MergedAt    time.Time
	BaseRefName string
	Repository  struct{ NameWithOwner string }
}

// isGitDate reports whether git can hold a date. For any other, GraphQL would refuse the whole batch.
func isGitDate(date time.Time) bool { return 1970 <= date.UTC().Year() && date.UTC().Year() <= 2099 }

// askHistory returns a revision's commit with the history that f selects.
func (t *trace) askHistory(ctx context.Context, revision string, f api.Field) commitNode {
	if t.require(isGitDate(f.T)); t.hasStopped() {
		return commitNode{}
	}
	node := t.askCommit(ctx, revision, f)
	isNull := func(c commitNode) bool { return c.OID == "" }
	if t.require(node.History.Nodes != nil && !slices.ContainsFunc(node.History.Nodes, isNull)); t.hasStopped() {
		return commitNode{}
	}
	return node
}

// find is lookUp for a search that cannot go on without the answer.
func (t *trace) find(ctx context.Context, at location) location {
	at = t.lookUp(ctx, at)
	t.require(at.answered)
	return at
}

// versionsOf returns a path as it is at a revision, and as its last few commits since
// a date have left it, newest first. A version has no entry if the path is not there.
func (t *trace) versionsOf(ctx context.Context, at location, since time.Time, count int32) (now location, earlier []location) {
	if t.isVisitor() {
		return t.visitorVersionsOf(ctx, at, count)
	}
	if !isGitDate(since) {
		since = time.Unix(0, 0)
	}
	node := t.askHistory(ctx, at.revision(),
		api.Field{Selection: pathHistory, B: at.path, N: count, T: since.UTC(), Weight: 2 + int(count)/10})
	for _, commit := range node.History.Nodes {
		earlier = append(earlier, commit.at(at.path))
	}
	return node.at(at.path), earlier
}

// versionsAfter is versionsOf for the commits that came after a version of the path.
func (t *trace) versionsAfter(ctx context.Context, start location, revision string) (now location, later []location) {
	now, later = t.versionsOf(ctx, location{ref: revision, path: start.path}, start.date, historyPage)
	isNoLater := func(v location) bool { return v.commit == start.commit || v.date.Before(start.date) }
	if end := slices.IndexFunc(later, isNoLater); end >= 0 {
		later = later[:end]
	}
	return now, later
}

// parentOf returns a version's path as it was before its commit.
func (t *trace) parentOf(ctx context.Context, version location) (parent location) {
	if t.isVisitor() {
		parent = t.findRaw(ctx, location{commit: t.changesPage(ctx, version.commit, 1).parent(), path: version.path})
	} else {
		parent = t.find(ctx, location{ref: version.commit + "^", path: version.path})
	}
	t.require(parent.commit != "")
	return parent
}

// commitsUntil returns the branch's last commits up to a date.
func (t *trace) commitsUntil(ctx context.Context, date time.Time, count int32) []commitNode {
	return t.askHistory(ctx, t.branch.commit,
		api.Field{Selection: earlierCommits, N: count, T: date.UTC(), Weight: int(count) + 1}).History.Nodes
}

// commitAt returns the commit that the branch was at on a date, or none if it has
// no commit so old. History goes by the dates of commits, so it also lists those
// that were then still waiting in a pull request, and which are passed over.
func (t *trace) commitAt(ctx context.Context, date time.Time) commitNode {
	mergedLater := func(pull mergedPull) bool {
		intoBranch := slices.Contains([]string{t.branch.branch(), t.branch.formerRef}, pull.BaseRefName) || t.branch.ref == "HEAD"
		return intoBranch && pull.MergedAt.After(date) &&
			strings.EqualFold(pull.Repository.NameWithOwner, t.repository(ctx).name)
	}
	for _, count := range []int32{1, 10, historyPage} {
		commits := t.commitsUntil(ctx, date, count)
		for _, earlier := range commits {
			if !slices.ContainsFunc(earlier.AssociatedPullRequests.Nodes, mergedLater) {
				return earlier
			}
		}
		if len(commits) < int(count) {
			return commitNode{}
		}
	}
	t.stop(verdict.LacksRequests)
	return commitNode{}
}

// versionSeen returns the link's path as it was on the link's date.
func (t *trace) versionSeen(ctx context.Context) location {
	seen := t.commitAt(ctx, t.written).at(t.branch.path)
	if seen.commit == "" {
		return seen
	}
	return t.find(ctx, seen)
}

// mergeOf returns the merge of the pull request that brought a version's commit into the branch. It is zero if there
// was none, or if that has hundreds of files: then it joins two long branches, and is not one piece of work.
func (t *trace) mergeOf(ctx context.Context, version location) fact {
	if t.isVisitor() {
		return fact{} // A visitor's quota does not stretch to pull requests.
	}
	// A rebase gives all the commits of a pull request much the same date.
	const sameDateCommits = 20
	return t.recall("merged "+version.commit+" "+t.branch.ref, func() fact {
		var merge commitNode
		for _, c := range t.commitsUntil(ctx, version.date, sameDateCommits) {
			if pulls := c.AssociatedPullRequests.Nodes; c.OID == version.commit && len(pulls) > 0 && !pulls[0].MergedAt.IsZero() {
				merge = t.commitAt(ctx, pulls[0].MergedAt)
			}
		}
		wasSquashed := merge.OID == version.commit
		if merge.OID == "" || wasSquashed || t.changesPage(ctx, merge.OID, 1).hasMore() {
			return fact{}
		}
		return fact{Commit: merge.OID, Date: merge.CommittedDate}
	})
}
