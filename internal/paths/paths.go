// Package paths says where a file really is, and whether that is inside a
// folder. A checkout may come from a stranger, so every part of linkvet has to
// agree on where its symbolic links lead.
package paths

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// maxLinks is where Linux gives up on a chain of symbolic links too.
const maxLinks = 40

// Real returns the absolute path of name with its symbolic links resolved. The
// file need not exist: a dangling link leads to where a write would create it.
func Real(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	linksLeft := maxLinks
	return resolve(name, &linksLeft)
}

func resolve(name string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if name == filepath.Dir(name) {
		return name
	}
	dir := resolve(filepath.Dir(name), linksLeft)
	name = filepath.Join(dir, filepath.Base(name))
	target, err := os.Readlink(name)
	if err != nil || *linksLeft == 0 {
		return name
	}
	*linksLeft--
	return resolve(Absolute(dir, target), linksLeft)
}

// Absolute returns name as seen from dir, which must be absolute itself.
func Absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// IsWithin reports whether name is dir or lies below it, going by the paths alone.
func IsWithin(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// GitRoot returns the top of the checkout that holds dir, which must be absolute.
func GitRoot(dir string) (root string, ok bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// IsFile is false for the name of a page or of standard input.
func IsFile(input string) bool { return input != "-" && !strings.Contains(input, "://") }

// FromRoot returns an input's name as a slash-separated path from a repository's
// root, which may be unknown. dir is the working folder as such a path.
func FromRoot(root, dir, input string) string {
	if IsFile(input) && !filepath.IsAbs(input) {
		input = path.Join(dir, input)
		if root == "" || filepath.IsLocal(input) {
			return input
		}
		// The path may lead back in, from a working folder outside.
		if relative, err := filepath.Rel(root, filepath.Join(root, input)); err == nil {
			return filepath.ToSlash(relative)
		}
	}
	if relative, err := filepath.Rel(root, input); root != "" && err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return input
}
