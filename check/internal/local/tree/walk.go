package tree

import (
	"iter"
	"path"
)

// Files yields the regular files in and below dir, in order. It passes over
// .git, folders that cannot be listed, and those for which skipDir, if it is not
// nil, is true. A folder that symbolic links give several names is entered once
// under its own, and at most once more.
func (t *Tree) Files(dir string, skipDir func(Entry) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if start, err := t.Find(dir); err == nil {
			w := walk{tree: t, skipDir: skipDir, yield: yield, linked: map[string]bool{start.Real: true}}
			w.enter(start, false)
		}
	}
}

type walk struct {
	tree    *Tree
	skipDir func(Entry) bool
	yield   func(Entry) bool
	// linked has the folders that were entered through a symbolic link, which could otherwise go on for ever.
	linked map[string]bool
}

// enter reports whether the walk goes on.
func (w *walk) enter(dir Entry, throughLink bool) bool {
	entries, _ := w.tree.List(dir.Name)
	for _, entry := range entries {
		if entry.IsFile() && !w.yield(entry) {
			return false
		}
		base := path.Base(entry.Name)
		if !entry.IsDir() || base == ".git" {
			continue
		}
		if w.skipDir != nil && w.skipDir(entry) {
			continue
		}
		linked := throughLink || entry.Real != path.Join(dir.Real, base)
		if linked {
			if w.linked[entry.Real] {
				continue
			}
			w.linked[entry.Real] = true
		}
		if !w.enter(entry, linked) {
			return false
		}
	}
	return true
}
