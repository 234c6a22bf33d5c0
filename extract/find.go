package extract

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

// stdin is the name of standard input.
const stdin = "-"

// A file is one file, page or stream to read.
type file struct {
	name string // slash-separated, or a page's address, or stdin
	root string // what a leading "/" means in its links
	// isNamed means that it was asked for outright, not found in a folder or by a glob.
	isNamed bool
	// isStream is set for a pipe or a device.
	isStream bool
	// isFixture is set for a test's file in a checkout, unless the input led straight to it.
	isFixture bool
}

// A finder expands the inputs as given into the files to read.
type finder struct {
	*Options
	workDir string
	found   map[string]file
	// skipped waits for all the inputs, as another may name a file that a walk left out.
	skipped map[string]SkipReason
	errs    []error
	// excludedAny means that a named file was left out, which may rightly leave none.
	excludedAny bool
	// usedExcludes has those of the globs that have matched.
	usedExcludes map[string]bool
	gitRoots     map[string]string   // by absolute folder; empty outside a repository
	listings     map[string]*listing // likewise
}

// find returns the files to read, sorted and each once, unless OnFind refuses them.
func find(ctx context.Context, inputs []string, opts *Options) ([]file, []error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, []error{err}
	}
	for _, glob := range slices.Concat(opts.Include, opts.ExcludePaths) {
		if !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
			return nil, []error{fmt.Errorf("%q is not a valid glob", glob)}
		}
	}
	f := finder{
		Options: opts, workDir: workDir, found: map[string]file{}, skipped: map[string]SkipReason{},
		usedExcludes: map[string]bool{}, gitRoots: map[string]string{}, listings: map[string]*listing{},
	}
	for _, name := range inputs {
		f.addInput(ctx, name)
	}
	files, names := f.settle()
	f.warnOfRegexps()
	if len(files) == 0 && len(f.errs) == 0 && !f.excludedAny && ctx.Err() == nil {
		f.errs = append(f.errs, fmt.Errorf("%w in %s", ErrNoFiles, strings.Join(inputs, ", ")))
	}
	if opts.OnFind != nil {
		if err := opts.OnFind(names); err != nil {
			return nil, append(f.errs, err)
		}
	}
	return files, f.errs
}

// settle returns the files with their names, and tells of those that stay out.
func (f *finder) settle() (files []file, names []string) {
	files, names = make([]file, 0, len(f.found)), make([]string, 0, len(f.found))
	for _, name := range slices.Sorted(maps.Keys(f.found)) {
		// Sites are built with both a.html and a.html.gz, for the server to choose from.
		plain, isCompressed := document.TrimCompression(name)
		if _, hasPlain := f.found[plain]; isCompressed && hasPlain && !f.found[name].isNamed {
			f.skipped[name] = SkipCopy
			continue
		}
		files = append(files, f.found[name])
		names = append(names, name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.skipped)) {
		// A folder, whose name ends in a slash, is read if a file in it is.
		at, isRead := slices.BinarySearch(names, name)
		holdsOne := strings.HasSuffix(name, "/") && at < len(names) && strings.HasPrefix(names[at], name)
		if !isRead && !holdsOne {
			f.skip(name, f.skipped[name])
		}
	}
	return files, names
}

func (f *finder) absolute(name string) string { return paths.Absolute(f.workDir, name) }

func (f *finder) addInput(ctx context.Context, name string) {
	if name == stdin || address.IsHTTP(name) {
		f.found[name] = file{name: name, root: f.rootFor(f.workDir, f.workDir), isNamed: true}
		return
	}
	info, err := os.Stat(name)
	switch {
	case f.ForceExclude && f.isExcluded(name):
		f.excludedAny = true
	case err != nil && strings.ContainsAny(name, "*?[{"):
		f.addGlob(ctx, name)
	case err != nil:
		f.errs = append(f.errs, inputError(name, err))
	case info.IsDir():
		f.addFolder(ctx, name)
	default:
		// A hook names whatever has changed.
		isFixture := f.ForceExclude && f.isFixture(f.workDir, name)
		f.add(file{name: name, root: f.rootOf(name), isNamed: true, isStream: !info.Mode().IsRegular(), isFixture: isFixture})
	}
}

func (f *finder) addGlob(ctx context.Context, glob string) {
	matches, err := doublestar.FilepathGlob(glob, doublestar.WithNoFollow())
	if err == nil && len(matches) == 0 {
		err = errors.New("no file matches")
	}
	if err != nil {
		f.errs = append(f.errs, inputError(glob, err))
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(glob))
	for _, name := range matches {
		info, err := os.Lstat(name)
		if err != nil || f.isExcluded(name) {
			continue
		}
		isFile := info.Mode().IsRegular()
		if info.Mode()&fs.ModeSymlink != 0 {
			top := cmp.Or(f.gitRoot(filepath.Dir(f.absolute(name))), f.folderOf(name))
			isFile = f.fileBehind(top, name) != ""
		}
		if isFile {
			f.add(file{name: name, root: f.rootOf(name), isFixture: f.isFixture(f.absolute(base), name)})
		} else if info.IsDir() {
			f.addFolder(ctx, name)
		}
	}
}

// add keeps the more direct of two mentions.
func (f *finder) add(next file) {
	next.name = filepath.ToSlash(filepath.Clean(next.name))
	if next.name == stdin {
		next.name = "./-"
	}
	earlier, isKnown := f.found[next.name]
	isNoFixtureAfterAll := earlier.isFixture && !earlier.isNamed && !next.isFixture
	if !isKnown || next.isNamed || isNoFixtureAfterAll {
		f.found[next.name] = next
	}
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

// rootFor returns what "/" means for the files in dir, which is under the input folder. The top of a built site is
// the highest of the folders that have an index page, short of the checkout's own, which may be the source's.
func (f *finder) rootFor(dir, folder string) string {
	if f.Root != "" {
		return f.absolute(f.Root)
	}
	top := cmp.Or(f.gitRoot(dir), folder)
	site := ""
	for at := dir; f.Site && at != top && paths.IsWithin(top, at); at = filepath.Dir(at) {
		holdsTheSite := at == folder && site != ""
		if holdsTheSite || f.listing(at).hasIndexPage {
			site = at
		}
	}
	return cmp.Or(site, top)
}

func (f *finder) gitRoot(dir string) string {
	root, known := f.gitRoots[dir]
	if !known {
		root, _ = paths.GitRoot(dir)
		f.gitRoots[dir] = root
	}
	return root
}
