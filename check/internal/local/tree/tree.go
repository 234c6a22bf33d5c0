// Package tree is a read-only view of one folder on disk, the same on every
// system. Letter case matters, as it does on GitHub and on web servers, and
// nothing outside the folder is opened, wherever its symbolic links lead.
//
// A name is a slash-separated path from the root, and "." is the root itself.
// Each folder is listed once, when it is first needed. Everything here is safe
// for concurrent use.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"sync"

	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/paths"
)

// ErrOutsideRoot is the error for a name that leaves the root, by ".." or by a
// symbolic link. It does not say whether anything is there.
var ErrOutsideRoot = errors.New("outside the root")

// A missingError says why a name does not exist.
type missingError string

func (e missingError) Error() string { return string(e) }

func (e missingError) Unwrap() error { return fs.ErrNotExist }

// An Entry is a file or a folder that exists.
type Entry struct {
	// Name is the name that it was found by. Real is that name with its symbolic links resolved.
	Name, Real string
	// IsRemoved is set if only git's history has it.
	IsRemoved bool
	mode      fs.FileMode
}

// IsDir reports whether the entry is a folder.
func (e Entry) IsDir() bool { return e.mode.IsDir() }

// IsFile reports whether the entry is a regular file, and not a folder, a pipe or a device.
func (e Entry) IsFile() bool { return e.Name != "" && e.mode.IsRegular() }

// A Place is a name in a tree.
type Place struct {
	Files *Tree
	Name  string
}

// Place returns that of a name, which need not exist.
func (t *Tree) Place(name string) Place { return Place{t, name} }

// Path returns the place's path on disk.
func (p Place) Path() string { return filepath.Join(p.Files.root, filepath.FromSlash(p.Name)) }

// A Set gives out one Tree for each root.
type Set struct {
	ctx                context.Context
	trackedOnly        bool
	bySpelling, byRoot memo.Map[string, *Tree]
}

// NewSet returns a Set whose walks and git processes end with ctx. trackedOnly keeps the tree of a checkout to the files that git tracks.
func NewSet(ctx context.Context, trackedOnly bool) *Set {
	return &Set{ctx: ctx, trackedOnly: trackedOnly}
}

// At returns the tree at a folder, which may be relative to the working folder.
func (s *Set) At(dir string) *Tree {
	return s.bySpelling.Get(dir, func() *Tree {
		root := paths.Real(dir)
		return s.byRoot.Get(root, func() *Tree { return s.newTree(root) })
	})
}

func (s *Set) newTree(root string) *Tree {
	top, _ := paths.GitRoot(root)
	t := &Tree{ctx: s.ctx, Git: git.Open(s.ctx, root), IsCheckout: top == root, root: root, top: newTop()}
	t.WithRemoved = sync.OnceValue(t.restoreRemoved)
	t.absentSubmodules = sync.OnceValue(t.listAbsentSubmodules)
	if s.trackedOnly {
		if index, err := t.Git.Index(); err == nil { // A folder outside any checkout is left as it is.
			t.tracked = index
		}
	}
	return t
}

// A Tree is the view of one folder.
type Tree struct {
	Git *git.Checkout
	// IsCheckout means that the root is the top of a git checkout.
	IsCheckout bool
	// WithRemoved returns the checkout as it would be if no file had been deleted, and each one that
	// was renamed had been copied. The first call runs git.
	WithRemoved func() *Tree

	ctx              context.Context
	root             string
	top              *node
	absentSubmodules func() []string
	// tracked, if set, has the only names that exist.
	tracked *git.Index
	// restored is set in a tree from WithRemoved. It has the removed files and their folders, by the folder above.
	restored map[string][]*node
	// folderNames has the names of folders by their paths on disk, and "" for one outside the root.
	folderNames memo.Map[string, string]
}

// Root returns the root's absolute path, which has no symbolic links.
func (t *Tree) Root() string { return t.root }

