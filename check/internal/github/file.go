package github

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// maxRefSegments is how many segments are tried as the ref. Longer refs are
// still found, from raw files and pages, which do the splitting themselves.
const maxRefSegments = 4

type treeEntry struct {
	Type      objectType
	LineCount int
}

// An objectType is one of git's. That of a submodule is neither of these.
type objectType string

const (
	blobObject objectType = "blob"
	treeObject objectType = "tree"
)

// A location is a link's segments split into ref and path, as far as that is known.
type location struct {
	ref, path string
	commit    string     // the full SHA, if GraphQL found the ref
	entry     *treeEntry // nil until the path is known to exist
}

func (at location) isFolder() bool { return at.entry != nil && at.entry.Type == treeObject }

// file checks a blob, tree, blame or raw link.
func (l link) file(ctx context.Context) verdict.Verdict {
	at := l.locate(ctx)
	v := ok()
	// A folder has no blame and no raw form.
	if at.entry == nil || at.entry.Type != blobObject && (!at.isFolder() || !browses(l.View)) {
		if v = l.confirmFile(ctx, &at); v.Status != verdict.OK && v.Status != verdict.Moved {
			return v
		}
	} else if l.Kind == extract.KindPermalink && l.View != extract.ViewRaw {
		v.ResolvedURL = l.urlIn(ctx, l.View, path.Join(at.commit, at.path))
	}
	if l.View == extract.ViewRaw {
		return v
	}
	if cited, isLines := lines.Parse(l.Fragment); isLines && !at.isFolder() {
		if v = and(v, l.checkLines(ctx, at, cited)); v.Status != verdict.Broken && l.drift && l.Kind == extract.KindPermalink {
			l.noteDrift(ctx, &v, at, cited)
		}
	} else if name := l.headingName(); name != "" && l.View != extract.ViewBlame {
		v = and(v, l.checkHeading(ctx, at, name))
	}
	return v
}

// splits returns the ways in which the segments can be a ref and a path, shortest ref first.
func (l link) splits() []location {
	first, last := 1, maxRefSegments
	if l.Kind == extract.KindPermalink {
		last = 1
	} else if l.Path[0] == "refs" && len(l.Path) > 2 {
		first, last = first+2, last+2 // refs/heads/ or refs/tags/
	}
	var all []location
	for n := first; n <= min(last, len(l.Path)); n++ {
		all = append(all, location{ref: strings.Join(l.Path[:n], "/"), path: strings.Join(l.Path[n:], "/")})
	}
	return all
}

// locate asks GraphQL for each split until one names something. A ref that
// lacks the path settles nothing: the tag v2 can stand beside the branch v2/dev.
func (l link) locate(ctx context.Context) location {
	splits := l.splits()
	best := splits[0]
	for _, at := range splits {
		if at = l.lookUp(ctx, at); at.entry != nil {
			return at
		} else if best.commit == "" && at.commit != "" {
			best = at
		}
	}
	return best
}

// lookUp returns the location with what GraphQL knows of it.
func (l link) lookUp(ctx context.Context, at location) location {
	if at.path == "" {
		if node := l.revision(ctx, at.ref); node != nil {
			if at.commit = node.OID; l.View == extract.ViewTree {
				at.entry = &treeEntry{Type: treeObject}
			}
		}
		return at
	}
	fields := "file(path: $b) { type }"
	if _, isLines := lines.Parse(l.Fragment); isLines {
		fields = "file(path: $b) { type lineCount }"
	}
	if node := l.askCommit(ctx, field{selection: onCommit(fields), a: at.ref, b: at.path}); node != nil {
		at.commit, at.entry = node.OID, node.File
	}
	return at
}

// browses reports whether a view is blob or tree, which redirect to each other.
func browses(view extract.View) bool { return view == extract.ViewBlob || view == extract.ViewTree }

