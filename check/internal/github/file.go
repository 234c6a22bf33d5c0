package github

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// checkFile checks a blob, tree, blame or raw link.
func (l *link) checkFile(ctx context.Context) verdict.Verdict {
	at := l.locate(ctx)
	v := l.checkPath(ctx, &at)
	exists := v.Status == verdict.OK || v.Status == verdict.Moved
	if cited, citesLines := l.CitedLines(); citesLines && !at.isFolder() {
		if exists {
			v = combine(v, l.checkLines(ctx, at, cited))
		}
		l.noteCitation(ctx, &v, at, cited)
	} else if name := l.headingName(); exists && name != "" && isBrowsed(l.View) {
		v = combine(v, l.checkHeading(ctx, at, name))
	}
	if v.Reason == verdict.MissingPath && l.Kind == ghlink.File {
		l.noteReplacement(ctx, &v, at)
	}
	return v
}

// isBrowsed reports whether a view is blob or tree, which redirect to each other.
func isBrowsed(view ghlink.View) bool { return view == ghlink.ViewBlob || view == ghlink.ViewTree }

// checkPath finds out whether the link's path exists, and brings at up to date.
func (l *link) checkPath(ctx context.Context, at *location) verdict.Verdict {
	if at.entry == nil && !l.locateOverREST(ctx, at) {
		return l.confirmAsVisitor(ctx, at)
	}
	if l.isInDoubt(ctx, *at) {
		if page := l.ownPage(ctx, noWait); page.Status == verdict.OK {
			return l.verdictFromPage(ctx, page, at)
		} else if page.Reason == verdict.NotFound && at.entry != nil {
			return l.explainUnserved(ctx, page.Verdict, *at)
		}
	}
	isRawFolder := at.isFolder() && l.isOnRawHost()
	switch {
	case at.entry == nil && at.commit == "":
		return verdict.For(verdict.MissingRevision, l.missingRef(*at))
	case at.entry == nil || isRawFolder:
		return verdict.For(verdict.MissingPath, l.missingPath(*at))
	}
	v := verdict.Verdict{Status: verdict.OK, Title: at.headline}
	if l.Kind == ghlink.Permalink && l.View != ghlink.ViewRaw {
		v.ResolvedURL = l.resolvedURL(ctx, l.View, path.Join(at.commit, at.path))
	}
	return l.withRename(ctx, v, *at)
}

// isInDoubt reports whether GitHub might serve the link otherwise than the API's answers suggest.
func (l *link) isInDoubt(ctx context.Context, at location) bool {
	switch {
	case at.entry == nil: // Some longer ref may have the path.
		return l.Kind == ghlink.File && (at.commit == "" || !l.isWholeRef(ctx, at))
	case at.formerRef != "" && l.isOnRawHost(): // Raw files follow a renamed branch only at times.
		return true
	}
	// A submodule has no page of its own, and a folder has no blame and no raw form.
	isBrowsedFolder := at.isFolder() && isBrowsed(l.View)
	return at.entry.Type != blobObject && !isBrowsedFolder
}

// explainUnserved says why GitHub answers 404 for something that the API has.
func (l *link) explainUnserved(ctx context.Context, notFound verdict.Verdict, at location) verdict.Verdict {
	if at.formerRef == "" || at.entry.Type != blobObject {
		return explain404(notFound, verdict.MissingPath, l.missingPath(at))
	}
	notFound.Suggestion = l.urlAt(ctx, at)
	return explain404(notFound, verdict.MissingRevision,
		fmt.Sprintf("the branch %s is now %s, and raw files do not follow it", at.formerRef, at.ref))
}

func (l *link) withRename(ctx context.Context, v verdict.Verdict, at location) verdict.Verdict {
	if at.formerRef != "" {
		v.Note(verdict.Renamed, fmt.Sprintf("the branch %s is now %s", at.formerRef, at.ref))
		v.Suggestion = l.urlAt(ctx, at)
		v.ResolvedURL = v.Suggestion
	}
	return v
}

