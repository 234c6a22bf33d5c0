package github

import (
	"context"
	"path"

	"github.com/linkvet/linkvet/check/internal/github/api"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// checkReadmeHeading looks for a heading in the README that a folder's page shows.
func (l *link) checkReadmeHeading(
	ctx context.Context, folder location, name string, shownBy pageFetcher,
) verdict.Verdict {
	readme := folder
	readme.path = path.Join(folder.path, "README.md")
	if l.askHeadings(ctx, readme).has(name) {
		return ok()
	}
	var listed bool
	readme.path, listed = l.findReadme(ctx, folder)
	switch {
	case isMarkdown(readme.path):
		return l.checkMarkdownHeading(ctx, readme, name, shownBy)
	case !listed || otherMarkup().MatchString(readme.path):
		return shownBy(ctx, mayWait).checkHeading(name, "the README")
	case shownBy(ctx, noWait).hasHeading(name):
		return ok()
	}
	return verdict.For(verdict.MissingAnchor, "there is no README with a heading for #"+name)
}

var readmeName = lazyregexp.New(`(?i)^readme(?:\.\w+)?$`)

// findReadme returns the path of a folder's README, if it has one, and whether the API could tell.
func (l *link) findReadme(ctx context.Context, folder location) (readme string, listed bool) {
	places := []string{folder.path}
	if folder.path == "" {
		places = []string{".github", "", "docs"} // in GitHub's order of preference
	}
	for _, place := range places {
		names, listed := l.listFolder(ctx, location{commit: folder.commit, ref: folder.ref, path: place})
		for _, name := range names {
			isBetter := readme == "" || isMarkdown(name)
			if readmeName().MatchString(name) && isBetter {
				readme = path.Join(place, name)
			}
		}
		if readme != "" || !listed {
			return readme, listed
		}
	}
	return "", true
}

type namedEntry struct{ Name string }

// listFolder asks GraphQL, and else REST. A folder that does not exist is empty.
func (l *link) listFolder(ctx context.Context, at location) (names []string, listed bool) {
	const selection = `object(expression: $a) { ... on Tree { entries { name } } }`
	var entries []namedEntry
	if tree, outcome := api.Ask[struct{ Entries []namedEntry }](ctx, l.api, l.Repo,
		api.Field{Selection: selection, A: at.revision() + ":" + at.path, Weight: textWeight}); tree != nil {
		entries = tree.Entries
	} else if outcome == api.Unanswered {
		reply := l.contents(ctx, at, api.JSON)
		if found := api.Decode[[]namedEntry](reply); found != nil {
			entries = *found
		} else if reply.Reason != verdict.NotFound {
			return nil, false
		}
	}
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names, true
}
