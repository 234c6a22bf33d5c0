package github

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

const (
	// maxSearches bounds the searches that run at once, each of which holds a file.
	maxSearches = 32
	// maxReads is how many versions of files one search may read.
	maxReads = 120
	// Lines that keep minEditedLikeness through one commit were edited by it, and not removed.
	minEditedLikeness = 0.4
)

// A moveSearch bisects a file's history for the commit that took cited lines out
// of it, and looks for them in the other files of that commit.
type moveSearch struct {
	*trace
	citation drift.Citation
	// A version has the lines if their likeness is above threshold.
	threshold float64
	reads     int
}

// findMove finds out where the lines of a version went, given its file's lineage and their
// likeness today. The fact has no Path if they were deleted, and is zero if they never reached the branch.
func (t *trace) findMove(ctx context.Context, from location, lines ghlink.LineRange, file lineage, likeness float64) fact {
	s := &moveSearch{trace: t.traceOn(t.branch), threshold: (1 + likeness) / 2}
	question := fmt.Sprintf("moved %s %s %s %.1f", from.commit, from.path, lines.Fragment(), s.threshold)
	if t.isVisitor() {
		question += " without pull requests"
	}
	found := s.recall(question, func() fact {
		if s.require(s.searches.Acquire(ctx, 1) == nil); s.hasStopped() {
			return fact{}
		}
		defer s.searches.Release(1)
		var hasLines bool
		if s.citation, hasLines = drift.Cite(s.read(ctx, from), lines); !hasLines {
			s.stop(verdict.LacksText)
		} else if last, isFound := s.lastHolder(ctx, from, file); isFound {
			return s.destination(ctx, last)
		}
		s.stop(verdict.LacksHistory) // A pull request may yet be merged, so this is no fact to keep.
		return fact{}
	})
	// Once the lines are found, a stop has only kept a closer match from being found.
	if found.Path == "" && s.lack != verdict.LacksHistory {
		t.stop(s.lack)
	}
	return found
}

// read returns the text of a version. A binary file has none, and nor has any once the search has stopped.
func (s *moveSearch) read(ctx context.Context, at location) []byte {
	if s.reads++; s.reads > maxReads {
		s.stop(verdict.LacksRequests)
	}
	text, _ := s.textOf(ctx, at)
	return text
}

func (s *moveSearch) holds(ctx context.Context, version location) bool {
	return version.path != "" && s.citation.In(s.read(ctx, version)).Likeness > s.threshold
}

// lastHolder returns the commit that took the lines away, and the version before it.
func (s *moveSearch) lastHolder(ctx context.Context, from location, file lineage) (removal, bool) {
	for _, r := range file.removals {
		if !s.holds(ctx, r.before) {
			return s.bisect(ctx, from, r.before)
		}
		if !s.holds(ctx, r.after) {
			return r, r.after.commit != ""
		}
		from = r.after
	}
	return s.bisect(ctx, from, file.today)
}

// bisect searches between a version that has the lines and a later one of the same path that lacks them.
func (s *moveSearch) bisect(ctx context.Context, with, without location) (removal, bool) {
	for {
		suspect, isFound := s.firstWithout(ctx, with, without)
		if !isFound || s.hasStopped() {
			return removal{}, false
		}
		// History mixes parallel branches, so only the commit's own parent can confirm it.
		parent := s.parentOf(ctx, suspect)
		if parent.entry == nil || s.holds(ctx, parent) {
			return removal{before: parent, after: suspect}, parent.entry != nil
		}
		without = parent
	}
}

// firstWithout returns the oldest version in a page of history, going back from one that lacks the lines, that lacks them too.
func (s *moveSearch) firstWithout(ctx context.Context, with, without location) (location, bool) {
	_, versions := s.versionsAfter(ctx, with, without.commit)
	holds := func(i int) bool { return versions[i].entry != nil && s.holds(ctx, versions[i]) }
	switch {
	case len(versions) == historyPage && !holds(historyPage-1):
		return versions[historyPage-1], true
	case len(versions) > 0:
		return versions[max(0, sort.Search(len(versions), holds)-1)], true
	}
	// A commit that is older than the cited one may have been waiting in a pull request.
	const maxOlder = 8
	_, versions = s.versionsOf(ctx, without, time.Time{}, maxOlder)
	for i := 1; i < len(versions); i++ {
		if holds(i) {
			return versions[i-1], true
		}
	}
	return location{}, false
}

