package tree

import (
	"context"
	"sync"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/ignore"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// checkout is what git knows of a tree. Each part is read when it is first needed.
type checkout struct {
	ignored    func() *ignore.Rules
	index      func() (*git.Index, error)
	submodules func() []string
}

func (t *Tree) newCheckout() checkout {
	return checkout{
		ignored:    sync.OnceValue(func() *ignore.Rules { return ignore.New(t.root, nil) }),
		index:      sync.OnceValues(func() (*git.Index, error) { return git.ReadIndex(context.Background(), t.root) }),
		submodules: sync.OnceValue(t.absentSubmodules),
	}
}

// Ignores reports whether git ignores a name, which need not exist.
func (t *Tree) Ignores(name string, isDir bool) bool { return t.git.ignored().Ignores(name, isDir) }

// IsBuiltFor reports whether git ignores a name that a file links to, which is a sign that a build makes it.
// A rule that covers the file too says nothing of the name.
func (t *Tree) IsBuiltFor(file, name string) bool {
	return (t.Ignores(name, false) || t.Ignores(name, true)) && !t.Ignores(file, false)
}

// NotCheckedOut says why a missing name may be in the repository all the same, or returns "".
func (t *Tree) NotCheckedOut(name string) string {
	for _, dir := range t.git.submodules() {
		if Holds(dir, name) {
			return "the submodule " + dir + " is not checked out"
		}
	}
	if index, err := t.git.index(); err == nil && index.IsLeftOut(name) {
		return name + " is outside the sparse checkout"
	}
	return ""
}

var submodulePath = lazyregexp.New(`(?m)^\s*path\s*=\s*"?(.+?)"?\s*$`)

// absentSubmodules goes by .gitmodules, which an archive of the repository has too.
func (t *Tree) absentSubmodules() (dirs []string) {
	const maxBytes = 1 << 20
	settings, _ := t.ReadFile(".gitmodules", maxBytes) // Most checkouts have none.
	for _, match := range submodulePath().FindAllSubmatch(settings, -1) {
		dir := clean(string(match[1]))
		if entries, _ := t.List(dir); len(entries) == 0 {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
