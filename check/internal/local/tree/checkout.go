package tree

import (
	"io/fs"
	"path"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

func (t *Tree) restoreRemoved() *Tree {
	restored := map[string][]*node{}
	seen := map[string]bool{".": true}
	for _, file := range t.Git.History().Removed() {
		var mode fs.FileMode
		for name := file; !seen[name] && fs.ValidPath(name); name = path.Dir(name) {
			seen[name] = true
			dir := path.Dir(name)
			restored[dir] = append(restored[dir], &node{name: name, base: path.Base(name), mode: mode, isRemoved: true})
			mode = fs.ModeDir
		}
	}
	return &Tree{
		ctx: t.ctx, Git: t.Git, root: t.root, top: newTop(), absentSubmodules: t.absentSubmodules, tracked: t.tracked, restored: restored,
	}
}

// IsLocalOnly reports whether a folder is one that this machine may have and another not.
func (t *Tree) IsLocalOnly(dir Entry) bool {
	return path.Base(dir.Name) == "node_modules" || t.Git.Ignores(dir.Name, true)
}

// IsBuiltFor reports whether git ignores a name that a file links to, which is a sign that a build makes it.
// A rule that covers the file too says nothing of the name.
func (t *Tree) IsBuiltFor(file, name string) bool {
	isIgnored := t.Git.Ignores(name, false) || t.Git.Ignores(name, true)
	return isIgnored && !t.Git.Ignores(file, false)
}

// NotCheckedOut says why a missing name may be in the repository all the same, or returns "".
func (t *Tree) NotCheckedOut(name string) string {
	for _, dir := range t.absentSubmodules() {
		if Holds(dir, name) {
			return "the submodule " + dir + " is not checked out"
		}
	}
	if index, err := t.Git.Index(); err == nil && index.IsLeftOut(name) {
		return name + " is outside the sparse checkout"
	}
	return ""
}

var submodulePath = lazyregexp.New(`(?m)^\s*path\s*=\s*"?(.+?)"?\s*$`)

// listAbsentSubmodules goes by .gitmodules, which an archive of the repository has too.
func (t *Tree) listAbsentSubmodules() (dirs []string) {
	settings, _ := t.ReadText(".gitmodules", MaxConfigBytes) // Most checkouts have none.
	for _, match := range submodulePath().FindAllSubmatch(settings, -1) {
		if dir := clean(string(match[1])); len(t.List(dir)) == 0 {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
