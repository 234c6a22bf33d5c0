// Package treetest puts files on disk for tests.
package treetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/linkvet/linkvet/check/internal/local/tree"
)

// Files has contents by slash-separated name. A content of "-> TARGET" makes a symbolic link.
type Files map[string]string

// Write makes a temporary folder that holds the files, and returns its path.
func Write(tb testing.TB, files Files) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			tb.Fatal(err)
		}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := os.Symlink(target, name); err != nil {
				tb.Skip(err) // Windows may not allow them.
			}
		} else if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// Open returns the tree at a folder, for as long as the test runs.
func Open(tb testing.TB, dir string) *tree.Tree {
	tb.Helper()
	return tree.NewSet(tb.Context(), false).At(dir)
}

// Read returns the files in a txtar archive.
func Read(tb testing.TB, name string) Files {
	tb.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	files := Files{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}
