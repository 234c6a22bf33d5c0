package github

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A thread is an issue, a pull request or a discussion that was found.
type thread struct {
	verdict.Verdict
	at ghlink.Address
	// listsComment reports that the link's comment is among the first ones.
	listsComment bool
}

type threadNode struct {
	Title, URL            string
	IssueState, PullState string
	Closed                bool
	commentNode
}

// The two states are of different types, so GraphQL wants them under different names.
func issueSelection(onIssue, onPull string) string {
	return `issueOrPullRequest(number: $n) {
		... on Issue { title url issueState: state ` + onIssue + ` }
		... on PullRequest { title url pullState: state ` + onPull + ` } }`
}

const discussionSelection = `discussion(number: $n) { title url closed }`

// pullTabs are the pages that every pull request has.
var pullTabs = []string{"files", "changes", "commits", "checks"}

func (l *link) checkThread(ctx context.Context) verdict.Verdict {
	number := withoutPatchSuffix(l.Path[0])
	if strings.Contains(number, ".") {
		return l.checkRepositoryPage(ctx)
	}
	number = cmp.Or(strings.TrimLeft(number, "0"), "0")
	comment, hasComment := parseComment(l.Fragment, threadComments)

	found, outcome := l.askThread(ctx, number, comment)
	if found == nil {
		found = l.confirmThread(ctx, number, outcome)
	}
	v := found.Verdict
	if v.Status != verdict.OK {
		return explain404(v, verdict.MissingIssue, l.Repo+" has no issue, pull request or discussion "+number)
	}
	found.at = l.inOwnRepository(ctx, found.at)
	if found.at.Kind != ghlink.Issue {
		return verdict.For(verdict.UnexpectedReply, "GitHub redirects to a page that is not the thread")
	}
	v.ResolvedURL = urlOn(siteHost, slices.Concat([]string{found.at.Repo, string(found.at.View), found.at.Path[0]},
		l.Path[1:])...) + l.suffixFrom("#")
	if !strings.EqualFold(found.at.Repo, l.repository(ctx).name) {
		v.Repo = found.at.Repo
		v.Suggestion = v.ResolvedURL
		v.Note(verdict.Transferred, "it was transferred to "+found.at.Repo+"#"+found.at.Path[0])
		// Whether comments keep their ids in a transfer is unknown, so a miss proves nothing.
		moved := &link{Checker: l.Checker, Address: found.at}
		if hasComment && moved.checkLateComment(ctx, comment, found.at).Status != verdict.OK {
			v.Note(verdict.AnchorNotChecked, "the comment was not found there, and may have a new id")
		}
		return v
	}
	isOnTab := len(l.Path) > 1 && slices.Contains(pullTabs, l.Path[1])
	switch {
	case len(l.Path) == 1, isOnTab && len(l.Path) == 2: // Such a page exists if the thread does.
	case isOnTab && len(l.Path) == 3 && isHex(l.Path[2]):
		v = combine(v, l.checkPullCommit(ctx, number, l.Path[2]))
	default:
		v = combine(v, l.statusOf(l.ownPage(ctx, mayWait)))
	}
	if hasComment && !found.listsComment && v.Status != verdict.Broken {
		v = combine(v, l.checkLateComment(ctx, comment, found.at))
	}
	return v
}

// inOwnRepository returns the address of an organisation's discussion in the link's repository, which
// holds it and redirects to it. Any other address is returned as it is.
func (l *link) inOwnRepository(ctx context.Context, at ghlink.Address) ghlink.Address {
	repo := l.repository(ctx).name
	owner, _, _ := strings.Cut(repo, "/")
	if at.Repo == "" && len(at.Path) == 4 && strings.EqualFold(path.Join(at.Path[:3]...), "orgs/"+owner+"/discussions") {
		at, _ = ghlink.Parse(urlOn(siteHost, repo, string(ghlink.ViewDiscussions), at.Path[3]))
	}
	return at
}

