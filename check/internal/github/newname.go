package github

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/git"
)

// newName finds out whether a commit renamed or deleted a version's path.
func (t *trace) newName(ctx context.Context, old location, commit string) fact {
	return t.recall("renamed "+commit+" "+old.path, func() fact {
		isTheFile := func(f changedFile) bool { return f.oldPath() == old.path }
		changes := t.changesOf(ctx, commit, isTheFile)
		switch i := slices.IndexFunc(changes.Files, isTheFile); {
		case i >= 0 && changes.Files[i].isRenamed():
			return fact{Path: changes.Files[i].Path}
		case i >= 0:
			return fact{IsDeleted: changes.Files[i].isRemoved()}
		}
		name := t.newFolderName(ctx, old, changes.Files)
		if name.Path == "" && changes.Truncated {
			if name.Path = t.findByContent(ctx, old, commit); name.Path == "" {
				t.stop(verdict.LacksRequests)
			}
		}
		return name
	})
}

// newFolderName finds out whether a commit renamed or deleted a folder.
func (t *trace) newFolderName(ctx context.Context, old location, changes []changedFile) fact {
	newNames := map[string]string{}
	for _, f := range changes {
		if wasInside := strings.HasPrefix(f.oldPath(), old.path+"/"); wasInside && f.isRenamed() {
			newNames[f.PreviousPath] = f.Path
		} else if wasInside {
			newNames[f.Path] = ""
		}
	}
	// A last file or two that were put into an existing folder do not make that a successor.
	const fewestToMerge = 3
	folder, count := git.NewFolderName(old.path, newNames)
	if folder != "" && (count >= fewestToMerge || t.isNewSince(ctx, old, folder)) {
		return fact{Path: folder}
	}
	return fact{IsDeleted: len(newNames) > 0}
}

// maxNamesakes is how many files with the right base name are read to find one that has the content too.
const maxNamesakes = 5

// findByContent looks among all the paths of a commit for a new one that has a version's
// content: the very same, or much the same under the same base name.
func (t *trace) findByContent(ctx context.Context, old location, commit string) string {
	if old.entry == nil {
		old = t.lookUp(ctx, old)
		t.require(old.entry != nil)
	}
	all := t.restList(ctx, url.Values{"recursive": {"1"}}, "git/trees/"+commit)
	var candidates []location
	for _, entry := range all.Tree {
		isNamesake := entry.Type == blobObject && !old.isFolder() && path.Base(entry.Path) == path.Base(old.path)
		if entry.SHA == old.entry.OID || isNamesake {
			candidates = append(candidates, location{commit: commit, path: entry.Path, entry: &treeEntry{Type: entry.Type, OID: entry.SHA}})
		}
	}
	rank := func(candidate location) int {
		if candidate.hasContentOf(old) {
			return len(old.path) + sharedEnd(candidate.path, old.path)
		}
		return sharedEnd(candidate.path, old.path)
	}
	slices.SortStableFunc(candidates, func(a, b location) int { return cmp.Compare(rank(b), rank(a)) })
	for _, candidate := range candidates[:min(len(candidates), maxNamesakes)] {
		if t.isNewSince(ctx, old, candidate.path) && t.areAlike(ctx, old, candidate) {
			return candidate.path
		}
	}
	if all.Truncated || len(candidates) > maxNamesakes {
		t.stop(verdict.LacksRequests)
	}
	return ""
}

// sharedEnd counts the bytes that two paths have in common at their ends.
func sharedEnd(a, b string) (count int) {
	for count < min(len(a), len(b)) && a[len(a)-1-count] == b[len(b)-1-count] {
		count++
	}
	return count
}

// isNewSince reports whether a path did not exist yet beside a version of another.
func (t *trace) isNewSince(ctx context.Context, version location, name string) bool {
	return t.find(ctx, location{commit: version.commit, path: name}).entry == nil
}

// areAlike reports whether two versions have much the same content. Folders and binary files must have the very same.
func (t *trace) areAlike(ctx context.Context, a, b location) bool {
	areAlike := a.hasContentOf(b)
	if !areAlike && !a.isFolder() && !b.isFolder() {
		t.withTexts(ctx, a, b, func(first, second []byte) { areAlike = drift.AreAlike(first, second) })
	}
	return areAlike
}
