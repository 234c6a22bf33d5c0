package github

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
)

// A newName says what one commit did with a path. It is zero if the commit did not touch that.
type newName struct {
	Path      string `json:"path,omitempty"`
	IsDeleted bool   `json:"deleted,omitempty"`
}

// newName finds out what a commit did with a version's path.
func (l *link) newName(ctx context.Context, old location, commit string) (newName, verdict.Lack) {
	return recall(l, "renamed "+commit+" "+old.path, func() (newName, verdict.Lack) {
		isTheFile := func(f changedFile) bool { return f.oldPath() == old.path }
		changes := l.changesOf(ctx, commit, isTheFile)
		i := slices.IndexFunc(changes.Files, isTheFile)
		switch {
		case changes.lack != verdict.LacksNothing:
			return newName{}, changes.lack
		case i >= 0 && changes.Files[i].isRenamed():
			return newName{Path: changes.Files[i].Path}, verdict.LacksNothing
		case i >= 0:
			return newName{IsDeleted: changes.Files[i].isRemoved()}, verdict.LacksNothing
		}
		name, lack := l.newFolderName(ctx, old, changes.Files)
		if name.Path == "" && changes.isPartial && lack == verdict.LacksNothing {
			name.Path, lack = l.findByContent(ctx, old, commit)
			if name.Path == "" {
				lack = cmp.Or(lack, verdict.LacksRequests)
			}
		}
		return name, lack
	})
}

// newFolderName looks for the folder into which most of an old one's files were moved with their names.
func (l *link) newFolderName(ctx context.Context, old location, changes []changedFile) (newName, verdict.Lack) {
	moved := map[string]int{}
	folder, total := "", 0
	for _, f := range changes {
		name, wasInside := strings.CutPrefix(f.oldPath(), old.path+"/")
		if !wasInside {
			continue
		}
		total++
		if into, keepsName := strings.CutSuffix(f.Path, "/"+name); keepsName && f.isRenamed() {
			if moved[into]++; moved[into] > moved[folder] {
				folder = into
			}
		}
	}
	// A last file or two that were put into an existing folder do not make that a successor.
	const fewestToMerge = 3
	isSuccessor, lack := 2*moved[folder] > total, verdict.LacksNothing
	if isSuccessor && moved[folder] < fewestToMerge {
		isSuccessor, lack = l.isNewSince(ctx, old, folder)
	}
	if !isSuccessor {
		return newName{IsDeleted: total > 0}, lack
	}
	return newName{Path: folder}, lack
}

// maxNamesakes is how many files with the right base name are read to find one that has the content too.
const maxNamesakes = 5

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