// askThread's outcome is NotFound only if GitHub says so of every kind of thread.
func (l *link) askThread(ctx context.Context, number string, comment comment) (*thread, api.Outcome) {
	// A number past 32 bits would make GraphQL refuse the whole batch.
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		return nil, api.NotFound
	}
	fields := []api.Field{
		{Selection: issueSelection(comment.onIssue, comment.onPull), N: int32(n), Weight: comment.weight},
		{Selection: discussionSelection, N: int32(n)},
	}
	if l.View == ghlink.ViewDiscussions {
		slices.Reverse(fields)
	}
	weakest := api.NotFound
	for _, field := range fields {
		node, outcome := api.Ask[threadNode](ctx, l.api, l.Repo, field)
		if node == nil {
			weakest = min(weakest, outcome)
			continue
		}
		state := verdict.State(strings.ToLower(cmp.Or(node.IssueState, node.PullState, "open")))
		if node.Closed {
			state = verdict.Closed
		}
		found := newThread(node.URL, node.Title, state)
		found.listsComment = comment.id != "" && node.holds(comment.id)
		return found, api.Found
	}
	return nil, weakest
}

func newThread(address, title string, state verdict.State) *thread {
	at, _ := ghlink.Parse(address)
	return &thread{Verdict: verdict.Verdict{Status: verdict.OK, Title: title, State: state}, at: at}
}

type restIssue struct {
	Title       string        `json:"title"`
	State       verdict.State `json:"state"`
	HTMLURL     string        `json:"html_url"`
	PullRequest struct {
		MergedAt string `json:"merged_at"`
	} `json:"pull_request"`
}

// pullAuthor ends the subject of a pull request's page.
var pullAuthor = lazyregexp.New(` by \S+$`)

// confirmThread finds what GraphQL cannot: transferred and deleted issues.
func (l *link) confirmThread(ctx context.Context, number string, outcome api.Outcome) *thread {
	reply := l.rest(ctx, api.Request{Path: []string{"issues", number}, TokenOnly: true})
	if issue := api.Decode[restIssue](reply); issue != nil {
		if issue.PullRequest.MergedAt != "" {
			issue.State = verdict.Merged
		}
		return newThread(issue.HTMLURL, issue.Title, issue.State)
	}
	found := &thread{Verdict: reply.Verdict}
	// REST does not know discussions, and GraphQL does not follow one that was transferred.
	if reply.Status != verdict.Broken || outcome != api.NotFound || l.View == ghlink.ViewDiscussions {
		page := l.viewPage(ctx, l.View, number, l.waitPolicy(ctx))
		// Unless GraphQL has looked among the discussions, REST's 404 leaves that open.
		onlyAPIsAnswered := !isDecided(page.Verdict) && outcome != api.Unanswered
		trustsAPI := reply.Status == verdict.Broken && (reply.Reason == verdict.Gone || onlyAPIsAnswered)
		if !trustsAPI || l.inOwnRepository(ctx, page.at).View == ghlink.ViewDiscussions {
			found = threadOf(page)
		}
	}
	if found.Reason == verdict.Gone {
		found.Detail = "the issue was deleted, or the repository's issues are turned off"
	}
	return found
}

func threadOf(p *visitedPage) *thread {
	found := &thread{Verdict: p.Verdict, at: p.at}
	found.Title = p.subject()
	if strings.Contains(p.title, " · Pull Request #") {
		found.Title = pullAuthor().ReplaceAllString(found.Title, "")
	}
	return found
}

type pullCommits struct {
	Commits struct{ Nodes []pullCommit }
}

type pullCommit struct{ Commit commitNode }

// checkPullCommit checks a page that shows one commit of a pull request.
func (l *link) checkPullCommit(ctx context.Context, number, sha string) verdict.Verdict {
	const selection = `pullRequest(number: $n) { commits(first: 100) { nodes { commit { oid } } } }`
	if n, err := strconv.ParseInt(number, 10, 32); err == nil {
		pull, _ := api.Ask[pullCommits](ctx, l.api, l.Repo, api.Field{Selection: selection, N: int32(n), Weight: 2})
		if pull != nil && slices.ContainsFunc(pull.Commits.Nodes, func(c pullCommit) bool {
			return strings.HasPrefix(c.Commit.OID, strings.ToLower(sha))
		}) {
			return ok()
		}
	}
	if v := l.findCommit(ctx, sha); v.Status != verdict.OK {
		return v
	}
	// The commit exists. Whether a force-push has left it in the pull request, only the page can tell.
	return explain404(l.ownPage(ctx, mayWait).Verdict, verdict.MissingRevision,
		"the commit "+shortRef(sha)+" is not in #"+number)
}
