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

// A thread is an issue, a pull request or a discussion.
type thread struct {
	Title, URL            string
	IssueState, PullState string
	Closed                bool
	Comments              *commentList
	Commits               struct{ Nodes []struct{ Commit commitNode } }
}

// The two states are of different types, so GraphQL wants them under different names.
func issueSelection(onIssue, onPull string) string {
	return `issueOrPullRequest(number: $n) {
		... on Issue { title url issueState: state ` + onIssue + ` }
		... on PullRequest { title url pullState: state ` + onPull + ` } }`
}

// pullTabs are the pages that every pull request has.
var pullTabs = []string{"files", "changes", "commits", "checks"}

func (l *link) checkThread(ctx context.Context) verdict.Verdict {
	number := withoutPatchSuffix(l.Path[0])
	if strings.Contains(number, ".") {
		return l.checkRepositoryPage(ctx)
	}
	number = cmp.Or(strings.TrimLeft(number, "0"), "0")
	comment, hasComment := parseComment(l.Fragment, threadComments)

	found, outcome := l.findThread(ctx, number, comment)
	v := found.verdict()
	if outcome != api.Found {
		v = l.confirmThread(ctx, number, outcome)
	}
	if v.Status != verdict.OK {
		return explain404(v, verdict.MissingIssue, l.Repo+" has no issue, pull request or discussion "+number)
	}
	at := l.threadAddress(ctx, v.ResolvedURL)
	if at.Kind != ghlink.Issue {
		return verdict.For(verdict.UnexpectedReply, "GitHub redirects to a page that is not the thread")
	}
	v.ResolvedURL = urlOn(siteHost, slices.Concat([]string{at.Repo, string(at.View), at.Path[0]}, l.Path[1:])...) + l.suffixFrom("#")
	if !strings.EqualFold(at.Repo, l.repository(ctx).name) {
		v.Repo = at.Repo
		v.Suggestion = v.ResolvedURL
		v.Note(verdict.Transferred, "it was transferred to "+at.Repo+"#"+at.Path[0])
		// Whether comments keep their ids in a transfer is unknown, so a miss proves nothing.
		moved := &link{Checker: l.Checker, Address: at}
		if hasComment && moved.checkLateComment(ctx, comment, at).Status != verdict.OK {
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
	if hasComment && !found.Comments.holds(comment.id) && v.Status != verdict.Broken {
		v = combine(v, l.checkLateComment(ctx, comment, at))
	}
	return v
}

// threadAddress takes apart a thread's own address. That of an organisation's discussion
// becomes one in the link's repository, which holds the discussion and redirects to it.
func (l *link) threadAddress(ctx context.Context, address string) ghlink.Address {
	at, _ := ghlink.Parse(address)
	repo := l.repository(ctx).name
	if at.Repo == "" && len(at.Path) == 4 && strings.EqualFold(path.Join(at.Path[:3]...), "orgs/"+path.Dir(repo)+"/discussions") {
		at, _ = ghlink.Parse(urlOn(siteHost, repo, string(ghlink.ViewDiscussions), at.Path[3]))
	}
	return at
}

// askThread asks for a field that takes the thread's number as $n.
func (l *link) askThread(ctx context.Context, number string, f api.Field) (thread, api.Outcome) {
	// A number past 32 bits would make GraphQL refuse the whole batch.
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		return thread{}, api.NotFound
	}
	f.N = int32(n)
	return api.Ask[thread](ctx, l.api, l.Repo, f)
}

// findThread's outcome is NotFound only if GitHub says so of every kind of thread.
func (l *link) findThread(ctx context.Context, number string, c comment) (thread, api.Outcome) {
	likelier := api.Field{Selection: issueSelection(c.onIssue, c.onPull), Weight: c.weight}
	other := api.Field{Selection: `discussion(number: $n) { title url closed }`}
	if l.View == ghlink.ViewDiscussions {
		likelier, other = other, likelier
	}
	found, first := l.askThread(ctx, number, likelier)
	if first == api.Found {
		return found, first
	}
	found, second := l.askThread(ctx, number, other)
	if second == api.Found {
		return found, second
	}
	return thread{}, min(first, second)
}

func (t thread) verdict() verdict.Verdict {
	state := verdict.State(strings.ToLower(cmp.Or(t.IssueState, t.PullState, "open")))
	if t.Closed {
		state = verdict.Closed
	}
	return verdict.Verdict{Status: verdict.OK, Title: t.Title, State: state, ResolvedURL: t.URL}
}

type restIssue struct {
	Title       string
	State       verdict.State
	HTMLURL     string `json:"html_url"`
	PullRequest struct {
		MergedAt string `json:"merged_at"`
	} `json:"pull_request"`
}

// pullAuthor ends the subject of a pull request's page.
var pullAuthor = lazyregexp.New(` by \S+$`)

// confirmThread finds what GraphQL cannot: transferred and deleted issues.
func (l *link) confirmThread(ctx context.Context, number string, outcome api.Outcome) verdict.Verdict {
	reply := l.rest(ctx, api.Request{Path: "issues/" + number, TokenOnly: true})
	if issue, isFound := api.Decode[restIssue](reply); isFound {
		if issue.PullRequest.MergedAt != "" {
			issue.State = verdict.Merged
		}
		return verdict.Verdict{Status: verdict.OK, Title: issue.Title, State: issue.State, ResolvedURL: issue.HTMLURL}
	}
	v := reply.Verdict
	// REST does not know discussions, and GraphQL does not follow one that was transferred.
	if reply.Status != verdict.Broken || outcome != api.NotFound || l.View == ghlink.ViewDiscussions {
		page := l.viewPage(ctx, l.View, number, l.waitPolicy(ctx))
		// Unless GraphQL has looked among the discussions, REST's 404 leaves that open.
		onlyAPIsAnswered := !isDecided(page.Verdict) && outcome != api.Unanswered
		trustsAPI := reply.Status == verdict.Broken && (reply.Reason == verdict.Gone || onlyAPIsAnswered)
		if !trustsAPI || l.threadAddress(ctx, page.at.URL).View == ghlink.ViewDiscussions {
			v = page.Verdict
			v.ResolvedURL = page.at.URL
			v.Title = page.subject()
			if strings.Contains(page.title, " · Pull Request #") {
				v.Title = pullAuthor().ReplaceAllString(v.Title, "")
			}
		}
	}
	if v.Reason == verdict.Gone {
		v.Detail = "the issue was deleted, or the repository's issues are turned off"
	}
	return v
}

// checkPullCommit checks a page that shows one commit of a pull request.
func (l *link) checkPullCommit(ctx context.Context, number, sha string) verdict.Verdict {
	const selection = `pullRequest(number: $n) { commits(first: 100) { nodes { commit { oid } } } }`
	pull, _ := l.askThread(ctx, number, api.Field{Selection: selection, Weight: 2})
	for _, listed := range pull.Commits.Nodes {
		if strings.HasPrefix(listed.Commit.OID, strings.ToLower(sha)) {
			return ok()
		}
	}
	if v := l.findCommit(ctx, sha); v.Status != verdict.OK {
		return v
	}
	// The commit exists. Whether a force-push has left it in the pull request, only the page can tell.
	return explain404(l.ownPage(ctx, mayWait).Verdict, verdict.MissingRevision, "the commit "+shortRef(sha)+" is not in #"+number)
}
