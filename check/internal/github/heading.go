package github

import (
	"bytes"
	"context"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var (
	// ownAnchor matches the fragments that GitHub's page supplies around a document.
	ownAnchor = lazyregexp.New(`^(?:readme|start-of-content|wiki-(?:body|wrapper|content|pages-box)|repo-content-\S+|` +
		`\S+-ov-file|diff-[0-9a-f]{32}\S*|event-\d+|(?:user-content-)?fn(?:ref)?-\S+)$`)
	// otherTab matches a repository's page that shows, say, the licence in place of the README.
	otherTab = lazyregexp.New(`[?&]tab=(\S+?)-ov-file`)
)

// headingName returns the heading that the link's fragment needs, if it needs one.
func (l *link) headingName() string {
	if l.Fragment == "" || ownAnchor().MatchString(l.Fragment) {
		return ""
	}
	if tab := otherTab().FindStringSubmatch(l.URL); tab != nil && tab[1] != "readme" {
		return ""
	}
	return address.AnchorName(l.Fragment)
}

// otherMarkup matches the documents besides Markdown that GitHub renders with heading anchors.
var otherMarkup = lazyregexp.New(`(?i)\.(?:rst|adoc|asciidoc|asc|org|textile|rdoc|creole|mediawiki|wiki|pod)$`)

func isMarkdown(name string) bool { return document.FormatOf(name).IsMarkdown() }

// headings are those of a Markdown file, or of as much of it as could be read.
type headings struct {
	anchors  *extract.Anchors
	complete bool
	size     int // an estimate, in bytes
}

func readHeadings(text []byte, complete bool) headings {
	const anchorBytes = 60
	anchors, err := extract.ReadAnchors(bytes.NewReader(text), extract.FormatMarkdown)
	return headings{anchors, complete && err == nil, entryBytes + anchorBytes*bytes.Count(text, []byte("#"))}
}

func (h headings) has(name string) bool { return h.anchors != nil && h.anchors.Has(name) }

func headingsSize(key fileKey, h headings) int {
	if h.anchors == nil {
		return memo.Discard
	}
	return h.size + len(key.file)
}

// A pageFetcher fetches the page that shows a document.
type pageFetcher func(context.Context, waitPolicy) *visitedPage

func (l *link) checkHeading(ctx context.Context, at location, name string) verdict.Verdict {
	switch {
	case at.isFolder():
		return l.checkReadmeHeading(ctx, at, name, l.ownPage)
	case isMarkdown(at.path):
		return l.checkMarkdownHeading(ctx, at, name, l.ownPage)
	case otherMarkup().MatchString(at.path):
		return l.ownPage(ctx, mayWait).checkHeading(name, at.path)
	case document.IsMedia(at.path):
		return ok()
	}
	return verdict.For(verdict.AnchorNotChecked, "GitHub shows no headings in "+at.path+", in which to look for #"+name)
}

func (l *link) checkMarkdownHeading(
	ctx context.Context, at location, name string, shownBy pageFetcher,
) verdict.Verdict {
	found := l.askHeadings(ctx, at)
	if !found.has(name) && !found.complete {
		found = l.download(ctx, at).headings
	}
	if found.has(name) {
		return ok()
	}
	// GitHub's own rendering has the last word on a slug.
	if page := shownBy(ctx, l.waitPolicy(ctx)); page.hasHeading(name) || !found.complete {
		return page.checkHeading(name, at.path)
	}
	return missingHeading(name, at.path)
}

// textWeight keeps the text of a batch's files well within what a reply may hold.
const textWeight = 4

// askHeadings reads GraphQL's copy of a Markdown file, which may be cut short.
func (l *link) askHeadings(ctx context.Context, at location) headings {
	return l.headings.Get(l.keyOf(at), func() headings {
		blob, _ := api.Ask[struct {
			Text        *string
			IsTruncated bool
		}](ctx, l.api, l.Repo, api.Field{
			Selection: `object(expression: $a) { ... on Blob { text isTruncated } }`,
			A:         at.revision() + ":" + at.path, Weight: textWeight,
		})
		if blob == nil || blob.Text == nil {
			return headings{}
		}
		return readHeadings([]byte(*blob.Text), !blob.IsTruncated)
	})
}

// checkHeading returns what the page says of a heading in the document that it shows.
func (p *visitedPage) checkHeading(name, shown string) verdict.Verdict {
	switch {
	case p.Status != verdict.OK || p.hasHeading(name):
		return p.Verdict
	case p.rendered:
		return missingHeading(name, shown)
	}
	return verdict.For(verdict.AnchorNotChecked, "GitHub's page shows no document in which to look for #"+name)
}

func missingHeading(name, shown string) verdict.Verdict {
	return verdict.For(verdict.MissingAnchor, shown+" has no heading for #"+name)
}
