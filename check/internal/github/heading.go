package github

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

var (
	// ownAnchor matches the fragments that GitHub's page supplies around a document.
	ownAnchor = regexp.MustCompile(`^(?:readme|start-of-content|wiki-(?:body|wrapper|content|pages-box)|repo-content-\S+|\S+-ov-file|diff-[0-9a-f]{32}\S*|event-\d+|(?:user-content-)?fn(?:ref)?-\S+)$`)
	// otherTab matches a repository's page that shows, say, the licence in place of the README.
	otherTab = regexp.MustCompile(`[?&]tab=(\S+?)-ov-file`)
)

// headingName returns the heading that the link's fragment needs, if it needs one.
func (l link) headingName() string {
	if tab := otherTab.FindStringSubmatch(l.URL); tab != nil && tab[1] != "readme" || ownAnchor.MatchString(l.Fragment) {
		return ""
	}
	return web.AnchorName(l.Fragment)
}

// otherMarkup matches the documents besides Markdown that GitHub renders with heading anchors.
var otherMarkup = regexp.MustCompile(`(?i)\.(?:rst|adoc|asciidoc|asc|org|textile|rdoc|creole|mediawiki|wiki|pod)$`)

func isMarkdown(name string) bool {
	format := extract.FormatOf(name)
	return format == extract.FormatMarkdown || format == extract.FormatMDX
}

func (l link) checkHeading(ctx context.Context, at location, name string) verdict.Verdict {
	switch {
	case at.isFolder():
		if l.hasHeading(ctx, at.ref, path.Join(at.path, "README.md"), name) {
			return ok()
		}
		return l.ownPage(ctx).heading(name, "the folder's README")
	case otherMarkup.MatchString(at.path):
		return l.ownPage(ctx).heading(name, at.path)
	case !isMarkdown(at.path) || l.hasHeading(ctx, at.ref, at.path, name):
		return ok()
	}
	file := l.source(ctx, at.ref, at.path)
	if file.anchors == nil {
		return l.ownPage(ctx).heading(name, at.path)
	}
	// GitHub's own rendering has the last word on a slug.
	if file.anchors.Has(name) || l.ownPage(ctx).hasID(name) {
		return ok()
	}
	return missingHeading(name, at.path)
}

// hasHeading reports whether GraphQL's copy of a Markdown file has the heading.
// The copy may be cut short, which like any miss proves nothing.
func (l link) hasHeading(ctx context.Context, revision, file, name string) bool {
	expression := revision + ":" + file
	anchors := l.headings.Get(sourceKey{strings.ToLower(l.Repo), expression}, func() *extract.Anchors {
		blob := ask[struct{ Text string }](ctx, l.graph, l.Repo, field{selection: `object(expression: $a) { ... on Blob { text } }`, a: expression})
		if blob == nil {
			return nil
		}
		anchors, _ := extract.ReadAnchors(strings.NewReader(blob.Text), extract.FormatMarkdown)
		return anchors
	})
	return anchors != nil && anchors.Has(name)
}

func (p *page) hasID(name string) bool {
	return p.ids[strings.TrimPrefix(strings.ToLower(name), "user-content-")]
}

// heading returns what the page says of a heading in the document that it shows.
func (p *page) heading(name, document string) verdict.Verdict {
	switch {
	case p.Status != verdict.OK || p.hasID(name):
		return p.Verdict
	case p.rendered:
		return missingHeading(name, document)
	}
	return verdict.For(verdict.UnexpectedReply, "GitHub's page shows no document in which to look for #"+name)
}

func missingHeading(name, document string) verdict.Verdict {
	return verdict.For(verdict.MissingAnchor, document+" has no heading for #"+name)
}
