package tree_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/local/tree/treetest"
	"github.com/linkvet/linkvet/internal/textio"
)

func newTree(t *testing.T) *tree.Tree {
	t.Helper()
	return treetest.Open(t, filepath.Join(treetest.Write(t, treetest.Files{
		"secret.md": "secret", "root/README.md": "12345", "root/docs/Guide.md": "",
		"root/docs/deep/a.md": "", "root/.git/config": "",
		"root/in.md": "-> docs/Guide.md", "root/manual": "-> docs", "root/docs/up": "-> ..",
		"root/out.md": "-> ../secret.md", "root/out-dead.md": "-> ../none.md", "root/parent": "-> ..",
		"root/dead.md": "-> none.md", "root/loop": "-> loop",
	}), "root"))
}

func TestFind(t *testing.T) {
	files := newTree(t)
	for name, want := range map[string]string{
		".": ".", "": ".", "/README.md": "README.md", "docs/../README.md": "README.md", "docs/": "docs",
		"in.md": "docs/Guide.md", "manual/deep/a.md": "docs/deep/a.md", "docs/up/manual/up": ".",
	} {
		if got, err := files.Find(name); err != nil || got.Real != want {
			t.Errorf("%q is %q, %v; want %q", name, got.Real, err, want)
		}
	}
	for name, want := range map[string]error{
		"readme.md": fs.ErrNotExist, "README.md/x": fs.ErrNotExist, "dead.md": fs.ErrNotExist, "loop": fs.ErrNotExist,
		"..": tree.ErrOutsideRoot, "/../secret.md": tree.ErrOutsideRoot, "out.md": tree.ErrOutsideRoot,
		"out-dead.md": tree.ErrOutsideRoot, "parent/secret.md": tree.ErrOutsideRoot,
	} {
		if _, err := files.Find(name); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", name, err, want)
		}
	}
}

func TestFindAnyCase(t *testing.T) {
	files := newTree(t)
	for name, want := range map[string]string{
		"DOCS/guide.md": "docs/Guide.md", "Manual/DEEP": "manual/deep", "README.md": "README.md",
		"docs/none": "", "OUT.md": "", "../root": "",
	} {
		if got, _ := files.FindAnyCase(name); got.Name != want {
			t.Errorf("%q is %q, want %q", name, got.Name, want)
		}
	}
}

func TestFindAnyCaseDoesNotChoose(t *testing.T) {
	files := treetest.Open(t, treetest.Write(t, treetest.Files{"ab": "", "AB": ""}))
	if len(files.List(".")) < 2 {
		t.Skip("the file system ignores letter case")
	}
	if got, ok := files.FindAnyCase("Ab"); ok {
		t.Errorf("chose %s", got.Name)
	}
}

func TestFiles(t *testing.T) {
	var got []string
	for file := range newTree(t).Files(".", func(dir tree.Entry) bool { return dir.Name == "manual/deep" }) {
		got = append(got, file.Name)
	}
	if want := []string{
		"README.md", "docs/Guide.md", "docs/deep/a.md", "in.md", "manual/Guide.md",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNameOf(t *testing.T) {
	files := newTree(t)
	t.Chdir(files.Root())
	for file, want := range map[string]string{
		"README.md": "README.md", "manual/Guide.md": "docs/Guide.md", "out.md": "out.md", "../secret.md": "",
	} {
		if got, _ := files.NameOf(file); got != want {
			t.Errorf("%q is %q, want %q", file, got, want)
		}
	}
}

func TestReadText(t *testing.T) {
	files := newTree(t)
	if got, err := files.ReadText("README.md", 5); string(got) != "12345" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for name, want := range map[string]error{
		"README.md": textio.TooLargeError{Limit: 4}, "docs": tree.ErrNotAFile, "out.md": tree.ErrOutsideRoot,
	} {
		if _, err := files.ReadText(name, 4); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", name, err, want)
		}
	}
}

func TestALinkMadeAfterTheListingStaysInside(t *testing.T) {
	files := newTree(t)
	readme := filepath.Join(files.Root(), "README.md")
	if !files.IsFile("README.md") {
		t.Fatal("no README.md")
	}
	if err := errors.Join(os.Remove(readme), os.Symlink("../secret.md", readme)); err != nil {
		t.Fatal(err)
	}
	if got, err := files.ReadText("README.md", 100); err == nil {
		t.Errorf("read %q", got)
	}
}

func TestSetSharesATree(t *testing.T) {
	set := tree.NewSet(t.Context(), false)
	root := newTree(t).Root()
	if set.At(filepath.Join(root, "docs")) != set.At(filepath.Join(root, "manual")) {
		t.Error("one folder has two trees")
	}
}
