package input

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/git"
	"github.com/linkvet/linkvet/internal/paths"
)

const (
	leadsNowhere = "it is a symbolic link that leads nowhere"
	leavesRoot   = "it is a symbolic link that leaves the root"
)

// A walk lists one input folder.
type walk struct {
	*finder
	folder string // absolute
	// top is the folder that ignore rules are relative to, and that symbolic links may not leave.
	top     string
	ignored *git.IgnoreRules
	tracked func() (*git.Index, error)
}

func (f *finder) addFolder(ctx context.Context, name string) {
	w := walk{finder: f, folder: f.absolute(name)}
	w.top = cmp.Or(f.gitRoot(w.folder), w.folder)
	w.ignored = git.NewIgnoreRules(w.top, f.opts.Warn)
	relative, _ := filepath.Rel(w.top, w.folder) // The top is the folder, or above it.
	w.tracked = sync.OnceValues(func() (*git.Index, error) { return git.ReadIndex(ctx, w.top) })
	if f.opts.Tracked {
		if _, err := w.tracked(); err != nil {
			f.errs = append(f.errs, Error(name, err))
			return
		}
	} else if w.ignored.Ignores(filepath.ToSlash(relative), true) {
		// Someone who names an ignored folder, such as a built site, wants it read.
		w.top = w.folder
		w.ignored = git.NewIgnoreRules(w.folder, f.opts.Warn)
		relative = "."
	}
	w.list(ctx, name, filepath.ToSlash(relative))
}

// list adds the files in dir, whose path from the top is relative.
func (w *walk) list(ctx context.Context, dir, relative string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.errs = append(w.errs, Error(dir, err))
	}
	root := w.rootInFolder(w.absolute(dir), w.folder)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		below := path.Join(relative, entry.Name())
		switch {
		case ctx.Err() != nil:
			return
		case entry.Name() == ".git" || w.isExcluded(name):
		case w.isIgnored(below, entry.IsDir()):
			w.skip(name, entry, SkipIgnored)
		case entry.IsDir() && w.holdsCopies(name):
			w.skip(name, entry, SkipCopy)
		case entry.IsDir():
			w.list(ctx, name, below)
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(name):
			if w.staysWithin(w.top, name) && !paths.IsWithin(paths.Real(w.folder), paths.Real(w.absolute(name))) {
				w.skipped[filepath.ToSlash(name)+"/"] = SkipSymlink
			}
		default:
			w.addEntry(name, root, entry)
		}
	}
}

// isIgnored follows git, whose ignore rules do not hold for what it tracks.
func (w *walk) isIgnored(name string, isDir bool) bool {
	if !w.opts.Tracked && !w.ignored.Ignores(name, isDir) {
		return false
	}
	if w.gitRoot(w.top) == "" {
		return true
	}
	index, err := w.tracked()
	if w.opts.Tracked {
		return !index.Covers(name)
	}
	return err != nil || !index.Has(name)
}

// holdsCopies reports whether a folder has installed packages, or another branch of the checkout.
func (w *walk) holdsCopies(dir string) bool {
	switch filepath.Base(dir) {
	case "node_modules":
		return true
	case "vendor": // Go lists what it has copied there. Any other such folder may be the project's own.
		_, err := os.Lstat(filepath.Join(dir, "modules.txt"))
		return err == nil
	}
	return w.gitRoot(w.folder) != "" && isLinkedWorktree(dir)
}

// isLinkedWorktree reports whether a folder holds another branch of a repository. A submodule's
// .git leads to "modules".
func isLinkedWorktree(dir string) bool {
	const longestPointer = 4 << 10
	name := filepath.Join(dir, ".git")
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > longestPointer {
		return false
	}
	pointer, err := os.ReadFile(name)
	return err == nil && filepath.Base(filepath.Dir(strings.TrimSpace(string(pointer)))) == "worktrees"
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func (w *walk) skip(name string, entry fs.DirEntry, reason SkipReason) {
	name = filepath.ToSlash(name)
	if entry.IsDir() {
		name += "/"
	}
	w.skipped[name] = reason
}

func (w *walk) addEntry(name, root string, entry fs.DirEntry) {
	isLink := entry.Type()&fs.ModeSymlink != 0
	// Nothing outside the top is opened, even to see what it is.
	isUnknown := document.CategoryOf(entry.Name()) == document.Unknown
	isSpecial := !entry.Type().IsRegular() && !isLink
	isUnsafeToOpen := isLink && isUnknown && !w.follows(name)
	if isSpecial || isUnsafeToOpen {
		return
	}
	if reason := w.whyNotRead(name); reason != "" {
		w.skip(name, entry, reason)
	} else if !isLink || isUnknown || w.follows(name) {
		w.addFile(File{Name: name, Root: root, IsFixture: w.isFixture(w.folder, name)})
	}
}

// follows reports whether to read a file through a symbolic link. A target
// that the walk finds anyway is read there, where its relative links hold.
func (w *walk) follows(name string) bool {
	target, err := filepath.EvalSymlinks(w.absolute(name))
	if err != nil {
		w.opts.OnSkip(filepath.ToSlash(name), SkipSymlink, leadsNowhere)
		return false
	}
	info, err := os.Stat(target)
	if !w.staysWithin(w.top, name) || err != nil || !info.Mode().IsRegular() {
		return false
	}
	return !paths.IsWithin(paths.Real(w.folder), target) || w.whyNotRead(target) != ""
}

// staysWithin warns of a symbolic link that does not.
func (f *finder) staysWithin(top, link string) bool {
	stays := paths.IsWithin(paths.Real(top), paths.Real(f.absolute(link)))
	if !stays {
		f.opts.OnSkip(filepath.ToSlash(link), SkipSymlink, leavesRoot)
	}
	return stays
}
