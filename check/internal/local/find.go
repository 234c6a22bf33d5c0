package local

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var errOutsideRoot = errors.New("outside the root")

// A missingError says that a path does not exist.
type missingError struct {
	name string
	hint string
}

func (e *missingError) Error() string { return e.name + " does not exist" + e.hint }

// An entry is a file or a folder that exists.
type entry struct {
	path  string // for opening it
	name  string // for talking about it
	isDir bool
	// special files, such as pipes, are never opened.
	special bool
}

// A folder is a listing, sorted by name.
type folder struct {
	names []string
	types []fs.FileMode
	err   error
}

// find walks from root to name through listings, since a file system may not
// care about letter case and GitHub does.
func (c *Checker) find(root, name string) (entry, error) {
	if name == ".." || strings.HasPrefix(name, "../") {
		return entry{}, errOutsideRoot
	}
	at := entry{path: root, name: name, isDir: true}
	if name == "." {
		return at, nil
	}
	for segment := range strings.SplitSeq(name, "/") {
		if !at.isDir {
			return entry{}, &missingError{name: name}
		}
		listing := c.list(at.path)
		if listing.err != nil {
			return entry{}, listing.err
		}
		i, found := slices.BinarySearch(listing.names, segment)
		if !found {
			return entry{}, &missingError{name, caseHint(listing, segment)}
		}
		mode := listing.types[i]
		at.path = filepath.Join(at.path, segment)
		if mode&fs.ModeSymlink != 0 {
			var err error
			if at.path, mode, err = follow(root, at.path); errors.Is(err, fs.ErrNotExist) {
				return entry{}, &missingError{name, ": the symbolic link " + path.Base(segment) + " leads nowhere"}
			} else if err != nil {
				return entry{}, err
			}
		}
		at.isDir, at.special = mode.IsDir(), !mode.IsDir() && !mode.IsRegular()
	}
	return at, nil
}

// follow resolves a symbolic link. It says nothing of what is outside the root,
// not even whether it exists.
func follow(root, link string) (string, fs.FileMode, error) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		if target, _ = os.Readlink(link); !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(link), target)
		}
	}
	if relative, relErr := filepath.Rel(root, target); relErr != nil || !filepath.IsLocal(relative) {
		return "", 0, errOutsideRoot
	}
	if err != nil {
		return "", 0, fs.ErrNotExist
	}
	info, err := os.Stat(target)
	if err != nil {
		return "", 0, err
	}
	return target, info.Mode(), nil
}

func caseHint(listing folder, segment string) string {
	for _, name := range listing.names {
		if strings.EqualFold(name, segment) {
			return ": " + name + " differs from " + segment + " in letter case"
		}
	}
	return ""
}

func (c *Checker) list(dir string) folder {
	return c.folders.Get(dir, func() folder {
		entries, err := os.ReadDir(dir)
		listing := folder{err: err}
		for _, e := range entries {
			listing.names, listing.types = append(listing.names, e.Name()), append(listing.types, e.Type())
		}
		return listing
	})
}

// realPath returns a folder's absolute path with no symbolic links in it.
func (c *Checker) realPath(dir string) string {
	return c.realPaths.Get(dir, func() string {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return dir
		}
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
		return absolute
	})
}
