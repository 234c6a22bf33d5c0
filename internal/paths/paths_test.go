package paths_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/linkvet/linkvet/internal/paths"
)

func TestReal(t *testing.T) {
	top := paths.Real(t.TempDir())
	t.Chdir(top)
	if err := os.Mkdir("dir", 0o750); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"alias": "dir", "dir/dangling": "../new/file", "loop": "loop/below"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for name, want := range map[string]string{
		".": ".", "alias": "dir", "alias/new": "dir/new", "alias/dangling": "new/file",
	} {
		if got := paths.Real(name); got != filepath.Join(top, want) {
			t.Errorf("Real(%q) = %q, want %q below %q", name, got, want, top)
		}
	}
	if got := paths.Real("loop"); !paths.IsWithin(top, got) {
		t.Errorf("a loop leads to %q", got)
	}
}

func TestIsWithin(t *testing.T) {
	for name, want := range map[string]bool{
		"/a/b": true, "/a/b/c": true, "/a/bc": false, "/a": false, "/a/b/../c": false,
	} {
		if paths.IsWithin(filepath.FromSlash("/a/b"), filepath.FromSlash(name)) != want {
			t.Errorf("IsWithin(/a/b, %s) = %t", name, !want)
		}
	}
}

func TestGitRootIsTheNearest(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{".git", "module/.git", "module/docs"} {
		if err := os.MkdirAll(filepath.Join(top, dir), 0o750); err != nil {
			t.Fatal(err)
		}
	}
	if root, ok := paths.GitRoot(filepath.Join(top, "module/docs")); !ok || root != filepath.Join(top, "module") {
		t.Errorf("the root is %q, %t", root, ok)
	}
}
