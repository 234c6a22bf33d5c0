package github

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// maxRenames is how many names are followed for one file or folder.
	maxRenames = 12
	// maxNamesakes is how many files with the right base name are read to find one that has the content too.
	maxNamesakes = 5
)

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

// followRenames follows a version of a file or folder to the tip of a branch.
func (l *link) followRenames(ctx context.Context, from, branch location) (lineage, verdict.Lack) {
	var found lineage
	for at := from; len(found.removals) <= maxRenames; {
		today, later, lack := l.versionsAfter(ctx, at, branch.revision())
		if lack != verdict.LacksNothing {
			return found, lack
		}
		next, wasRemoved := firstRemoval(at, later)
		switch {
		case wasRemoved:
			next.after, lack = l.successorOf(ctx, next, later)
		case today.entry != nil:
			found.today = today
			return found, verdict.LacksNothing
		default:
			next, lack = l.findUnlistedRemoval(ctx, at, branch, len(found.removals) == 0)
		}
		if lack != verdict.LacksNothing {
			return found, lack
		}
		found.removals = append(found.removals, next)
		if next.after.path == "" {
			return found, verdict.LacksNothing
		}
		at = next.after
	}
	return found, verdict.LacksRequests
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
// of its later versions, if that was put back. The path is empty if it was deleted for good.
func (l *link) successorOf(ctx context.Context, r removal, later []location) (location, verdict.Lack) {
	next := location{commit: r.after.commit, date: r.after.date}
	var lack verdict.Lack
	next.path, lack = recall(l, "renamed "+r.after.commit+" "+r.before.path, func() (string, verdict.Lack) {
		return l.newName(ctx, r)
	})
	if next.path != "" || lack != verdict.LacksNothing {
		return next, lack
	}
	i := slices.IndexFunc(later, func(v location) bool { return v.commit == r.after.commit })
	if i <= 0 || later[i-1].entry == nil {
		return next, lack
	}
	isBack, lack := l.areAlike(ctx, r.before, later[i-1])
	if isBack {
		next = later[i-1]
	}
	return next, lack
}

// newName returns the name that a removal's commit gave to the path, or none.
func (l *link) newName(ctx context.Context, r removal) (string, verdict.Lack) {
	isTheFile := func(f changedFile) bool { return f.oldPath() == r.before.path }
	changes := l.changesOf(ctx, r.after.commit, isTheFile)
	if changes.lack != verdict.LacksNothing {
		return "", changes.lack
	}
	if i := slices.IndexFunc(changes.Files, isTheFile); i >= 0 {
		if file := changes.Files[i]; file.isRenamed() {
			return file.Path, verdict.LacksNothing
		}
		return "", verdict.LacksNothing
	}
	if folder, files := newFolder(r.before.path, changes.Files); folder != "" {
		// A last file or two that were put into an existing folder do not make that a successor.
		const fewestToMerge = 3
		if files >= fewestToMerge {
			return folder, verdict.LacksNothing
		}
		if isNew, lack := l.isNewSince(ctx, r.before, folder); isNew || lack != verdict.LacksNothing {
			return folder, lack
		}
	}
	if changes.isPartial {
		return l.findByContent(ctx, r.before, r.after.commit)
	}
	return "", verdict.LacksNothing
}

// newFolder returns the folder into which most of an old one's files were moved with their names, and how many were.
func newFolder(old string, changes []changedFile) (folder string, files int) {
	moved := map[string]int{}
	total := 0
	for _, f := range changes {
		name, wasInside := strings.CutPrefix(f.oldPath(), old+"/")
		if !wasInside {
			continue
		}
		total++
		if into, keepsName := strings.CutSuffix(f.Path, "/"+name); keepsName && f.isRenamed() {
			moved[into]++
			if moved[into] > files {
				folder = into
				files = moved[into]
			}
		}
	}
	if 2*files <= total {
		return "", 0
	}
	return folder, files
}

// findUnlistedRemoval is for a path that a branch lacks, though its history shows no removal since the version.
func (l *link) findUnlistedRemoval(ctx context.Context, at, branch location, isCited bool) (removal, verdict.Lack) {
	next, lack := l.findRemovalOnSideBranch(ctx, at, branch, isCited)
	if lack != verdict.LacksNothing {
		return next, lack
	}
	if next.after.commit != "" && next.before.entry != nil {
		next.after, lack = l.successorOf(ctx, next, nil)
		return next, lack
	}
	// The version may be from a pull request that was squashed, or never merged.
	wasOnBranch := !isCited || next.before.entry != nil
	found := removal{before: at}
	found.after.path, lack = l.findByContent(ctx, at, branch.commit)
	if found.after.path != "" {
		found.after.commit = branch.commit
		found.after.date = branch.date
	} else if lack == verdict.LacksNothing && wasOnBranch {
		lack = verdict.LacksHistory
	}
	return found, lack
}

// findRemovalOnSideBranch allows for pull requests. One that was begun before a cited version may
// have removed its path. And git's history leaves out a path that came and went within one.
func (l *link) findRemovalOnSideBranch(ctx context.Context, at, branch location, isCited bool) (removal, verdict.Lack) {
	if isCited {
		last, lack := l.lastRemoval(ctx, location{commit: branch.commit, path: at.path})
		if lack != verdict.LacksNothing || last.before.entry != nil {
			return last, lack
		}
	}
	head, lack := l.pullHeadOf(ctx, at, branch)
	if head == "" {
		return removal{}, lack
	}
	return l.lastRemoval(ctx, location{commit: head, path: at.path})
}

// findByContent looks among all the paths of a commit for a new one that has a version's
// content: the very same, or much the same under the same base name.
func (l *link) findByContent(ctx context.Context, old location, commit string) (string, verdict.Lack) {
	if old.entry == nil {
		if old = l.lookUp(ctx, old); old.entry == nil {
			return "", l.lackOfAnswer()
		}
	}
	all := l.listingOf(ctx, commit)
	var candidates []listedEntry
	for _, entry := range all.Entries {
		isNamesake := entry.Type == blobObject && !old.isFolder() && path.Base(entry.Path) == path.Base(old.path)
		if entry.SHA == old.entry.OID || isNamesake {
			candidates = append(candidates, entry)
		}
	}
	rank := func(entry listedEntry) int {
		if entry.SHA == old.entry.OID {
			return len(old.path) + sharedEnd(entry.Path, old.path)
		}
		return sharedEnd(entry.Path, old.path)
	}
	slices.SortStableFunc(candidates, func(a, b listedEntry) int { return cmp.Compare(rank(b), rank(a)) })
	for _, entry := range candidates[:min(len(candidates), maxNamesakes)] {
		isIt, lack := l.isNewSince(ctx, old, entry.Path)
		if isIt {
			isIt, lack = l.areAlike(ctx, old,
				location{commit: commit, path: entry.Path, entry: &treeEntry{Type: entry.Type, OID: entry.SHA}})
		}
		if isIt || lack != verdict.LacksNothing {
			return entry.Path, lack
		}
	}
	if all.Truncated || len(candidates) > maxNamesakes {
		return "", verdict.LacksRequests
	}
	return "", all.lack
}

// sharedEnd counts the bytes that two paths have in common at their ends.
func sharedEnd(a, b string) (count int) {
	for count < min(len(a), len(b)) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}

// isNewSince reports whether a path did not exist yet beside a version of another.
func (l *link) isNewSince(ctx context.Context, version location, name string) (bool, verdict.Lack) {
	then := l.lookUp(ctx, location{commit: version.commit, path: name})
	if !then.answered {
		return false, l.lackOfAnswer()
	}
	return then.entry == nil, verdict.LacksNothing
}

// areAlike reports whether two versions have much the same content. Folders and binary files must have the very same.
func (l *link) areAlike(ctx context.Context, a, b location) (bool, verdict.Lack) {
	if a.hasContentOf(b) || a.isFolder() || b.isFolder() {
		return a.hasContentOf(b), verdict.LacksNothing
	}
	var areAlike bool
	lack := l.withTexts(ctx, a, b, func(first, second []byte) { areAlike = drift.AreAlike(first, second) })
	if lack == verdict.LacksText {
		lack = verdict.LacksNothing
	}
	return areAlike, lack
}
