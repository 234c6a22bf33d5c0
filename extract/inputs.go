package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const stdinName = "-"

// A finder expands the inputs as given into the files to read.
type finder struct {
	opts     *Options
	found    []input
	errs     []error
	workDir  string
	gitRoots map[string]string // by absolute folder; empty outside a repository
}

// expand returns the files to read, sorted and each once.
func expand(ctx context.Context, inputs []string, opts *Options) ([]input, []error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, []error{err}
	}
	for _, glob := range slices.Concat(opts.Include, opts.ExcludePaths) {
		if !doublestar.ValidatePattern(filepath.ToSlash(glob)) {
			return nil, []error{fmt.Errorf("%q is not a valid glob", glob)}
		}
	}
	f := finder{opts: opts, workDir: workDir, gitRoots: map[string]string{}}
	for _, name := range inputs {
		f.add(ctx, name)
	}
	if len(f.found) == 0 && len(f.errs) == 0 && ctx.Err() == nil {
		return nil, []error{fmt.Errorf("%w in %s", ErrNoFiles, strings.Join(inputs, ", "))}
	}

	// Of two mentions of a file, the one that names it outright counts.
	named := func(in input) int {
		if in.named {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(f.found, func(a, b input) int { return cmp.Or(strings.Compare(a.name, b.name), named(a)-named(b)) })
	return slices.CompactFunc(f.found, func(a, b input) bool { return a.name == b.name }), f.errs
}

func (f *finder) add(ctx context.Context, name string) {
	if name == stdinName || isHTTP(name) {
		root := f.rootFor(f.workDir, f.workDir)
		f.found = append(f.found, input{name: name, root: root, format: cmp.Or(f.opts.Format, FormatText), named: true})
		return
	}
	info, err := os.Stat(name)
	switch {
	case err != nil && strings.ContainsAny(name, "*?[{"):
		f.addGlob(ctx, name)
	case err != nil:
		f.errs = append(f.errs, inputError(name, err))
	case info.IsDir():
		f.addFolder(ctx, name)
	default:
		f.addFile(name, f.folderOf(name), info.Size(), true)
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
	for _, name := range matches {
		info, err := os.Stat(name)
		switch {
		case err != nil || matchAny(f.opts.ExcludePaths, name) || !f.globFollows(name, info):
		case info.IsDir():
			f.addFolder(ctx, name)
		case info.Mode().IsRegular():
			f.addFile(name, f.folderOf(name), info.Size(), false)
		}
	}
}

// globFollows holds a glob's matches to the rules for symbolic links in a folder.
func (f *finder) globFollows(name string, target fs.FileInfo) bool {
	if own, err := os.Lstat(name); err != nil || own.Mode()&fs.ModeSymlink == 0 {
		return true
	}
	return !target.IsDir() && f.staysWithin(cmp.Or(f.gitRoot(filepath.Dir(f.absolute(name))), f.folderOf(name)), name)
}

// addFile adds a file that was found under the absolute path folder.
func (f *finder) addFile(name, folder string, size int64, named bool) {
	root := f.rootFor(filepath.Dir(f.absolute(name)), folder)
	name = filepath.ToSlash(filepath.Clean(name))
	if name == stdinName {
		name = "./-"
	}
	f.found = append(f.found, input{name: name, root: root, format: FormatOf(name), size: size, named: named})
}

// folderOf returns the input folder of a file that was not found in one.
func (f *finder) folderOf(name string) string {
	if dir := filepath.Dir(f.absolute(name)); !isWithin(f.workDir, dir) {
		return dir
	}
	return f.workDir
}

// rootFor returns what "/" means for the files in dir, which is under folder.
func (f *finder) rootFor(dir, folder string) string {
	if f.opts.Root != "" {
		return f.absolute(f.opts.Root)
	}
	return cmp.Or(f.gitRoot(dir), folder)
}

func (f *finder) gitRoot(dir string) string {
	root, known := f.gitRoots[dir]
	if known {
		return root
	}
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		root = dir
	} else if parent := filepath.Dir(dir); parent != dir {
		root = f.gitRoot(parent)
	}
	f.gitRoots[dir] = root
	return root
}

func (f *finder) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(f.workDir, name)
}

func isWithin(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

func matchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matchGlob(glob, name) })
}

// matchGlob reports whether the glob matches the file or a folder above it.
func matchGlob(glob, name string) bool {
	glob = strings.TrimSuffix(filepath.ToSlash(glob), "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	} else if !filepath.IsAbs(glob) {
		glob = path.Clean(glob)
	} else if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	name = filepath.ToSlash(filepath.Clean(name))
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}
