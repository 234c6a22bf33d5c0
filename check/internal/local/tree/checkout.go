package tree

import (
	"context"
	"io/fs"
	"path"
	"sync"

	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxCommits keeps a check quick in a large repository.
const maxCommits = 10_000

// checkout is what git knows of a tree. Each part is read when it is first needed.
type checkout struct {
	ignored     func() *git.IgnoreRules
	index       func() (*git.Index, error)
	submodules  func() []string
	origin      func() string
	history     func() *git.History
	withRemoved func() *Tree
	close       func()
}

func (t *Tree) newCheckout(ctx context.Context) *checkout {
	c := &checkout{
		ignored:     sync.OnceValue(func() *git.IgnoreRules { return git.NewIgnoreRules(t.root, nil) }),
		index:       sync.OnceValues(func() (*git.Index, error) { return git.ReadIndex(ctx, t.root) }),
		submodules:  sync.OnceValue(t.absentSubmodules),
		origin:      sync.OnceValue(func() string { return git.Origin(ctx, t.root) }),
		withRemoved: sync.OnceValue(t.restoreRemoved),
		close:       func() {},
	}
	c.history = sync.OnceValue(func() *git.History {
		history := git.ReadHistory(ctx, t.root, maxCommits)
		c.close = history.Close
		return history
	})
	return c
}

// IsCheckout reports whether the tree's root is the top of a git checkout.
func (t *Tree) IsCheckout() bool { return t.isCheckout }

// Origin returns the address of the remote that a checkout was cloned from, or "".
func (t *Tree) Origin() string { return t.git.origin() }

// History returns that of a checkout. The first call runs git.
func (t *Tree) History() *git.History { return t.git.history() }

// WithRemoved returns a checkout as it would be if no file had been deleted, and each one that
// was renamed had been copied. The first call runs git.
func (t *Tree) WithRemoved() *Tree { return t.git.withRemoved() }

func (t *Tree) restoreRemoved() *Tree {
	restored := map[string][]*node{}
	seen := map[string]bool{".": true}
	for _, file := range t.History().Removed() {
		var mode fs.FileMode
		for name := file; !seen[name] && fs.ValidPath(name); name = path.Dir(name) {
			seen[name] = true
			dir := path.Dir(name)
			restored[dir] = append(restored[dir], &node{name: name, base: path.Base(name), mode: mode, isRemoved: true})
			mode = fs.ModeDir
		}
	}
	return &Tree{root: t.root, top: &node{name: ".", mode: fs.ModeDir}, git: t.git, tracked: t.tracked, restored: restored}
}

// Ignores reports whether git ignores a name, which need not exist.
func (t *Tree) Ignores(name string, isDir bool) bool { return t.git.ignored().Ignores(name, isDir) }

// IsLocalOnly reports whether a folder is one that this machine may have and another not.
func (t *Tree) IsLocalOnly(dir Entry) bool {
	return path.Base(dir.Name) == "node_modules" || t.Ignores(dir.Name, true)
}

// IsBuiltFor reports whether git ignores a name that a file links to, which is a sign that a build makes it.
// A rule that covers the file too says nothing of the name.
func (t *Tree) IsBuiltFor(file, name string) bool {
	isIgnored := t.Ignores(name, false) || t.Ignores(name, true)
	return isIgnored && !t.Ignores(file, false)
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
