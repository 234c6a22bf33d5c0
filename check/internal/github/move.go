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

// A move says where a commit put lines that it took out of a file. It has no Path if it deleted them.
type move struct {
	datedCommit
	Path  string           `json:"path,omitempty"`
	Lines ghlink.LineRange `json:"lines,omitzero"`
	// IsEdit means that the commit only rewrote them, and Path is their own file.
	IsEdit bool `json:"edit,omitempty"`
}

// A moveSearch bisects a file's history for the commit that took cited lines out
// of it, and looks for them in the other files of that commit.
type moveSearch struct {
	*link
	citation drift.Citation
	// A version has the lines if their likeness is above threshold.
	threshold float64
	reads     int
	// lack is the first thing that has stopped the search. After that, no more is read.
	lack verdict.Lack
}

// findMove finds out where the lines of a version went, given its file's lineage and their likeness today.
func (l *link) findMove(
	ctx context.Context, from location, lines ghlink.LineRange, branch location, file lineage, likeness float64,
) (move, verdict.Lack) {
	threshold := (1 + likeness) / 2
	question := fmt.Sprintf("moved %s %s %s %.1f", from.commit, from.path, lines.Fragment(), threshold)
	if l.isVisitor() {
		question += " without pull requests"
	}
	found, lack := recall(l, question, func() (move, verdict.Lack) {
		if l.searches.Acquire(ctx, 1) != nil {
			return move{}, verdict.LacksAnswer
		}
		defer l.searches.Release(1)
		s := &moveSearch{link: l, threshold: threshold}
		if s.citation = s.cite(ctx, from, lines); s.lack != verdict.LacksNothing {
			return move{}, s.lack
		}
		last, isFound := s.lastHolder(ctx, from, file)
		if !isFound {
			// That may change, when a pull request is merged, so it is no fact to keep.
			return move{}, cmp.Or(s.lack, verdict.LacksHistory)
		}
		found := s.destination(ctx, last, branch)
		return found, s.lack
	})
	if lack == verdict.LacksHistory {
		lack = verdict.LacksNothing // The lines never reached the branch.
	}
	return found, lack
}

// read returns the text of a version, or none if the search has stopped.
func (s *moveSearch) read(ctx context.Context, at location) []byte {
	if s.reads++; s.reads > maxReads {
		s.lack = cmp.Or(s.lack, verdict.LacksRequests)
	}
	if s.lack != verdict.LacksNothing {
		return nil
	}
	text, lack := s.textOf(ctx, at)
	if lack != verdict.LacksText { // A binary file has no lines.
		s.lack = lack
	}
	return text
}

func (s *moveSearch) cite(ctx context.Context, at location, lines ghlink.LineRange) drift.Citation {
	citation, hasLines := drift.Cite(s.read(ctx, at), lines)
	if !hasLines {
		s.lack = cmp.Or(s.lack, verdict.LacksText)
	}
	return citation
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
	for s.lack == verdict.LacksNothing {
		suspect, isFound := s.firstWithout(ctx, with, without)
		if !isFound {
			break
		}
		// History mixes parallel branches, so only the commit's own parent can confirm it.
		parent := s.parentOf(ctx, suspect)
		if parent.commit == "" || !parent.answered {
			s.lack = cmp.Or(s.lack, s.lackOfAnswer())
		}
		if parent.entry == nil {
			break
		}
		if s.holds(ctx, parent) {
			return removal{before: parent, after: suspect}, true
		}
		without = parent
	}
	return removal{}, false
}

// firstWithout returns the oldest version in a page of history, going back from one that lacks the lines, that lacks them too.
func (s *moveSearch) firstWithout(ctx context.Context, with, without location) (location, bool) {
	var versions []location
	_, versions, s.lack = s.versionsAfter(ctx, with, without.commit)
	holds := func(i int) bool { return versions[i].entry != nil && s.holds(ctx, versions[i]) }
	switch {
	case s.lack != verdict.LacksNothing:
		return location{}, false
	case len(versions) == historyPage && !holds(historyPage-1):
		return versions[historyPage-1], true
	case len(versions) > 0:
		return versions[max(0, sort.Search(len(versions), holds)-1)], true
	}
	// A commit that is older than the cited one may have been waiting in a pull request.
	const maxOlder = 8
	_, versions, s.lack = s.versionsOf(ctx, without, time.Time{}, maxOlder)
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
func (s *moveSearch) destination(ctx context.Context, r removal, branch location) move {
	deleted := move{datedCommit: datedCommit{r.after.commit, r.after.date}}
	last := s.citation.In(s.read(ctx, r.before))
	if last.Likeness == 0 {
		return deleted
	}
	lines := s.cite(ctx, r.before, last.Now)
	isOther := func(f changedFile) bool { return f.Path != r.after.path }
	if found := s.searchCommit(ctx, lines, r.before.path, deleted.datedCommit, isOther); found.Path != "" || s.lack != verdict.LacksNothing {
		return found
	}
	var merge datedCommit
	if merge, s.lack = s.mergeOf(ctx, r.after, branch); merge.SHA != "" {
		if found := s.searchCommit(ctx, lines, r.before.path, merge, changedFile.isAdded); found.Path != "" {
			return found
		}
	}
	if edited := lines.In(s.read(ctx, r.after)); edited.Likeness >= minEditedLikeness {
		return move{datedCommit: deleted.datedCommit, Path: r.after.path, Lines: edited.Now, IsEdit: true}
	}
	return deleted
}

// searchCommit looks for lines that have left a path in some of the files that a commit changed.
func (s *moveSearch) searchCommit(
	ctx context.Context, lines drift.Citation, origin string, commit datedCommit, isSearched func(changedFile) bool,
) (found move) {
	if s.lack != verdict.LacksNothing {
		return found
	}
	changes := s.changesOf(ctx, commit.SHA, nil)
	s.lack = changes.lack
	best := 0.0
	for _, file := range candidatesFor(lines, origin, changes.Files) {
		if !isSearched(file) {
			continue
		}
		result := lines.MovedTo(s.read(ctx, commit.at(file.Path)))
		if result.Likeness <= best {
			continue
		}
		// Lines that the file had already are a copy, and were not moved there.
		before := location{commit: changes.parent(), path: file.oldPath()}
		if !file.isAdded() && lines.MovedTo(s.read(ctx, before)).Likeness >= result.Likeness {
			continue
		}
		if s.lack != verdict.LacksNothing {
			break
		}
		best = result.Likeness
		found = move{datedCommit: commit, Path: file.Path, Lines: result.Now}
		if result.Drift == verdict.Shifted {
			break
		}
	}
	switch {
	case found.Path != "" && s.lack == verdict.LacksRequests:
		s.lack = verdict.LacksNothing // The bound has only kept a closer match from being found.
	case found.Path == "" && changes.isPartial:
		s.lack = cmp.Or(s.lack, verdict.LacksRequests)
	}
	return found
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
