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

// mergedAt is zero for a commit that came in no merged pull request.
func (c commitNode) mergedAt() time.Time {
	if pulls := c.AssociatedPullRequests.Nodes; len(pulls) > 0 {
		return pulls[0].MergedAt
	}
	return time.Time{}
}

// lackOfAnswer says why the API has not answered a question about history.
func (l *link) lackOfAnswer() verdict.Lack {
	switch {
	case l.isVisitor():
		return verdict.LacksToken
	case l.api.HasSpentQuota():
		return verdict.LacksQuota
	}
	return verdict.LacksAnswer
}

// versionsOf returns a path as it is at a revision, and as its last few commits since
// a date have left it, newest first. A version has no entry if the path is not there.
func (l *link) versionsOf(
	ctx context.Context, at location, since time.Time, count int32,
) (now location, earlier []location, _ verdict.Lack) {
	if l.isVisitor() {
		return l.visitorVersionsOf(ctx, at, count)
	}
	if !isGitDate(since) {
		since = time.Unix(0, 0)
	}
	node, _ := l.askCommit(ctx, at.revision(),
		api.Field{Selection: pathHistory, B: at.path, N: count, T: since.UTC(), Weight: 2 + int(count)/10})
	if node == nil || node.History == nil {
		return at, nil, l.lackOfAnswer()
	}
	for _, commit := range node.History.Nodes {
		if commit.OID == "" {
			return at, nil, verdict.LacksAnswer
		}
		earlier = append(earlier, location{commit: commit.OID, path: at.path, entry: commit.File, date: commit.CommittedDate})
	}
	at.commit = node.OID
	at.entry = node.File
	return at, earlier, verdict.LacksNothing
}

// versionsAfter is versionsOf for the commits that came after a version of the path.
func (l *link) versionsAfter(
	ctx context.Context, start location, revision string,
) (now location, later []location, lack verdict.Lack) {
	now, later, lack = l.versionsOf(ctx, location{ref: revision, path: start.path}, start.date, historyPage)
	isNoLater := func(v location) bool { return v.commit == start.commit || v.date.Before(start.date) }
	if end := slices.IndexFunc(later, isNoLater); end >= 0 {
		later = later[:end]
	}
	return now, later, lack
}

// parentOf returns a version's path as it was before its commit.
func (l *link) parentOf(ctx context.Context, version location) location {
	if !l.isVisitor() {
		return l.lookUp(ctx, location{ref: version.commit + "^", path: version.path})
	}
	if parent := l.changesPage(ctx, version.commit, 1).parent(); parent != "" {
		return l.withRawEntry(ctx, location{commit: parent, path: version.path})
	}
	return location{}
}

// isGitDate reports whether git can hold a date. For any other, GraphQL would refuse the whole batch.
func isGitDate(date time.Time) bool { return 1970 <= date.UTC().Year() && date.UTC().Year() <= 2099 }

// commitsUntil returns a branch's last commits up to a date, and whether GraphQL has answered.
func (l *link) commitsUntil(ctx context.Context, branch location, date time.Time, count int32) ([]commitNode, bool) {
	if !isGitDate(date) {
		return nil, false
	}
	node, _ := l.askCommit(ctx, branch.commit,
		api.Field{Selection: earlierCommits, N: count, T: date.UTC(), Weight: int(count) + 1})
	if node == nil || node.History == nil {
		return nil, false
	}
	return node.History.Nodes, true
}

// commitAt returns the commit that a branch was at on a date, or none if it has
// no commit so old. History goes by the dates of commits, so it also lists those
// that were then still waiting in a pull request, and which are passed over.
func (l *link) commitAt(ctx context.Context, branch location, date time.Time) location {
	mergedLater := func(pull mergedPull) bool {
		intoBranch := slices.Contains([]string{branch.branch(), branch.formerRef}, pull.BaseRefName) || branch.ref == "HEAD"
		return intoBranch && pull.MergedAt.After(date) &&
			strings.EqualFold(pull.Repository.NameWithOwner, l.repository(ctx).name)
	}
	for _, count := range []int32{1, 10, historyPage} {
		commits, answered := l.commitsUntil(ctx, branch, date, count)
		for _, earlier := range commits {
			if !slices.ContainsFunc(earlier.AssociatedPullRequests.Nodes, mergedLater) {
				return location{commit: earlier.OID, date: earlier.CommittedDate, answered: earlier.OID != ""}
			}
		}
		if len(commits) < int(count) {
			return location{answered: answered}
		}
	}
	return location{}
}

// A datedCommit is how the fact store has a commit.
type datedCommit struct {
	SHA  string    `json:"commit,omitempty"`
	Date time.Time `json:"date,omitzero"`
}

// at returns the location of a path in the commit.
func (c datedCommit) at(path string) location {
	return location{commit: c.SHA, date: c.Date, path: path}
}

// mergeOf returns the merge of the pull request that brought a version's commit into a branch. It is zero if there
// was none, or if that has hundreds of files: then it joins two long branches, and is not one piece of work.
func (l *link) mergeOf(ctx context.Context, version, branch location) (datedCommit, verdict.Lack) {
	if l.isVisitor() {
		return datedCommit{}, verdict.LacksNothing // A visitor's quota does not stretch to pull requests.
	}
	// A rebase gives all the commits of a pull request much the same date.
	const sameDateCommits = 20
	return recall(l, "merged "+version.commit+" "+branch.ref, func() (datedCommit, verdict.Lack) {
		commits, answered := l.commitsUntil(ctx, branch, version.date, sameDateCommits)
		i := slices.IndexFunc(commits, func(c commitNode) bool { return c.OID == version.commit })
		var merge location
		if i >= 0 && !commits[i].mergedAt().IsZero() {
			merge = l.commitAt(ctx, branch, commits[i].mergedAt())
			answered = merge.answered
		}
		if !answered {
			return datedCommit{}, l.lackOfAnswer()
		}
		if wasSquashed := merge.commit == version.commit; wasSquashed || merge.commit == "" {
			return datedCommit{}, verdict.LacksNothing
		}
		changes := l.changesPage(ctx, merge.commit, 1)
		if changes.lack != verdict.LacksNothing || changes.isPartial || len(changes.Files) >= filesPerPage {
			return datedCommit{}, changes.lack
		}
		return datedCommit{merge.commit, merge.date}, verdict.LacksNothing
	})
}
