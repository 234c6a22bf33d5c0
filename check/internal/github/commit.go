package github

import (
	"context"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A commitNode is a commit, or a ref or an annotated tag that leads to one through its target.
type commitNode struct {
	OID                    string
	MessageHeadline        string
	CommittedDate          time.Time
	File                   *treeEntry
	History                struct{ Nodes []commitNode }
	AssociatedPullRequests struct{ Nodes []mergedPull }
	Target                 *commitNode
	// isAnswered reports that GraphQL looked for it, whatever it found.
	isAnswered bool
}

// at returns the version of a path that File is about.
func (c commitNode) at(path string) location {
	return location{commit: c.OID, date: c.CommittedDate, path: path, entry: c.File}
}

// askCommit selects the fields in f on the commit that a revision names. It has no OID if there is none.
func (l *link) askCommit(ctx context.Context, revision string, f api.Field) commitNode {
	commit := "... on Commit { oid " + f.Selection + " }"
	commitOrTag := "{ " + commit + " ... on Tag { target { " + commit + " } } }"
	f.A = revision
	f.Selection = "object(expression: $a) " + commitOrTag
	// A name with a slash is a ref's, and only this field is documented to take one.
	if strings.Contains(revision, "/") {
		f.Selection = "ref(qualifiedName: $a) { target " + commitOrTag + " }"
	}
	node, outcome := api.Ask[commitNode](ctx, l.api, l.Repo, f)
	for node.Target != nil {
		node = *node.Target
	}
	node.isAnswered = outcome != api.Unanswered
	return node
}

func (l *link) askRevision(ctx context.Context, name string) commitNode {
	return l.askCommit(ctx, name, api.Field{Selection: "messageHeadline"})
}

func (l *link) hasRef(ctx context.Context, qualifiedName string) bool {
	ref, _ := api.Ask[namedEntry](ctx, l.api, l.Repo, api.Field{Selection: `ref(qualifiedName: $a) { name }`, A: qualifiedName})
	return ref.Name != ""
}

var fullSHA = lazyregexp.New(`^[0-9a-f]{40}$`)

func shortRef(ref string) string {
	if fullSHA().MatchString(ref) {
		return ref[:7]
	}
	return ref
}

func isHex(text string) bool { return ascii.Every(text, ascii.IsHex) }

func (l *link) checkCommit(ctx context.Context) verdict.Verdict {
	if len(l.Path) > 1 {
		return l.checkRepositoryPage(ctx)
	}
	name := withoutPatchSuffix(l.Path[0])
	v := l.findCommit(ctx, name)
	if comment, ok := parseComment(l.Fragment, commitComments); ok && v.Status == verdict.OK {
		return combine(v, l.confirmComment(ctx, comment, name, ghlink.ViewCommit, name))
	}
	return v
}

func (l *link) findCommit(ctx context.Context, name string) verdict.Verdict {
	if node := l.askRevision(ctx, name); node.OID != "" {
		return verdict.Verdict{
			Status: verdict.OK, Title: node.MessageHeadline, ResolvedURL: l.resolvedURL(ctx, ghlink.ViewCommit, node.OID),
		}
	}
	detail := "the commit " + name + " is not in " + l.Repo
	if sha, isAnswered := l.restSHA(ctx, name); sha != "" {
		return verdict.Verdict{Status: verdict.OK, ResolvedURL: l.resolvedURL(ctx, ghlink.ViewCommit, sha)}
	} else if isAnswered {
		return verdict.For(verdict.MissingRevision, detail)
	}
	page := l.viewPage(ctx, ghlink.ViewCommit, name, l.waitPolicy(ctx))
	v := explain404(page.Verdict, verdict.MissingRevision, detail)
	v.Title = page.subject()
	return v
}

// restSHA returns the full SHA of a revision, or "" if there is none.
func (l *link) restSHA(ctx context.Context, revision string) (sha string, isAnswered bool) {
	reply := l.rest(ctx, api.Request{Path: "commits/" + revision, Accept: api.SHA, TokenOnly: true})
	if reply.Status == verdict.OK && fullSHA().Match(reply.Body) {
		return string(reply.Body), true
	}
	// 409 is an empty repository.
	return "", reply.HTTPStatus == http.StatusUnprocessableEntity || reply.HTTPStatus == http.StatusConflict
}

func withoutPatchSuffix(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".patch"), ".diff")
}

// checkComparison checks both ends. One in another fork is left to the page.
func (l *link) checkComparison(ctx context.Context) verdict.Verdict {
	detail := "an end of the comparison " + withoutPatchSuffix(strings.Join(l.Path, "/")) + " does not exist"
	for _, name := range l.revisions() {
		if name == "" || l.askRevision(ctx, name).OID == "" {
			return l.confirmRevisionPage(ctx, name, detail)
		}
	}
	return ok()
}

// confirmRevisionPage checks a page that needs a revision which GraphQL did not
// find. If the page cannot be had at once, REST may still prove the miss.
func (l *link) confirmRevisionPage(ctx context.Context, revision, detail string) verdict.Verdict {
	// A page understands more than REST does, such as OWNER:BRANCH and main@{1day}.
	if revision != "" && !strings.ContainsAny(revision, ":@^~") && l.tokenSees(ctx) {
		if page := l.ownPage(ctx, noWait); isDecided(page.Verdict) {
			return explain404(l.pageVerdict(page), verdict.MissingRevision, detail)
		}
		if sha, isAnswered := l.restSHA(ctx, revision); isAnswered && sha == "" {
			return verdict.For(verdict.MissingRevision, detail)
		}
	}
	return explain404(l.checkRepositoryPage(ctx), verdict.MissingRevision, detail)
}

// checkHistory checks the list of a revision's commits. A path after it may have been deleted, and still has a history.
func (l *link) checkHistory(ctx context.Context) verdict.Verdict {
	at := l.locate(ctx)
	if isRevision := at.commit != "" && at.path == ""; isRevision || at.entry != nil {
		return ok()
	}
	revision := "" // Only the page can tell where a ref ends and a path begins.
	if len(l.Path) == 1 && path.Ext(l.Path[0]) != ".atom" {
		revision = l.Path[0]
		if l.rest(ctx, api.Request{Path: "branches/" + revision, TokenOnly: true}).Status == verdict.OK {
			return ok() // The branch was renamed.
		}
	}
	return l.confirmRevisionPage(ctx, revision, l.Repo+" has no history of "+strings.Join(l.Path, "/"))
}
