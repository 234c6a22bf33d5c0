package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/linkvet/linkvet/internal/textio"
)

const (
	maxFileBytes = 1 << 20
	// maxTotalBytes bounds the rules that a checkout of many folders can make us hold.
	maxTotalBytes = 16 << 20
)

// IgnoreRules are the ignore rules below one folder. Each .gitignore is read when it
// is first needed. IgnoreRules are safe for concurrent use.
type IgnoreRules struct {
	top  string
	warn func(error)

	mu        sync.Mutex
	matcher   *gitignore.Matcher
	loaded    map[string]bool // by folder, as a path from top
	bytesLeft int64
}

// NewIgnoreRules returns the rules of every .gitignore below top. If top is a git root, the user's
// global ones and .git/info/exclude count too. warn may be nil. It is told of each ignore
// file that exists and is not used.
func NewIgnoreRules(top string, warn func(error)) *IgnoreRules {
	return &IgnoreRules{top: top, warn: warn, matcher: gitignore.New(""), loaded: map[string]bool{}, bytesLeft: maxTotalBytes}
}

// Ignores reports whether a file or folder is ignored, itself or by a folder
// above it. It need not exist. name is slash-separated and relative to the top.
func (r *IgnoreRules) Ignores(name string, isDir bool) bool {
	name = path.Clean(name)
	if name == "." || !filepath.IsLocal(name) {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.load(path.Dir(name))
	return r.matcher.MatchPath(name, isDir)
}

// load reads the rules of dir, after those above it, which they override.
func (r *IgnoreRules) load(dir string) {
	if r.loaded[dir] {
		return
	}
	r.loaded[dir] = true
	if dir != "." {
		r.load(path.Dir(dir))
		r.add(dir+"/.gitignore", dir)
		return
	}
	if _, err := os.Lstat(filepath.Join(r.top, ".git")); err == nil {
		r.matcher.AddPatterns(globalRules(), "")
		r.add(".git/info/exclude", "")
	}
	r.add(".gitignore", "")
}

func (r *IgnoreRules) add(name, dir string) {
	full := filepath.Join(r.top, name)
	info, err := os.Lstat(full)
	if err != nil {
		return
	}
	var rules []byte
	switch {
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > r.bytesLeft:
		err = fmt.Errorf("the ignore files together are over the limit of %d MiB", maxTotalBytes>>20)
	default:
		rules, err = readWithin(r.top, name)
	}
	if err == nil {
		r.bytesLeft -= int64(len(rules))
		r.matcher.AddPatterns(rules, dir)
	} else if r.warn != nil {
		r.warn(fmt.Errorf("%s is not used: %w", full, err))
	}
}

func readWithin(top, name string) ([]byte, error) {
	file, err := os.OpenInRoot(top, filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return textio.ReadAtMost(file, maxFileBytes)
}

// globalRules returns the user's own rules, from where gitignore(5) says that they are.
var globalRules = sync.OnceValue(func() []byte {
	usual := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config") + "/git/ignore"
	name, _ := Output(context.Background(), ".", "config", "--global", "--path", "--default="+usual, "core.excludesfile")
	rules, _ := os.ReadFile(name) // Most users have none.
	return rules
})
