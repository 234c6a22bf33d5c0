package github

import (
	"context"
	"path"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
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

func (l *link) checkHeading(ctx context.Context, at location, name string) verdict.Verdict {
	switch {
	case at.isFolder():
		return l.checkReadmeHeading(ctx, at, name)
	case isMarkdown(at.path):
		return l.checkMarkdownHeading(ctx, at, name)
	case otherMarkup().MatchString(at.path):
		return l.ownPage(ctx, mayWait).checkHeading(name, at.path)
	case document.IsMedia(at.path):
		return ok()
	}
	return verdict.For(verdict.AnchorNotChecked, "GitHub shows no headings in "+at.path+", in which to look for #"+name)
}

func (l *link) checkMarkdownHeading(ctx context.Context, at location, name string) verdict.Verdict {
	file := l.askText(ctx, at)
	if !file.hasHeading(name) && !file.hasAllHeadings() {
		file = l.download(ctx, at)
	}
	if file.hasHeading(name) {
		return ok()
	}
	// GitHub's own rendering has the last word on a slug.
	if page := l.ownPage(ctx, l.waitPolicy(ctx)); page.hasHeading(name) || !file.hasAllHeadings() {
		return page.checkHeading(name, at.path)
	}
	return missingHeading(name, at.path)
}

// checkReadmeHeading looks for a heading in the README that a folder's page shows.
func (l *link) checkReadmeHeading(ctx context.Context, folder location, name string) verdict.Verdict {
	readme := location{ref: folder.ref, commit: folder.commit, path: path.Join(folder.path, "README.md")}
	if l.askText(ctx, readme).hasHeading(name) {
		return ok()
	}
	var isListed bool
	readme.path, isListed = l.findReadme(ctx, folder)
	switch {
	case isMarkdown(readme.path):
		return l.checkMarkdownHeading(ctx, readme, name)
	case !isListed || otherMarkup().MatchString(readme.path):
		return l.ownPage(ctx, mayWait).checkHeading(name, "the README")
	case l.ownPage(ctx, noWait).hasHeading(name):
		return ok()
	}
	return verdict.For(verdict.MissingAnchor, "there is no README with a heading for #"+name)
}

var readmeName = lazyregexp.New(`(?i)^readme(?:\.\w+)?$`)

// findReadme returns the path of a folder's README, if it has one, and whether the API could tell.
func (l *link) findReadme(ctx context.Context, folder location) (readme string, isListed bool) {
	places := []string{folder.path}
	if folder.path == "" {
		places = []string{".github", "", "docs"} // in GitHub's order of preference
	}
	for _, place := range places {
		entries, isListed := l.listFolder(ctx, location{commit: folder.commit, ref: folder.ref, path: place})
		for _, entry := range entries {
			if isBetter := readme == "" || isMarkdown(entry.Name); isBetter && readmeName().MatchString(entry.Name) {
				readme = path.Join(place, entry.Name)
			}
		}
		if readme != "" || !isListed {
			return readme, isListed
		}
	}
	return "", true
}

type namedEntry struct{ Name string }

// listFolder asks GraphQL, and else REST. A folder that does not exist is empty.
func (l *link) listFolder(ctx context.Context, at location) (entries []namedEntry, isListed bool) {
	const selection = `object(expression: $a) { ... on Tree { entries { name } } }`
	tree, outcome := api.Ask[struct{ Entries []namedEntry }](ctx, l.api, l.Repo,
		api.Field{Selection: selection, A: at.revision() + ":" + at.path, Weight: textWeight})
	if outcome != api.Unanswered {
		return tree.Entries, true
	}
	reply := l.contents(ctx, at, api.JSON)
	entries, isListed = api.Decode[[]namedEntry](reply)
	return entries, isListed || reply.Reason == verdict.NotFound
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