// confirmAsVisitor goes by the raw file, which is light but says nothing of folders, and then by the page.
func (l *link) confirmAsVisitor(ctx context.Context, at *location) verdict.Verdict {
	if l.View != ghlink.ViewTree {
		if file := l.download(ctx, *at); file.Reason != verdict.NotFound {
			return l.withRename(ctx, file.Verdict, *at)
		}
	}
	page := l.ownPage(ctx, l.waitPolicy(ctx))
	if page.Reason == verdict.NotFound {
		return l.explainMissingFile(ctx, page.Verdict, *at)
	}
	if page.Status != verdict.OK {
		return page.Verdict
	}
	return l.verdictFromPage(ctx, page, at)
}

// verdictFromPage learns from the redirects to a live page whether it is a folder's, and whether
// its branch was renamed.
func (l *link) verdictFromPage(ctx context.Context, page *visitedPage, at *location) verdict.Verdict {
	if at.entry == nil {
		*at = splitsOf(l.Address)[0]
	}
	areBothBrowsed := isBrowsed(page.at.View) && isBrowsed(l.View)
	sameView := page.at.View == l.View || areBothBrowsed
	sameRepo := strings.EqualFold(page.at.Repo, l.repository(ctx).name)
	if sameView && sameRepo && l.Kind == ghlink.File && page.at.Kind == ghlink.File &&
		!slices.Equal(page.at.Path, l.Path) {
		former := splitsOf(l.Address)[0].ref
		*at = splitsOf(page.at)[0]
		at.formerRef = former
	}
	if page.at.View == ghlink.ViewTree {
		at.entry = &treeEntry{Type: treeObject}
	}
	return l.withRename(ctx, page.Verdict, *at)
}

// explainMissingFile says whether it is the ref or the path that a page's 404 is about.
func (l *link) explainMissingFile(ctx context.Context, notFound verdict.Verdict, at location) verdict.Verdict {
	if at.commit != "" {
		return explain404(notFound, verdict.MissingPath, l.missingPath(at))
	}
	if !at.answered {
		for _, split := range splitsOf(l.Address) {
			if tree := l.viewPage(ctx, ghlink.ViewTree, split.ref, l.waitPolicy(ctx)); tree.Status == verdict.OK {
				return explain404(notFound, verdict.MissingPath, l.missingPath(split))
			} else if tree.Reason != verdict.NotFound {
				return notFound
			}
		}
	}
	return explain404(notFound, verdict.MissingRevision, l.missingRef(at))
}

func (l *link) missingPath(at location) string {
	switch {
	case at.path == "":
		return "the address names no file at " + shortRef(at.ref)
	case l.View == ghlink.ViewTree:
		return fmt.Sprintf("there is no folder %s at %s", at.path, shortRef(at.ref))
	}
	return fmt.Sprintf("there is no file %s at %s", at.path, shortRef(at.ref))
}

func (l *link) missingRef(at location) string {
	return fmt.Sprintf("%s has no commit, branch or tag %s", l.Repo, shortRef(at.ref))
}

// checkLines trusts GraphQL's count only for a hit. It is not documented what
// that makes of a huge file, or of a last line with no line break.
func (l *link) checkLines(ctx context.Context, at location, cited ghlink.LineRange) verdict.Verdict {
	if at.entry != nil && cited.Last <= at.entry.LineCount {
		return ok()
	}
	file := l.download(ctx, at)
	switch {
	case file.Reason == verdict.NotFound:
		return verdict.For(verdict.UnexpectedReply, "the file exists, but its text could not be fetched")
	case file.Status != verdict.OK || file.binary:
		return file.Verdict
	case !file.complete && cited.Last > file.lineCount:
		return verdict.For(verdict.TooLarge,
			fmt.Sprintf("line %d is not in as much of %s as could be read", cited.Last, at.path))
	}
	if detail := cited.PastEnd(at.path, file.lineCount, " at "+shortRef(at.ref)); detail != "" {
		return verdict.For(verdict.LineOutOfRange, detail)
	}
	return ok()
}
