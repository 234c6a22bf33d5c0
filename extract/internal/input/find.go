// Package input finds the files to read, and turns their bytes into text.
package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/paths"
)

// Stdin is the name of standard input.
const Stdin = "-"

// ErrNoFiles is returned when the inputs hold nothing to read.
var ErrNoFiles = errors.New("no input files")

// A File is one file, page or stream to read.
type File struct {
	Name string // slash-separated, or a page's address, or Stdin
	Root string // what a leading "/" means in its links
	// Named files were asked for outright, not found in a folder or by a glob.
	Named bool
	// IsStream is set for a pipe or a device.
	IsStream bool
	// IsFixture is set for a test's file in a checkout, unless the input led straight to it.
	IsFixture bool
}

// Options say which files to find.
type Options struct {
	// Include and Exclude are globs of files to take besides, and to leave out.
	Include, Exclude []string
	// ForceExclude applies Exclude to the files that are named too.
	ForceExclude bool
	// Tracked keeps a folder to the files that git tracks.
	Tracked bool
	// Root, if set, is the root of every file.
	Root string
	// Site makes a built site the root of its files.
	Site bool
	// OnSkip is told once of each file that is left out, unless Exclude does that. A folder that is left out
	// whole has a final slash. why is empty if that is not worth a warning.
	OnSkip func(name string, reason SkipReason, why string)
	// Warn is told of trouble that costs no file.
	Warn func(error)
}

// A finder expands the inputs as given into the files to read.
type finder struct {
	opts    *Options
	found   []File
	skipped map[string]SkipReason
	errs    []error
	// excludedAny means that a named file was left out, which may rightly leave none.
	excludedAny bool
	// usedExcludes has those of the globs that have matched.
	usedExcludes map[string]bool
	workDir      string
	gitRoots     map[string]string   // by absolute folder; empty outside a repository
	siteRoots    map[string]string   // likewise
	listings     map[string]*listing // likewise
}

// Find returns the files to read, sorted and each once.
func Find(ctx context.Context, inputs []string, opts *Options) ([]File, []error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, []error{err}
	}
	for _, glob := range slices.Concat(opts.Include, opts.Exclude) {
		if !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
			return nil, []error{fmt.Errorf("%q is not a valid glob", glob)}
		}
	}
	f := finder{
		opts: opts, workDir: workDir, skipped: map[string]SkipReason{}, usedExcludes: map[string]bool{},
		gitRoots: map[string]string{}, siteRoots: map[string]string{}, listings: map[string]*listing{},
	}
	for _, name := range inputs {
		f.add(ctx, name)
	}
	f.sortFound()
	f.dropCompressedCopies()
	f.reportSkipped()
	f.warnOfRegexps()
	if len(f.found) == 0 && len(f.errs) == 0 && !f.excludedAny && ctx.Err() == nil {
		return nil, []error{fmt.Errorf("%w in %s", ErrNoFiles, strings.Join(inputs, ", "))}
	}
	return f.found, f.errs
}

// sortFound leaves each file once. Of two mentions, the more direct one counts.
func (f *finder) sortFound() {
	remoteness := func(in File) int {
		switch {
		case in.Named:
			return 0
		case !in.IsFixture:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(f.found, func(a, b File) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), remoteness(a)-remoteness(b))
	})
	f.found = slices.CompactFunc(f.found, func(a, b File) bool { return a.Name == b.Name })
}

// hasFound needs the files sorted. A folder, whose name ends in a slash, is found if a file in it is.
func (f *finder) hasFound(name string) bool {
	at, found := slices.BinarySearchFunc(f.found, name, func(file File, name string) int {
		return strings.Compare(file.Name, name)
	})
	holdsOne := strings.HasSuffix(name, "/") && at < len(f.found) && strings.HasPrefix(f.found[at].Name, name)
	return found || holdsOne
}

// dropCompressedCopies leaves out a.html.gz if a.html is read. Sites are built with both, for the
// server to choose from.
func (f *finder) dropCompressedCopies() {
	copies := map[string]bool{}
	for _, file := range f.found {
		if plain, isCompressed := document.TrimCompression(file.Name); isCompressed && !file.Named && f.hasFound(plain) {
			copies[file.Name] = true
			f.skipped[file.Name] = SkipCopy
		}
	}
	f.found = slices.DeleteFunc(f.found, func(file File) bool { return copies[file.Name] })
}

// reportSkipped waits for all the inputs, as another may name a file that a walk left out.
func (f *finder) reportSkipped() {
	for _, name := range slices.Sorted(maps.Keys(f.skipped)) {
		if !f.hasFound(name) {
			f.opts.OnSkip(name, f.skipped[name], "")
		}
	}
}