// confirmFile finds out whether the path exists, and brings at up to date.
func (l link) confirmFile(ctx context.Context, at *location) verdict.Verdict {
	// REST spares the pages, whose limit for visitors a token does not lift.
	if at.commit != "" && at.entry == nil && at.path != "" && l.isOnlySplit(ctx, at.ref) {
		reply := l.rest(ctx, restRequest{path: []string{"contents", at.path}, query: url.Values{"ref": {at.commit}}, accept: acceptRaw, tokenOnly: true})
		if reply.Reason == verdict.NotFound {
			return verdict.For(verdict.MissingPath, missingPath(*at))
		}
	}
	// A raw file is light, but says nothing of folders. It may also go on
	// serving a branch's old name, so after a miss in GraphQL the page must speak.
	if l.View != extract.ViewTree && !l.tokenSees(ctx) {
		if file := l.source(ctx, at.ref, at.path); file.Reason != verdict.NotFound {
			return file.Verdict
		}
	}

	page := l.ownPage(ctx)
	if page.Reason == verdict.NotFound {
		return l.explainMissingFile(ctx, page.Verdict, *at)
	}
	v := page.Verdict
	if page.at.View == extract.ViewTree {
		at.entry = &treeEntry{Type: treeObject}
	}
	sameView := page.at.View == l.View || browses(page.at.View) && browses(l.View)
	if v.Status == verdict.OK && l.Kind == extract.KindFile && page.at.Kind == extract.KindFile && sameView && !slices.Equal(page.at.Path, l.Path) {
		old := at.ref
		*at = link{l.Checker, page.at}.splits()[0]
		v.Note(verdict.Renamed, fmt.Sprintf("the branch %s is now %s", old, at.ref))
		v.Suggestion = l.withQueryAndFragment(page.url)
		v.ResolvedURL = v.Suggestion
	}
	return v
}

// isOnlySplit reports whether no longer ref need be considered. Git allows no
// branch below another, and a private repository has no page to ask instead.
func (l link) isOnlySplit(ctx context.Context, ref string) bool {
	return len(l.splits()) == 1 || ref == "HEAD" || l.hasRef(ctx, "refs/heads/"+ref) || l.repository(ctx, l.Repo).private
}

func (l link) withQueryAndFragment(page *url.URL) string {
	address, _, _ := strings.Cut(page.String(), "?")
	if at := strings.IndexAny(l.URL, "?#"); at >= 0 {
		address += l.URL[at:]
	}
	return address
}

// explainMissingFile says whether it is the ref or the path that a 404 is about.
func (l link) explainMissingFile(ctx context.Context, notFound verdict.Verdict, at location) verdict.Verdict {
	if at.commit != "" {
		return missing(notFound, verdict.MissingPath, missingPath(at))
	}
	if !l.tokenSees(ctx) {
		for _, split := range l.splits() {
			if tree := l.page(ctx, extract.ViewTree, split.ref); tree.Status == verdict.OK {
				return missing(notFound, verdict.MissingPath, missingPath(split))
			} else if tree.Reason != verdict.NotFound {
				return notFound
			}
		}
	}
	return missing(notFound, verdict.MissingRevision, fmt.Sprintf("%s has no commit, branch or tag %s", l.Repo, shortRef(at.ref)))
}

func missingPath(at location) string {
	if at.path == "" {
		return "the address names no file at " + shortRef(at.ref)
	}
	return fmt.Sprintf("there is no file %s at %s", at.path, shortRef(at.ref))
}

func shortRef(ref string) string {
	if fullSHA.MatchString(ref) {
		return ref[:7]
	}
	return ref
}

// checkLines trusts GraphQL's count only for a hit. It is not documented what
// that makes of a huge file, or of a last line with no line break.
func (l link) checkLines(ctx context.Context, at location, cited lines.Range) verdict.Verdict {
	if at.entry != nil && cited.Last <= at.entry.LineCount {
		return ok()
	}
	file := l.source(ctx, at.ref, at.path)
	switch {
	case file.Reason == verdict.NotFound:
		return verdict.For(verdict.UnexpectedReply, "the file exists, but its text could not be fetched")
	case file.Status != verdict.OK || file.binary:
		return file.Verdict
	case !file.complete && cited.Last > len(file.lines):
		return verdict.For(verdict.TooLarge, fmt.Sprintf("line %d is not in as much of %s as could be read", cited.Last, at.path))
	}
	return cited.Check(at.path, len(file.lines), " at "+shortRef(at.ref))
}
