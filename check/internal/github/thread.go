package github

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A thread is an issue, a pull request or a discussion that was found.
type thread struct {
	verdict.Verdict
	at extract.GitHubAddress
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

func (l link) thread(ctx context.Context) verdict.Verdict {
	number := withoutPatchSuffix(l.Path[0])
	if strings.Contains(number, ".") {
		return l.pageVerdict(l.ownPage(ctx))
	}
	number = cmp.Or(strings.TrimLeft(number, "0"), "0")
	comment, hasComment := parseComment(l.Fragment, threadComments)

	found, listed := l.askThread(ctx, number, comment)
	if found == nil {
		found = l.confirmThread(ctx, number)
	}
	v := found.Verdict
	if v.Status != verdict.OK {
		return missing(v, verdict.MissingIssue, l.Repo+" has no issue, pull request or discussion "+number)
	}
	if found.at.Kind != extract.KindIssue {
		return verdict.For(verdict.UnexpectedReply, "GitHub redirects to a page that is not the thread")
	}
	v.ResolvedURL = siteURL(siteHost, slices.Concat([]string{found.at.Repo, string(found.at.View), found.at.Path[0]}, l.Path[1:])...) + l.rawFragment()
	if !strings.EqualFold(found.at.Repo, l.repository(ctx, l.Repo).name) {
		// Whether comments keep their ids in a transfer is unknown, so none is looked for.
		v.Repo, v.Suggestion = found.at.Repo, v.ResolvedURL
		v.Note(verdict.Transferred, "it was transferred to "+found.at.Repo+"#"+found.at.Path[0])
		return v
	}
	if len(l.Path) > 2 || len(l.Path) == 2 && !slices.Contains(pullTabs, l.Path[1]) {
		v = and(v, l.ownPage(ctx).Verdict)
	}
	if hasComment && !listed && v.Status != verdict.Broken {
		v = and(v, l.threadComment(ctx, comment, found.at))
	}
	return v
}

// askThread also reports whether the comment is among the thread's first ones.
func (l link) askThread(ctx context.Context, number string, comment comment) (found *thread, listed bool) {
	// A number past 32 bits would make GraphQL refuse the whole batch.
	n, err := strconv.ParseInt(number, 10, 32)
	if err != nil {
		return nil, false
	}
	selections := []string{issueSelection(comment.onIssue, comment.onPull), discussionSelection}
	if l.View == extract.ViewDiscussions {
		slices.Reverse(selections)
	}
	for _, selection := range selections {
		if node := ask[threadNode](ctx, l.graph, l.Repo, field{selection: selection, n: int32(n)}); node != nil {
			state := verdict.State(strings.ToLower(cmp.Or(node.IssueState, node.PullState, "open")))
			if node.Closed {
				state = verdict.Closed
			}
			return newThread(node.URL, node.Title, state), comment.id != "" && node.holds(comment.id)
		}
	}
	return nil, false
}

func newThread(address, title string, state verdict.State) *thread {
	at, _ := extract.ParseGitHub(address)
	return &thread{verdict.Verdict{Status: verdict.OK, Title: title, State: state}, at}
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
var pullAuthor = regexp.MustCompile(` by \S+$`)

// confirmThread finds what GraphQL cannot: transferred and deleted issues.
func (l link) confirmThread(ctx context.Context, number string) *thread {
	reply := l.rest(ctx, restRequest{path: []string{"issues", number}, tokenOnly: true})
	if issue := decode[restIssue](reply); issue != nil {
		if issue.PullRequest.MergedAt != "" {
			issue.State = verdict.Merged
		}
		return newThread(issue.HTMLURL, issue.Title, issue.State)
	}
	// REST does not know discussions, which leaves only GraphQL's null against
	// them. The page has the last word, where a visitor can see one.
	page := l.page(ctx, l.View, number)
	found := &thread{page.Verdict, page.at}
	if found.Title = page.subject(); strings.Contains(page.title, " · Pull Request #") {
		found.Title = pullAuthor.ReplaceAllString(found.Title, "")
	}
	if reply.Status == verdict.Broken && page.at.View != extract.ViewDiscussions && (reply.Reason == verdict.Gone || page.Reason == verdict.PrivateRepository) {
		found.Verdict = reply.Verdict
	}
	if found.Reason == verdict.Gone {
		found.Detail = "the issue was deleted, or the repository's issues are turned off"
	}
	return found
}