func (f *finder) absolute(name string) string { return paths.Absolute(f.workDir, name) }

func (f *finder) add(ctx context.Context, name string) {
	if name == Stdin || address.IsHTTP(name) {
		root := f.rootFor(f.workDir, f.workDir)
		f.found = append(f.found, File{Name: name, Root: root, Named: true})
		return
	}
	info, err := os.Stat(name)
	switch {
	case f.opts.ForceExclude && f.isExcluded(name):
		f.excludedAny = true
	case err != nil && strings.ContainsAny(name, "*?[{"):
		f.addGlob(ctx, name)
	case err != nil:
		f.errs = append(f.errs, Error(name, err))
	case info.IsDir():
		f.addFolder(ctx, name)
	default:
		// A hook names whatever has changed.
		isFixture := f.opts.ForceExclude && f.isFixture(f.workDir, name)
		f.addFile(File{
			Name: name, Root: f.rootOf(name), Named: true, IsStream: !info.Mode().IsRegular(), IsFixture: isFixture,
		})
	}
}

func (f *finder) addGlob(ctx context.Context, glob string) {
	matches, err := doublestar.FilepathGlob(glob, doublestar.WithNoFollow())
	if err == nil && len(matches) == 0 {
		err = errors.New("no file matches")
	}
	if err != nil {
		f.errs = append(f.errs, Error(glob, err))
	}
	for _, name := range matches {
		info, err := os.Stat(name)
		switch {
		case f.isExcluded(name):
		case err != nil:
			f.opts.OnSkip(filepath.ToSlash(name), SkipSymlink, leadsNowhere)
		case !f.globFollows(name, info):
		case info.IsDir():
			f.addFolder(ctx, name)
		case info.Mode().IsRegular():
			base, _ := doublestar.SplitPattern(filepath.ToSlash(glob))
			isFixture := f.isFixture(f.absolute(base), name)
			f.addFile(File{Name: name, Root: f.rootOf(name), IsFixture: isFixture})
		}
	}
}

// globFollows holds a glob's matches to the rules for symbolic links in a folder.
func (f *finder) globFollows(name string, target fs.FileInfo) bool {
	if own, err := os.Lstat(name); err != nil || own.Mode()&fs.ModeSymlink == 0 {
		return true
	}
	top := cmp.Or(f.gitRoot(filepath.Dir(f.absolute(name))), f.folderOf(name))
	return f.staysWithin(top, name) && !target.IsDir()
}

func (f *finder) addFile(file File) {
	file.Name = filepath.ToSlash(filepath.Clean(file.Name))
	if file.Name == Stdin {
		file.Name = "./-"
	}
	f.found = append(f.found, file)
}

// folderOf returns the input folder of a file that was not found in one.
func (f *finder) folderOf(name string) string {
	if dir := filepath.Dir(f.absolute(name)); !paths.IsWithin(f.workDir, dir) {
		return dir
	}
	return f.workDir
}

// rootOf returns what "/" means for a file that was not found in a folder.
func (f *finder) rootOf(name string) string {
	return f.rootFor(filepath.Dir(f.absolute(name)), f.folderOf(name))
}

// rootInFolder is like rootFor, for a folder that the user has named. If that has a home page, all of it is one site.
func (f *finder) rootInFolder(dir, folder string) string {
	if f.opts.Site && hasIndexPage(folder) {
		return f.rootFor(folder, folder)
	}
	return f.rootFor(dir, folder)
}

func hasIndexPage(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "index.html"))
	return err == nil
}

// rootFor returns what "/" means for the files in dir, which is under folder.
func (f *finder) rootFor(dir, folder string) string {
	if f.opts.Root != "" {
		return f.absolute(f.opts.Root)
	}
	return cmp.Or(f.siteRoot(dir, folder), f.gitRoot(dir), folder)
}

// siteRoot returns the top of the built site around an input, or "". That is the highest of the
// folders that have an index page, short of the checkout's own, which may be the source's.
func (f *finder) siteRoot(dir, folder string) (root string) {
	if !f.opts.Site {
		return ""
	}
	root, known := f.siteRoots[dir]
	if known {
		return root
	}
	top := cmp.Or(f.gitRoot(dir), folder)
	for at := dir; at != top && paths.IsWithin(top, at); at = filepath.Dir(at) {
		holdsTheSite := at == folder && root != ""
		if holdsTheSite || hasIndexPage(at) {
			root = at
		}
	}
	f.siteRoots[dir] = root
	return root
}

func (f *finder) gitRoot(dir string) string {
	root, known := f.gitRoots[dir]
	if !known {
		root, _ = paths.GitRoot(dir)
		f.gitRoots[dir] = root
	}
	return root
}

// Error names the input once, and not the system call.
func Error(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
