package github

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
)

// earlierCommits selects the first $n commits up to the time $t, and the pull requests that brought them in.
const earlierCommits = `history(first: $n, until: $t) { nodes { oid
	associatedPullRequests(first: 1) { nodes { mergedAt baseRefName repository { nameWithOwner } } } } }`

type earlierCommit struct {
	OID                    string
	AssociatedPullRequests struct{ Nodes []mergedPull }
}

type mergedPull struct {
	MergedAt    time.Time
	BaseRefName string
	Repository  struct{ NameWithOwner string }
}

// commitAt returns the commit that a branch was at on a date, or none if it has
// no commit so old. History goes by the dates of commits, so it also lists those
// that were then still waiting in a pull request, and which are passed over.
func (l *link) commitAt(ctx context.Context, branch location, date time.Time) (commit string, answered bool) {
	// GraphQL would refuse the whole batch for a date that git cannot hold.
	if year := date.UTC().Year(); year < 1970 || year > 2099 {
		return "", false
	}
	mergedLater := func(pull mergedPull) bool {
		intoBranch := slices.Contains([]string{branch.branch(), branch.formerRef}, pull.BaseRefName) || branch.ref == "HEAD"
		return intoBranch && pull.MergedAt.After(date) &&
			strings.EqualFold(pull.Repository.NameWithOwner, l.repository(ctx).name)
	}
	for _, count := range []int32{1, 10, 100} {
		node, _ := l.askCommit(ctx, branch.commit,
			api.Field{Selection: earlierCommits, N: count, T: date.UTC(), Weight: int(count) + 1})
		if node == nil || node.History == nil {
			break
		}
		for _, earlier := range node.History.Nodes {
			if !slices.ContainsFunc(earlier.AssociatedPullRequests.Nodes, mergedLater) {
				return earlier.OID, earlier.OID != ""
			}
		}
		if len(node.History.Nodes) < int(count) {
			return "", true
		}
	}
	return "", false
}
