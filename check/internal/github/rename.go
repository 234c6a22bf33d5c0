package github

import (
	"context"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// maxRenames is how many names are followed for one file or folder.
const maxRenames = 12

// A removal is a commit that took a path, or some of its lines, away.
type removal struct {
	// before is the last version that had them.
	before location
	// after has the commit, and the new path unless the file or folder was deleted.
	after location
}

// A lineage is what has become of a file or folder on a branch.
type lineage struct {
	removals []removal
	// Either today has an entry, or deletion has the commit that deleted it, if one is known to have.
	today, deletion location
}

// followRenames follows a version of a file or folder to the tip of the branch.
func (t *trace) followRenames(ctx context.Context, at location) lineage {
	var removals []removal
	for len(removals) <= maxRenames {
		today, later := t.versionsAfter(ctx, at, t.branch.revision())
		next, wasRemoved := firstRemoval(at, later)
		switch {
		case t.hasStopped():
		case wasRemoved:
			next.after = t.successorOf(ctx, next, removals, later)
		case today.entry != nil:
			return lineage{removals: removals, today: today}
		default:
			next = t.findUnlistedRemoval(ctx, at, removals)
		}
		removals = append(removals, next)
		if at = next.after; at.path == "" || t.hasStopped() {
			return lineage{removals: removals, deletion: at}
		}
	}
	t.stop(verdict.LacksRequests)
	return lineage{}
}

// firstRemoval returns the earliest among the versions that came after start, which are newest
// first. Any later one is of another file that was given the same name.
func firstRemoval(start location, later []location) (removal, bool) {
	before := start
	for _, version := range slices.Backward(later) {
		if version.entry == nil {
			return removal{before, version}, true
		}
		before = version
	}
	return removal{}, false
}

// lastRemoval returns the latest removal of a path that the branch lacks. Its before
// has no entry if the branch never had the path, and its after no commit if GitHub lists none.
func (t *trace) lastRemoval(ctx context.Context, path string) (last removal) {
	_, versions := t.versionsOf(ctx, location{commit: t.branch.commit, path: path}, time.Time{}, 2)
	for _, version := range versions {
		if version.entry != nil {
			last.before = version
			break
		}
		last.after = version
	}
	return last
}

// successorOf returns what a removed path became: its new name, or the same name in one
// of its later versions, if it was put back. The path is empty if it was deleted for good.
func (t *trace) successorOf(ctx context.Context, r removal, earlier []removal, later []location) location {
	next := r.after
	next.path = t.newName(ctx, r.before, r.after.commit).Path
	// A file is often split by renaming it and putting part of it back. As a whole it has then kept
	// its name, but cited lines may be in either part, and are followed back by the search for a move.
	if _, citesLines := t.CitedLines(); citesLines && next.path != "" {
		return next
	}
	if i := slices.Index(later, r.after); i > 0 && later[i-1].entry != nil && t.areAlike(ctx, r.before, later[i-1]) {
		return later[i-1]
	}
	if next.path == "" {
		// A file may be copied in one commit of a pull request, and deleted in another.
		if byPull := t.successorByPull(ctx, r, earlier); byPull.path != "" {
			return byPull
		}
	}
	return next
}

// successorByPull returns what a version became in the whole of the pull request that removed
// it. The result has no commit if there is no such pull request, or if that does not tell.
func (t *trace) successorByPull(ctx context.Context, r removal, earlier []removal) location {
	if merge := t.mergeOf(ctx, r.after); merge.Commit != "" {
		// The pull request may have found it under an earlier name.
		for _, old := range slices.Backward(append(slices.Clip(earlier), r)) {
			if name := t.newName(ctx, old.before, merge.Commit); name.Path != "" || name.IsDeleted {
				return merge.at(name.Path)
			}
		}
	}
	return location{}
}

// findUnlistedRemoval is for a path that the branch lacks, though its history shows no removal since the version.
func (t *trace) findUnlistedRemoval(ctx context.Context, at location, earlier []removal) (found removal) {
	wasOnBranch := len(earlier) > 0
	if wasOnBranch {
		// History leaves out a path that came and went within one pull request.
		found = removal{at, t.successorByPull(ctx, removal{at, at}, earlier)}
	} else {
		// A pull request that is older than the version may have removed its path.
		found = t.lastRemoval(ctx, at.path)
		wasOnBranch = found.before.entry != nil
		if wasOnBranch && found.after.commit != "" {
			found.after = t.successorOf(ctx, found, nil, nil)
		}
	}
	if wasOnBranch && found.after.commit != "" {
		return found
	}
	// The version may be from a pull request that was squashed, or never merged.
	if name := t.findByContent(ctx, at, t.branch.commit); name != "" {
		return removal{at, location{commit: t.branch.commit, date: t.branch.date, path: name}}
	}
	if wasOnBranch {
		t.stop(verdict.LacksHistory)
	}
	return removal{before: at}
}