// NameOf returns the name of a file given by its path on disk, such as a link's
// File, or false if it is outside the root. A file that is a symbolic link keeps
// its own name.
func (t *Tree) NameOf(file string) (string, bool) {
	dir, base := filepath.Split(file)
	folder := t.folderNames.Get(dir, func() string { return t.nameOfReal(paths.Real(dir)) })
	if folder == "" {
		return "", false
	}
	return path.Join(folder, base), true
}

// FromWorkingFolder returns the root as a user would write it, with slashes.
func (t *Tree) FromWorkingFolder() string {
	root, err := filepath.Rel(paths.Real("."), t.root)
	if err != nil {
		root = t.root // It is on another drive.
	}
	return filepath.ToSlash(root)
}

func (t *Tree) nameOfReal(realPath string) string {
	relative, err := filepath.Rel(t.root, realPath)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Find looks a name up. The error matches [fs.ErrNotExist] or [ErrOutsideRoot], or is
// that of a folder that cannot be listed.
func (t *Tree) Find(name string) (Entry, error) {
	name = clean(name)
	found, err := t.find(name, true)
	if err != nil {
		return Entry{}, err
	}
	return found.entry(name), nil
}

// Has reports whether there is anything of that name.
func (t *Tree) Has(name string) bool {
	_, err := t.Find(name)
	return err == nil
}

// IsFile reports whether name is a regular file.
func (t *Tree) IsFile(name string) bool {
	found, err := t.Find(name)
	return err == nil && found.IsFile()
}

// IsDir reports whether name is a folder.
func (t *Tree) IsDir(name string) bool {
	found, err := t.Find(name)
	return err == nil && found.IsDir()
}

// FindAnyCase is like Find, but where a folder lacks the exact name it takes the
// only one that differs in letter case. The entry's Name is spelled as on disk.
func (t *Tree) FindAnyCase(name string) (Entry, bool) {
	at := t.top
	spelled := "."
	for segment := range segments(clean(name)) {
		child := t.list(at).childAnyCase(segment)
		if child == nil {
			return Entry{}, false
		}
		spelled = path.Join(spelled, child.base)
		var err error
		if at, err = t.follow(child); err != nil {
			return Entry{}, false
		}
	}
	return at.entry(spelled), true
}

// List returns what a folder holds, sorted by name, and nothing if it cannot be listed.
// It leaves out the symbolic links that lead nowhere or out of the root.
func (t *Tree) List(dir string) []Entry {
	dir = clean(dir)
	found, err := t.find(dir, true)
	if err != nil {
		return nil
	}
	children := t.list(found).children
	entries := make([]Entry, 0, len(children))
	for _, child := range children {
		if target, err := t.follow(child); err == nil {
			entries = append(entries, target.entry(path.Join(dir, child.base)))
		}
	}
	return entries
}

// Files yields the regular files in and below dir, in order. It passes over
// .git, folders that cannot be listed, and those for which skipDir, if it is not
// nil, is true. A folder that symbolic links give several names is entered once
// under its own, and at most once more, since they could go on for ever.
func (t *Tree) Files(dir string, skipDir func(Entry) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if start, err := t.Find(dir); err == nil {
			t.walk(start, false, map[string]bool{start.Real: true}, skipDir, yield)
		}
	}
}

// walk reports whether to go on. enteredByLink has folders by their real names.
func (t *Tree) walk(dir Entry, throughLink bool, enteredByLink map[string]bool, skipDir, yield func(Entry) bool) bool {
	for _, entry := range t.List(dir.Name) {
		isStopped := entry.IsFile() && !yield(entry)
		if isStopped || t.ctx.Err() != nil {
			return false
		}
		base := path.Base(entry.Name)
		isLinked := throughLink || entry.Real != path.Join(dir.Real, base)
		isRepeat := isLinked && enteredByLink[entry.Real]
		isSkipped := entry.IsDir() && skipDir != nil && skipDir(entry)
		if !entry.IsDir() || base == ".git" || isRepeat || isSkipped {
			continue
		}
		if isLinked {
			enteredByLink[entry.Real] = true
		}
		if !t.walk(entry, isLinked, enteredByLink, skipDir, yield) {
			return false
		}
	}
	return true
}
