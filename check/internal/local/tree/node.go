package tree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/internal/paths"
)

// A node is a name whose folders are no symbolic links, though it may be one itself.
type node struct {
	name, base string
	mode       fs.FileMode
	isRemoved  bool

	// once fills in a folder's listing, or a symbolic link's target.
	once    sync.Once
	listing *listing
	target  string // a name, or "" outside the root
}

func newTop() *node { return &node{name: ".", mode: fs.ModeDir} }

func (n *node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

func (n *node) entry(name string) Entry {
	return Entry{Name: name, Real: n.name, IsRemoved: n.isRemoved, mode: n.mode}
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
	i, found := slices.BinarySearchFunc(l.children, base, func(n *node, base string) int { return strings.Compare(n.base, base) })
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
	dir.once.Do(func() { dir.listing = t.readDir(dir) })
	return dir.listing
}

func (t *Tree) readDir(dir *node) *listing {
	l := new(listing)
	var entries []fs.DirEntry
	if !dir.isRemoved {
		entries, l.err = os.ReadDir(t.Place(dir.name).Path())
	}
	for _, entry := range entries {
		if name := path.Join(dir.name, entry.Name()); t.tracked == nil || t.tracked.Covers(name) {
			l.children = append(l.children, &node{name: name, base: entry.Name(), mode: entry.Type()})
		} else {
			l.untracked = append(l.untracked, entry.Name())
		}
	}
	// A removed name that is in use again means what is there now.
	l.children = append(l.children, t.restored[dir.name]...)
	slices.SortStableFunc(l.children, func(a, b *node) int { return strings.Compare(a.base, b.base) })
	l.children = slices.CompactFunc(l.children, func(a, b *node) bool { return a.base == b.base })
	return l
}

// find goes through listings, since the file system may not care about letter case.
func (t *Tree) find(name string, followsLinks bool) (at *node, err error) {
	if LeavesRoot(name) {
		return nil, ErrOutsideRoot
	}
	at = t.top
	for segment := range segments(name) {
		listed := t.list(at)
		child := listed.child(segment)
		_, isUntracked := slices.BinarySearch(listed.untracked, segment)
		switch {
		case listed.err != nil:
			return nil, listed.err
		case isUntracked && child == nil:
			return nil, missingError(name + " is not tracked by git, so only this machine has it")
		case child == nil, child.isLink() && !followsLinks:
			return nil, missingError(name + " does not exist")
		}
		if at, err = t.follow(child); errors.Is(err, fs.ErrNotExist) {
			return nil, missingError(name + " does not exist: the symbolic link " + segment + " leads nowhere")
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
	link.once.Do(func() { link.target = t.nameOfReal(paths.Real(t.Place(link.name).Path())) })
	if link.target == "" {
		return nil, ErrOutsideRoot
	}
	return t.find(link.target, false) // A link that is left in a resolved path is part of a loop.
}