// destination looks for the lines, as they last were, in the other files that their removal changed.
// Then it looks in those that its pull request added, as code is often copied first and deleted later.
// Last, it looks in their own file: many small edits can take away their likeness to the cited lines.
func (s *moveSearch) destination(ctx context.Context, r removal) fact {
	removed := fact{Commit: r.after.commit, Date: r.after.date}
	before := s.read(ctx, r.before)
	last := s.citation.In(before)
	if last.Likeness == 0 {
		return removed
	}
	lines, _ := drift.Cite(before, last.Now)
	isOther := func(f changedFile) bool { return f.Path != r.after.path }
	if found := s.searchCommit(ctx, lines, r.before.path, removed, isOther); found.Path != "" {
		return found
	}
	if merge := s.mergeOf(ctx, r.after); merge.Commit != "" {
		if found := s.searchCommit(ctx, lines, r.before.path, merge, changedFile.isAdded); found.Path != "" {
			return found
		}
	}
	if edited := lines.In(s.read(ctx, r.after)); edited.Likeness >= minEditedLikeness {
		return fact{Commit: removed.Commit, Date: removed.Date, Path: r.after.path, Lines: edited.Now, IsEdit: true}
	}
	return removed
}

// searchCommit adds to a commit where it put lines that have left a path, if that is in one of the files that are searched.
func (s *moveSearch) searchCommit(
	ctx context.Context, lines drift.Citation, origin string, commit fact, isSearched func(changedFile) bool,
) fact {
	changes := s.changesOf(ctx, commit.Commit, func(changedFile) bool { return false })
	var best drift.Result
	for _, file := range candidatesFor(lines, origin, changes.Files) {
		if !isSearched(file) || best.Drift == verdict.Shifted || s.hasStopped() {
			continue
		}
		result := lines.MovedTo(s.read(ctx, commit.at(file.Path)))
		if result.Likeness <= best.Likeness {
			continue
		}
		// Lines that the file had already are a copy, and were not moved there.
		before := location{commit: changes.parent(), path: file.oldPath()}
		isNew := file.isAdded() || lines.MovedTo(s.read(ctx, before)).Likeness < result.Likeness
		if isNew && !s.hasStopped() {
			best = result
			commit.Path = file.Path
			commit.Lines = result.Now
		}
	}
	switch {
	case commit.Path != "" && s.lack == verdict.LacksRequests:
		s.lack = verdict.LacksNothing // Another run would meet the same bound, so the fact is worth keeping.
	case commit.Path == "" && changes.Truncated:
		s.stop(verdict.LacksRequests)
	}
	return commit
}

// candidatesFor returns the files that may have gained some lines from a path, the likeliest first.
func candidatesFor(lines drift.Citation, origin string, files []changedFile) (candidates []changedFile) {
	mayHaveGained := func(f changedFile) bool {
		switch {
		case f.isRemoved():
			return false
		case f.Patch != "":
			return lines.In(newSideOf(f.Patch)).Likeness > 0
		case f.isRenamed() && f.Additions != nil && *f.Additions == 0:
			return false
		}
		// With no diff to go by, it takes a file of the same type, or one in the same folder, as a header is.
		return path.Ext(f.Path) == path.Ext(origin) || path.Dir(f.Path) == path.Dir(origin)
	}
	for _, f := range files {
		if mayHaveGained(f) {
			candidates = append(candidates, f)
		}
	}
	rank := func(f changedFile) int {
		if f.isAdded() {
			return len(origin) + sharedStart(f.Path, origin)
		}
		return sharedStart(f.Path, origin)
	}
	slices.SortStableFunc(candidates, func(a, b changedFile) int { return cmp.Compare(rank(b), rank(a)) })
	return candidates
}

// newSideOf returns the lines that a unified diff shows of the new file.
func newSideOf(patch string) (text []byte) {
	for line := range strings.Lines(patch) {
		if line[0] == '+' || line[0] == ' ' {
			text = append(text, line[1:]...)
		}
	}
	return text
}

// sharedStart counts the bytes that two paths have in common at their starts.
func sharedStart(a, b string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
