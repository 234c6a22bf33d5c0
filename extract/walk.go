package extract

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

// A walk lists one input folder.
type walk struct {
	*finder
	folder string // absolute
	// top is the folder that ignore rules are relative to, and that symbolic links may not leave.
	top     string
	ignored *git.IgnoreRules
	index   func() (*git.Index, error)
}

func (f *finder) addFolder(ctx context.Context, name string) {
	warn := func(err error) { f.warnf("%v", err) }
	w := walk{finder: f, folder: f.absolute(name)}
	w.top = cmp.Or(f.gitRoot(w.folder), w.folder)
	w.ignored = git.NewIgnoreRules(w.top, warn)
	relative, _ := filepath.Rel(w.top, w.folder) // The top is the folder, or above it.
	w.index = sync.OnceValues(func() (*git.Index, error) { return git.ReadIndex(ctx, w.top) })
	if f.Tracked {
		if _, err := w.index(); err != nil {
			f.errs = append(f.errs, inputError(name, err))
			return
		}
	} else if w.ignored.Ignores(filepath.ToSlash(relative), true) {
		// Someone who names an ignored folder, such as a built site, wants it read.
		w.top = w.folder
		w.ignored = git.NewIgnoreRules(w.folder, warn)
		relative = "."
	}
	w.list(ctx, name, filepath.ToSlash(relative))
}

// list adds the files in dir, whose path from the top is relative.
func (w *walk) list(ctx context.Context, dir, relative string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.errs = append(w.errs, inputError(dir, err))
	}
	siteFolder := w.absolute(dir)
	if w.Site && w.listing(w.folder).hasIndexPage {
		siteFolder = w.folder // With a home page, all of it is one site.
	}
	root := w.rootFor(siteFolder, w.folder)
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		below := path.Join(relative, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0
		switch {
		case ctx.Err() != nil:
			return
		case entry.Name() == ".git" || w.isExcluded(name):
		case w.isIgnored(below, entry.IsDir()):
			w.leaveOut(name, entry.IsDir(), SkipIgnored)
		case entry.IsDir() && w.holdsCopies(name):
			w.leaveOut(name, true, SkipCopy)
		case entry.IsDir():
			w.list(ctx, name, below)
		case isLink && isFolder(name):
			if w.staysWithin(w.top, name) && !w.holds(name) {
				w.leaveOut(name, true, SkipSymlink)
			}
		case isLink || entry.Type().IsRegular():
			w.addFile(name, root, isLink)
		}
	}
}

// isIgnored follows git, whose ignore rules do not hold for what it tracks.
func (w *walk) isIgnored(name string, isDir bool) bool {
	if !w.Tracked && !w.ignored.Ignores(name, isDir) {
		return false
	}
	if w.gitRoot(w.top) == "" {
		return true
	}
	index, err := w.index()
	if w.Tracked {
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

func (w *walk) leaveOut(name string, isDir bool, reason SkipReason) {
	name = filepath.ToSlash(name)
	if isDir {
		name += "/"
	}
	w.skipped[name] = reason
}

func (w *walk) addFile(name, root string, isLink bool) {
	// Nothing outside the top is opened, even to see what it is.
	isOpened := isLink && document.CategoryOf(filepath.Base(name)) == document.Unknown
	if isOpened && !w.follows(name) {
		return
	}
	if reason := w.whyNotRead(name); reason != "" {
		w.leaveOut(name, false, reason)
	} else if !isLink || w.follows(name) {
		w.add(file{name: name, root: root, isFixture: w.isFixture(w.folder, name)})
	}
}

// holds reports whether a symbolic link leads to something within the folder.
func (w *walk) holds(link string) bool { return paths.IsWithin(paths.Real(w.folder), paths.Real(link)) }

// follows reports whether to read a file through a symbolic link. A target
// that the walk finds anyway is read there, where its relative links hold.
func (w *walk) follows(link string) bool {
	target := w.fileBehind(w.top, link)
	isFoundAnyway := target != "" && w.holds(link) && w.whyNotRead(target) == ""
	return target != "" && !isFoundAnyway
}

// fileBehind returns the regular file within top that a symbolic link leads to, or "".
func (f *finder) fileBehind(top, link string) string {
	info, err := os.Stat(link)
	if err != nil {
		f.warnf(unreadWarning, filepath.ToSlash(link), "it is a symbolic link that leads nowhere")
		f.skip(filepath.ToSlash(link), SkipSymlink)
	} else if f.staysWithin(top, link) && info.Mode().IsRegular() {
		return paths.Real(link)
	}
	return ""
}

// staysWithin warns of a symbolic link that does not.
func (f *finder) staysWithin(top, link string) bool {
	stays := paths.IsWithin(paths.Real(top), paths.Real(link))
	if !stays {
		f.warnf(unreadWarning, filepath.ToSlash(link), "it is a symbolic link that leaves the root")
		f.skip(filepath.ToSlash(link), SkipSymlink)
	}
	return stays
}
