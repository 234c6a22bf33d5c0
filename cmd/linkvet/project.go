package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A project is the checkout that linkvet runs in. Its files may come from a
// stranger's pull request, so nothing in it may lead outside.
type project struct {
	workDir string
	// root is the git root, or the working folder outside a repository.
	root string
}

func findProject() (project, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return project{}, err
	}
	return project{workDir, rootOf(workDir)}, nil
}

func rootOf(start string) string {
	if root, ok := gitRootOf(start); ok {
		return root
	}
	return start
}

func gitRootOf(dir string) (string, bool) {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

// dir returns the working folder as a slash-separated path from the root.
func (p project) dir() string {
	if relative, err := filepath.Rel(p.root, p.workDir); err == nil && relative != "." {
		return filepath.ToSlash(relative)
	}
	return ""
}

// nearest returns the first file of that name from the working folder up to the root, or "".
func (p project) nearest(name string) (string, error) {
	for dir := p.workDir; ; dir = filepath.Dir(dir) {
		found := filepath.Join(dir, name)
		if _, err := os.Lstat(found); err == nil {
			return p.shorten(found), confine(p.root, found)
		}
		if dir == p.root {
			return "", nil
		}
	}
}

func (p project) absolute(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.workDir, name)
}

// shorten makes a path relative to the working folder, for messages.
func (p project) shorten(name string) string {
	if relative, err := filepath.Rel(p.workDir, name); err == nil {
		return relative
	}
	return name
}

// writable refuses to write through a symbolic link that leaves the project.
func (p project) writable(name string) error {
	if absolute := p.absolute(name); isWithin(p.root, absolute) && !isWithin(realPath(p.root), realPath(absolute)) {
		return fmt.Errorf("%s leads outside the project by a symbolic link; name its target instead", name)
	}
	return nil
}

// confine refuses an absolute path that leads out of root, or into git's own files.
func confine(root, name string) error {
	relative, err := filepath.Rel(realPath(root), realPath(name))
	if err != nil || !filepath.IsLocal(relative) {
		return fmt.Errorf("%s is outside the git root", name)
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(s string) bool { return strings.EqualFold(s, ".git") }) {
		return fmt.Errorf("%s is inside .git", name)
	}
	return nil
}

func isWithin(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(relative)
}

// realPath resolves the symbolic links in an absolute path that need not exist yet.
func realPath(name string) string {
	const maxLinks = 40
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
		if name == filepath.Dir(name) {
			break
		}
		dir := realPath(filepath.Dir(name))
		target, err := os.Readlink(name)
		if err != nil {
			return filepath.Join(dir, filepath.Base(name))
		}
		if name = target; !filepath.IsAbs(target) {
			name = filepath.Join(dir, target)
		}
	}
	return name
}
