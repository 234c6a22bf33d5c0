package config

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/paths"
	"github.com/linkvet/linkvet/internal/textio"
)

// maxSettingsBytes limits linkvet.toml and .lycheeignore.
const maxSettingsBytes = 1 << 20

// A Project is the checkout that linkvet runs in. Its files may come from a
// stranger's pull request, so nothing in it may lead outside.
type Project struct {
	WorkDir string
	// Root is the git root, or the working folder outside a repository.
	Root string
}

func findProject() (Project, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return Project{}, err
	}
	return Project{workDir, rootOf(workDir)}, nil
}

func rootOf(dir string) string {
	if root, ok := paths.GitRoot(dir); ok {
		return root
	}
	return dir
}

// Dir returns the working folder as a slash-separated path from the root.
func (p Project) Dir() string {
	if relative, err := filepath.Rel(p.Root, p.WorkDir); err == nil && relative != "." {
		return filepath.ToSlash(relative)
	}
	return ""
}

// Absolute returns the absolute path of a name in the working folder.
func (p Project) Absolute(name string) string { return paths.Absolute(p.WorkDir, name) }

// shorten makes a path relative to the working folder, for messages.
func (p Project) shorten(name string) string {
	if relative, err := filepath.Rel(p.WorkDir, name); err == nil {
		return relative
	}
	return name
}

// nearest returns the first file of that name from the working folder up to the root, or "".
func (p Project) nearest(name string) (string, error) {
	for dir := p.WorkDir; ; dir = filepath.Dir(dir) {
		found := filepath.Join(dir, name)
		if _, err := os.Lstat(found); err == nil {
			return p.shorten(found), confine(p.Root, found)
		}
		if dir == p.Root {
			return "", nil
		}
	}
}

// Redirects reports whether a symbolic link in the project takes a path somewhere else.
// The file at its end is then the checkout's choice, whoever gave the path.
func (p Project) Redirects(name string) bool {
	relative, err := filepath.Rel(p.Root, p.Absolute(name))
	return err == nil && filepath.IsLocal(relative) && paths.Real(name) != filepath.Join(paths.Real(p.Root), relative)
}

// CheckLinks refuses a path that a symbolic link takes out of the project, or into git's own files.
func (p Project) CheckLinks(name string) error {
	if p.Redirects(name) && confine(p.Root, p.Absolute(name)) != nil {
		return fmt.Errorf("%s leads outside the project by a symbolic link; name its target instead", name)
	}
	return nil
}

// confine refuses an absolute path that leads out of root, or into git's own files.
func confine(root, name string) error {
	relative, err := filepath.Rel(paths.Real(root), paths.Real(name))
	if err != nil || !filepath.IsLocal(relative) {
		return fmt.Errorf("%s is outside the git root", name)
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"),
		func(s string) bool { return strings.EqualFold(s, ".git") }) {
		return fmt.Errorf("%s is inside .git", name)
	}
	return nil
}

// ReadFile reads a file of at most limit bytes, which is a whole number of MiB.
// Outside the project that may be a pipe, as a shell's <(command) gives.
func (p Project) ReadFile(name string, limit int64) ([]byte, error) {
	if err := p.CheckLinks(name); err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Mode()&fs.ModeType != 0 && paths.IsWithin(p.Root, p.Absolute(name)) {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := textio.ReadAtMost(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

// readSettings returns the text of a small file, as UTF-8.
func (p Project) readSettings(name string) ([]byte, error) {
	content, err := p.ReadFile(name, maxSettingsBytes)
	return textio.Decode(content), err
}
