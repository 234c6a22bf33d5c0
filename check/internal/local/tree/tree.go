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

// A MissingError says that a name does not exist. It matches [fs.ErrNotExist].
type MissingError struct {
	Name string
	// DeadLink is the symbolic link on the way that leads nowhere, if that is the cause.
	DeadLink string
	// Untracked means that the name is on disk, but would not be in a clone.
	Untracked bool
}

func (e *MissingError) Error() string {
	if e.Untracked {
		return e.Name + " is not tracked by git, so only this machine has it"
	}
	if e.DeadLink != "" {
		return e.Name + " does not exist: the symbolic link " + e.DeadLink + " leads nowhere"
	}
	return e.Name + " does not exist"
}

func (e *MissingError) Unwrap() error { return fs.ErrNotExist }

// An Entry is a file or a folder that exists.
type Entry struct {
	// Name is the name that it was found by. Real is that name with its symbolic links resolved.
	Name, Real string
	mode       fs.FileMode
	isRemoved  bool
}

// IsDir reports whether the entry is a folder.
func (e Entry) IsDir() bool { return e.mode.IsDir() }

// IsFile reports whether the entry is a regular file, and not a folder, a pipe or a device.
func (e Entry) IsFile() bool { return e.Name != "" && e.mode.IsRegular() }

// Options say how a tree makes use of git.
type Options struct {
	// Tracked keeps the tree of a checkout to the files that git tracks.
	Tracked bool
}

// A Set gives out one Tree for each root.
type Set struct {
	newTree            func(root string) *Tree
	bySpelling, byRoot memo.Map[string, *Tree]

	mu  sync.Mutex
	all []*Tree
}

// NewSet returns a Set whose calls of git end with ctx. Call [Set.Close] when done with its trees.
func NewSet(ctx context.Context, opts Options) *Set {
	return &Set{newTree: func(root string) *Tree { return newTree(ctx, root, opts) }}
}

// At returns the tree at a folder, which may be relative to the working folder.
func (s *Set) At(dir string) *Tree {
	return s.bySpelling.Get(dir, func() *Tree {
		root := paths.Real(dir)
		return s.byRoot.Get(root, func() *Tree {
			t := s.newTree(root)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.all = append(s.all, t)
			return t
		})
	})
}

// Close ends the git processes that the trees have started. None of them may be in use.
func (s *Set) Close() {
	for _, t := range s.all {
		t.git.close()
	}
}

// A Tree is the view of one folder.
type Tree struct {
	root          string
	workingFolder string
	isCheckout    bool
	top           *node
	git           *checkout
	// tracked, if set, has the only names that exist.
	tracked *git.Index
	// restored is set in a tree from [Tree.WithRemoved]. It has the removed files and their folders, by the folder above.
	restored map[string][]*node
	// folderNames has the names of folders by their paths on disk, and "" for one outside the root.
	folderNames memo.Map[string, string]
}

func newTree(ctx context.Context, root string, opts Options) *Tree {
	t := &Tree{root: root, workingFolder: paths.Real("."), top: &node{name: ".", mode: fs.ModeDir}}
	top, _ := paths.GitRoot(root)
	t.isCheckout = top == root
	t.git = t.newCheckout(ctx)
	if opts.Tracked {
		if index, err := t.git.index(); err == nil { // A folder outside any checkout is left as it is.
			t.tracked = index
		}
	}
	return t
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

// InputPath is the reverse of NameOf. It returns a slash-separated path from the working folder, as a user would write it.
func (t *Tree) InputPath(name string) string {
	root, err := filepath.Rel(t.workingFolder, t.root)
	if err != nil {
		root = t.root // It is on another drive.
	}
	return path.Join(filepath.ToSlash(root), name)
}

func (t *Tree) nameOfReal(realPath string) string {
	relative, err := filepath.Rel(t.root, realPath)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Find looks a name up. The error is a [*MissingError], [ErrOutsideRoot], or
// that of a folder that cannot be listed.
func (t *Tree) Find(name string) (Entry, error) {
	name = clean(name)
	found, err := t.find(name)
	if err != nil {
		return Entry{}, err
	}
	return found.entry(name), nil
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

// List returns what a folder holds, sorted by name. It leaves out the symbolic
// links that lead nowhere or out of the root.
func (t *Tree) List(dir string) ([]Entry, error) {
	dir = clean(dir)
	found, err := t.find(dir)
	if err != nil {
		return nil, err
	}
	listed := t.list(found)
	entries := make([]Entry, 0, len(listed.children))
	for _, child := range listed.children {
		if target, err := t.follow(child); err == nil {
			entries = append(entries, target.entry(path.Join(dir, child.base)))
		}
	}
	return entries, listed.err
}
