package github

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

// maxRenames is how many names are followed for one file or folder.
const maxRenames = 12

// A removal is a commit that took a path away.
type removal struct {
	// before is the last version under that path.
	before location
	// after has the commit, and the new path unless the file or folder was deleted.
	after location
}

// A lineage is what has become of a file or folder on a branch.
type lineage struct {
	removals []removal
	// today has no entry if the last removal was a deletion.
	today location
}

// A renameSearch builds a lineage, one removal at a time.
type renameSearch struct {
	*link
	lineage
	branch location
}

// followRenames follows a version of a file or folder to the tip of a branch.
func (l *link) followRenames(ctx context.Context, from, branch location) (lineage, verdict.Lack) {
	s := &renameSearch{link: l, branch: branch}
	for at := from; len(s.removals) <= maxRenames; {
		today, later, lack := l.versionsAfter(ctx, at, branch.revision())
		next, wasRemoved := firstRemoval(at, later)
		switch {
		case lack != verdict.LacksNothing:
		case wasRemoved:
			next.after, lack = s.successorOf(ctx, next, later)
		case today.entry != nil:
			s.today = today
			return s.lineage, verdict.LacksNothing
		default:
			next, lack = s.findUnlistedRemoval(ctx, at)
		}
		if lack != verdict.LacksNothing {
			return s.lineage, lack
		}
		s.removals = append(s.removals, next)
		if next.after.path == "" {
			return s.lineage, verdict.LacksNothing
		}
		at = next.after
	}
	return s.lineage, verdict.LacksRequests
}

// deletion returns the commit that deleted the file or folder, if one is known to have.
func (g lineage) deletion() location {
	if g.today.entry != nil || len(g.removals) == 0 {
		return location{}
	}
	return g.removals[len(g.removals)-1].after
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

// lastRemoval returns the latest removal of a path that a branch lacks. Its before
// has no entry if the branch never had the path, and its after no commit if GitHub lists none.
func (l *link) lastRemoval(ctx context.Context, missing location) (last removal, _ verdict.Lack) {
	_, versions, lack := l.versionsOf(ctx, missing, time.Time{}, 2)
	for _, version := range versions {
		if version.entry != nil {
			last.before = version
			break
		}
		last.after = version
	}
	return last, lack
}

// successorOf returns what a removed path became: its new name, or the same name in one
// of its later versions, if it was put back. The path is empty if it was deleted for good.
func (s *renameSearch) successorOf(ctx context.Context, r removal, later []location) (location, verdict.Lack) {
	name, lack := s.newName(ctx, r.before, r.after.commit)
	next := location{commit: r.after.commit, date: r.after.date, path: name.Path}
	// A file is often split by renaming it and putting part of it back. As a whole it has then kept
	// its name, but cited lines may be in either part, and are followed back by the search for a move.
	_, citesLines := s.CitedLines()
	isRenamed := next.path != ""
	if isRenamed && citesLines {
		return next, lack
	}
	if lack != verdict.LacksNothing {
		return next, lack
	}
	if i := slices.Index(later, r.after); i > 0 && later[i-1].entry != nil {
		if isBack, lack := s.areAlike(ctx, r.before, later[i-1]); isBack || lack != verdict.LacksNothing {
			return later[i-1], lack
		}
	}
	if isRenamed {
		return next, verdict.LacksNothing
	}
	// A file may be copied in one commit of a pull request, and deleted in another.
	byPull, lack := s.successorByPull(ctx, r.before, r.after)
	if byPull.path != "" {
		return byPull, lack
	}
	return next, lack
}

// successorByPull returns what a version became in the whole of the pull request that has
// a commit. The result has no commit if there is no such pull request, or if that does not tell.
func (s *renameSearch) successorByPull(ctx context.Context, version, commit location) (location, verdict.Lack) {
	merge, lack := s.mergeOf(ctx, commit, s.branch)
	if merge.SHA == "" {
		return location{}, lack
	}
	// The pull request may have found it under an earlier name.
	names := []location{version}
	for _, earlier := range slices.Backward(s.removals) {
		names = append(names, earlier.before)
	}
	for _, old := range names {
		name, lack := s.newName(ctx, old, merge.SHA)
		if name != (newName{}) || lack != verdict.LacksNothing {
			return merge.at(name.Path), lack
		}
	}
	return location{}, verdict.LacksNothing
}

// findUnlistedRemoval is for a path that the branch lacks, though its history shows no removal since the version.
func (s *renameSearch) findUnlistedRemoval(ctx context.Context, at location) (found removal, lack verdict.Lack) {
	wasOnBranch := len(s.removals) > 0
	if wasOnBranch {
		// History leaves out a path that came and went within one pull request.
		found.before = at
		found.after, lack = s.successorByPull(ctx, at, at)
	} else {
		// A pull request that is older than the version may have removed its path.
		found, lack = s.lastRemoval(ctx, location{commit: s.branch.commit, path: at.path})
		wasOnBranch = found.before.entry != nil
		if wasOnBranch && found.after.commit != "" {
			found.after, lack = s.successorOf(ctx, found, nil)
		}
	}
	if isExplained := wasOnBranch && found.after.commit != ""; isExplained || lack != verdict.LacksNothing {
		return found, lack
	}
	// The version may be from a pull request that was squashed, or never merged.
	name, lack := s.findByContent(ctx, at, s.branch.commit)
	switch {
	case name != "":
		return removal{at, location{commit: s.branch.commit, date: s.branch.date, path: name}}, lack
	case wasOnBranch:
		lack = cmp.Or(lack, verdict.LacksHistory)
	}
	return removal{before: at}, lack
}
