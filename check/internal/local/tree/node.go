package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/internal/paths"
)

// A node is a name whose folders are no symbolic links, though it may be one itself.
type node struct {
	name, base string
	mode       fs.FileMode
	// isRemoved is set if only git's history has it.
	isRemoved bool

	// once fills in a folder's listing, or a symbolic link's target.
	once    sync.Once
	listing *listing
	target  string // a name, or "" outside the root
}

func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

func (n *node) entry(name string) Entry {
	return Entry{Name: name, Real: n.name, mode: n.mode, isRemoved: n.isRemoved}
}

// A listing is what a folder holds.
type listing struct {
	children []*node // sorted by name
	err      error
	// untracked are the names that were left out of children.
	untracked []string

	// byLowerCase is made at the first miss. Names that differ only in case map to nil.
	indexOnce   sync.Once
	byLowerCase map[string]*node
}

var emptyListing listing

func (l *listing) child(base string) *node {
	i, found := slices.BinarySearchFunc(l.children, base,
		func(n *node, base string) int { return strings.Compare(n.base, base) })
	if !found {
		return nil
	}
	return l.children[i]
}

func (l *listing) childAnyCase(base string) *node {
	if exact := l.child(base); exact != nil {
		return exact
	}
	l.indexOnce.Do(func() {
		l.byLowerCase = make(map[string]*node, len(l.children))
		for _, child := range l.children {
			key := strings.ToLower(child.base)
			if _, taken := l.byLowerCase[key]; taken {
				child = nil
			}
			l.byLowerCase[key] = child
		}
	})
	return l.byLowerCase[strings.ToLower(base)]
}

// list returns an empty listing for anything but a folder.
func (t *Tree) list(dir *node) *listing {
	if !dir.mode.IsDir() {
		return &emptyListing
	}
	dir.once.Do(func() {
		dir.listing = new(listing)
		if !dir.isRemoved {
			dir.listing = t.readDir(dir)
		}
		dir.listing.restore(t.restored[dir.name])
	})
	return dir.listing
}

func (t *Tree) readDir(dir *node) *listing {
	entries, err := os.ReadDir(t.pathOf(dir))
	l := &listing{children: make([]*node, 0, len(entries)), err: err}
	for _, entry := range entries {
		if name := path.Join(dir.name, entry.Name()); t.tracked == nil || t.tracked.Covers(name) {
			l.children = append(l.children, &node{name: name, base: entry.Name(), mode: entry.Type()})
		} else {
			l.untracked = append(l.untracked, entry.Name())
		}
	}
	return l
}

// restore adds the removed files and folders whose names are not in use again.
func (l *listing) restore(removed []*node) {
	if len(removed) == 0 {
		return
	}
	all := slices.Concat(l.children, removed)
	slices.SortStableFunc(all, func(a, b *node) int { return strings.Compare(a.base, b.base) })
	l.children = slices.CompactFunc(all, func(a, b *node) bool { return a.base == b.base })
}

func (t *Tree) pathOf(n *node) string { return filepath.Join(t.root, filepath.FromSlash(n.name)) }

// find goes through listings, since the file system may not care about letter case.
func (t *Tree) find(name string) (*node, error) {
	if LeavesRoot(name) {
		return nil, ErrOutsideRoot
	}
	at := t.top
	for segment := range segments(name) {
		listed := t.list(at)
		if listed.err != nil {
			return nil, listed.err
		}
		child := listed.child(segment)
		if child == nil {
			_, untracked := slices.BinarySearch(listed.untracked, segment)
			return nil, &MissingError{Name: name, Untracked: untracked}
		}
		var err error
		if at, err = t.follow(child); errors.Is(err, fs.ErrNotExist) {
			return nil, &MissingError{Name: name, DeadLink: segment}
		} else if err != nil {
			return nil, err
		}
	}
	return at, nil
}

// follow returns where a symbolic link leads, and any other node as it is.
func (t *Tree) follow(link *node) (*node, error) {
	if !link.isLink() {
		return link, nil
	}
	link.once.Do(func() { link.target = t.nameOfReal(paths.Real(t.pathOf(link))) })
	if link.target == "" {
		return nil, ErrOutsideRoot
	}
	at := t.top
	for segment := range segments(link.target) {
		listed := t.list(at)
		if listed.err != nil {
			return nil, listed.err
		}
		// A link that is left in a resolved path is part of a loop.
		at = listed.child(segment)
		if at == nil || at.isLink() {
			return nil, fs.ErrNotExist
		}
	}
	return at, nil
}
