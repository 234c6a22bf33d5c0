package github

import (
	"context"
	"net/http"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// commitNode is a commit, or an annotated tag with the commit as its target.
type commitNode struct {
	OID             string
	MessageHeadline string
	File            *treeEntry
	Target          *commitNode
}

// onCommit selects fields of the commit that the revision $a names.
func onCommit(fields string) string {
	commit := "... on Commit { oid " + fields + " }"
	return "object(expression: $a) { " + commit + " ... on Tag { target { " + commit + " } } }"
}

// askCommit returns nil unless the field leads to a commit.
func (l link) askCommit(ctx context.Context, f field) *commitNode {
	node := ask[commitNode](ctx, l.graph, l.Repo, f)
	if node != nil && node.Target != nil {
		node = node.Target
	}
	if node == nil || node.OID == "" {
		return nil
	}
	return node
}

func (l link) revision(ctx context.Context, name string) *commitNode {
	return l.askCommit(ctx, field{selection: onCommit("messageHeadline"), a: name})
}

func (l link) hasRef(ctx context.Context, qualifiedName string) bool {
	return ask[struct{}](ctx, l.graph, l.Repo, field{selection: `ref(qualifiedName: $a) { name }`, a: qualifiedName}) != nil
}

var fullSHA = regexp.MustCompile(`^[0-9a-f]{40}$`)

func (l link) commit(ctx context.Context) verdict.Verdict {
	if len(l.Path) > 1 {
		return l.pageVerdict(l.ownPage(ctx))
	}
	name := withoutPatchSuffix(l.Path[0])
	v := l.findCommit(ctx, name)
	if comment, ok := parseComment(l.Fragment, commitComments); ok && v.Status == verdict.OK {
		return and(v, l.confirmComment(ctx, comment, name, extract.ViewCommit, name))
	}
	return v
}

func (l link) findCommit(ctx context.Context, name string) verdict.Verdict {
	if node := l.revision(ctx, name); node != nil {
		return verdict.Verdict{Status: verdict.OK, Title: node.MessageHeadline, ResolvedURL: l.urlIn(ctx, extract.ViewCommit, node.OID)}
	}
	detail := "the commit " + name + " is not in " + l.Repo
	reply := l.rest(ctx, restRequest{path: []string{"commits", name}, accept: acceptSHA, tokenOnly: true})
	switch {
	case reply.Status == verdict.OK && fullSHA.Match(reply.body):
		return verdict.Verdict{Status: verdict.OK, ResolvedURL: l.urlIn(ctx, extract.ViewCommit, string(reply.body))}
	case reply.HTTPStatus == http.StatusUnprocessableEntity || reply.HTTPStatus == http.StatusConflict: // 409 is an empty repository.
		return verdict.For(verdict.MissingRevision, detail)
	}
	page := l.page(ctx, extract.ViewCommit, name)
	v := missing(page.Verdict, verdict.MissingRevision, detail)
	v.Title = page.subject()
	return v
}

func withoutPatchSuffix(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".patch"), ".diff")
}

var comparison = regexp.MustCompile(`\.{2,3}`)

// compare checks both ends of a comparison. One in another fork is left to the page.
func (l link) compare(ctx context.Context) verdict.Verdict {
	ends := withoutPatchSuffix(strings.Join(l.Path, "/"))
	found := ends != ""
	for _, name := range comparison.Split(ends, 2) {
		found = found && l.revision(ctx, name) != nil
	}
	if found {
		return ok()
	}
	return missing(l.pageVerdict(l.ownPage(ctx)), verdict.MissingRevision, "an end of the comparison "+ends+" does not exist")
}
