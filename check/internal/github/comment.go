package github

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A commentKind is one of GitHub's anchors for comments, and where to look for them.
type commentKind struct {
	prefix string
	// pagePrefix starts the comment's id on the thread's own page, if prefix does not.
	pagePrefix string
	// onIssue and onPull list a thread's first comments of this kind in GraphQL.
	onIssue, onPull string
	// restPath is where REST has them, with %s for the thread. Discussions have none.
	restPath string
	// weight is that of a question with the list.
	weight int
}

type comment struct {
	commentKind
	id string
}

// Aliases give every kind of list the shape of a commentList.
const (
	firstComments       = `comments(first: 100) { nodes { id: fullDatabaseId } }`
	firstReviews        = `comments: reviews(first: 100) { nodes { id: fullDatabaseId } }`
	firstReviewComments = `comments: reviewThreads(first: 50) { nodes { comments(first: 20) { nodes { id: fullDatabaseId } } } }`
	discussionPage      = `{ pageInfo { hasNextPage endCursor }
		nodes { id: databaseId comments: replies(first: 100) { nodes { id: databaseId } pageInfo { hasNextPage } } } }`
)

var (
	threadComments = []commentKind{
		{prefix: "issuecomment-", onIssue: firstComments, onPull: firstComments, restPath: "issues/comments", weight: 2},
		{prefix: "pullrequestreview-", onPull: firstReviews, restPath: "pulls/%s/reviews", weight: 2},
		{prefix: "discussion_r", onPull: firstReviewComments, restPath: "pulls/comments", weight: 10},
		// on the files tab
		{prefix: "r", pagePrefix: "discussion_r", onPull: firstReviewComments, restPath: "pulls/comments", weight: 10},
		discussionComments[0],
	}
	discussionComments = []commentKind{{prefix: "discussioncomment-"}}
	commitComments     = []commentKind{
		{prefix: "commitcomment-", restPath: "comments"}, {prefix: "r", restPath: "comments"},
	}
	gistComments = []commentKind{{prefix: "gistcomment-"}}
)

// parseComment reports whether the fragment is a comment's anchor. Every other
// fragment on such pages is GitHub's own, and never a finding.
func parseComment(fragment string, kinds []commentKind) (comment, bool) {
	for _, kind := range kinds {
		if id, ok := strings.CutPrefix(fragment, kind.prefix); ok && ascii.IsNumber(id) {
			return comment{kind, id}, true
		}
	}
	return comment{}, false
}

func (c comment) missingFrom(parent string) verdict.Verdict {
	return verdict.For(verdict.MissingComment, "there is no comment "+c.id+" on "+parent)
}

// A commentList is a page of comments, or of anything that has comments under it.
type commentList struct {
	Nodes    []commentNode
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

type commentNode struct {
	ID       json.Number
	Comments *commentList
}

func (list *commentList) holds(id string) bool {
	return list != nil && slices.ContainsFunc(list.Nodes, func(n commentNode) bool { return string(n.ID) == id || n.Comments.holds(id) })
}

// checkLateComment looks for a comment that was not among the first of its thread.
func (l *link) checkLateComment(ctx context.Context, c comment, at ghlink.Address) verdict.Verdict {
	number := at.Path[0]
	switch {
	case at.View == ghlink.ViewDiscussions && c.restPath == "":
		return l.checkDiscussionComment(ctx, c, number)
	case at.View == ghlink.ViewDiscussions:
		return verdict.For(verdict.UnexpectedReply, "the thread is now a discussion, whose comments have other ids")
	case c.restPath == "":
		return c.missingFrom("#" + number)
	}
	return l.confirmComment(ctx, c, "#"+number, at.View, number)
}

type restComment struct {
	IssueURL       string `json:"issue_url"`
	PullRequestURL string `json:"pull_request_url"`
	CommitID       string `json:"commit_id"`
}

// confirmComment asks REST, unless a visitor's page shows the comment. Pages
// load some comments late, so one that is not there may still exist.
func (l *link) confirmComment(
	ctx context.Context, c comment, parentName string, view ghlink.View, parent string,
) verdict.Verdict {
	if !l.tokenSees(ctx) && l.viewPage(ctx, view, parent, mayWait).hasID(cmp.Or(c.pagePrefix, c.prefix)+c.id) {
		return ok()
	}
	reply := l.rest(ctx, api.Request{Path: strings.Replace(c.restPath, "%s", parent, 1) + "/" + c.id})
	found, isFound := api.Decode[restComment](reply)
	switch {
	case reply.Status == verdict.Broken:
		return c.missingFrom(parentName)
	case !isFound:
		return verdict.For(cmp.Or(reply.Reason, verdict.UnexpectedReply), "the comment could not be looked up: "+reply.Detail)
	}
	// REST finds a comment anywhere in the repository.
	if owner := path.Base(found.IssueURL + found.PullRequestURL); view != ghlink.ViewCommit &&
		owner != "." && owner != parent {
		return verdict.For(verdict.MissingComment, "comment "+c.id+" is on #"+owner+", not on "+parentName)
	}
	if view == ghlink.ViewCommit && isHex(parent) && !strings.HasPrefix(found.CommitID, strings.ToLower(parent)) {
		return verdict.For(verdict.MissingComment, "comment "+c.id+" is on the commit "+shortRef(found.CommitID))
	}
	return ok()
}

// checkDiscussionComment pages through the discussion: no API finds its comments by id.
func (l *link) checkDiscussionComment(ctx context.Context, c comment, number string) verdict.Verdict {
	isCutShort := func(n commentNode) bool { return n.ID == "" || n.Comments == nil || n.Comments.PageInfo.HasNextPage }
	next := api.Field{Selection: `discussion(number: $n) { comments(first: 50) ` + discussionPage + ` }`, Weight: 10}
	for sawAll := true; ; {
		discussion, _ := l.askThread(ctx, number, next)
		page := discussion.Comments
		if page == nil {
			break
		}
		if page.holds(c.id) {
			return ok()
		}
		sawAll = sawAll && !slices.ContainsFunc(page.Nodes, isCutShort)
		if sawAll && !page.PageInfo.HasNextPage {
			return c.missingFrom("#" + number)
		}
		if !page.PageInfo.HasNextPage || page.PageInfo.EndCursor == next.A {
			break
		}
		next.Selection = `discussion(number: $n) { comments(first: 50, after: $a) ` + discussionPage + ` }`
		next.A = page.PageInfo.EndCursor
	}
	if l.viewPage(ctx, ghlink.ViewDiscussions, number, l.waitPolicy(ctx)).hasID(c.prefix + c.id) {
		return ok()
	}
	if l.tokenSees(ctx) {
		return verdict.For(verdict.TooLarge, "the comment is not among those of the discussion that could be listed")
	}
	return verdict.For(verdict.NeedsToken,
		"the comment is not on the discussion's first page, and the rest could not be listed")
}
