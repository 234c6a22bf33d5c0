package extract_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestWhichFilesAreRead(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		".git/x.md": oneLink, ".gitignore": "built/\n", "docs/.gitignore": "draft.md\n",
		"a.md": oneLink, "B.TXT": oneLink, "main.go": oneLink, "lock.json": `"https://a.org/x"`,
		"docs/c.rst": oneLink, "docs/draft.md": oneLink, "built/d.html": oneLink,
		"old.csv": "file,line,column,text,kind,url,status\na.md,1,1,x,web,https://a.org/x,ok",
	})
	for name, c := range map[string]struct {
		inputs []string
		opts   extract.Options
		want   []string
	}{
		"folder": {[]string{"."}, extract.Options{}, []string{"B.TXT", "a.md", "docs/c.rst"}},
		"include": {
			[]string{"."}, extract.Options{Include: []string{"*.go"}}, []string{"B.TXT", "a.md", "docs/c.rst", "main.go"},
		},
		"exclude": {[]string{"."}, extract.Options{ExcludePaths: []string{"docs", "*.TXT"}}, []string{"a.md"}},
		"named outright": {
			[]string{"old.csv", "./docs/draft.md", "main.go"}, extract.Options{},
			[]string{"docs/draft.md", "main.go", "old.csv"},
		},
		"ignored folder": {[]string{"built"}, extract.Options{}, []string{"built/d.html"}},
		"glob":           {[]string{"**/*.rst"}, extract.Options{}, []string{"docs/c.rst"}},
		"each once":      {[]string{"docs", "docs/c.rst", "docs/"}, extract.Options{}, []string{"docs/c.rst"}},
		"standard input": {
			[]string{"-"}, extract.Options{Stdin: strings.NewReader("[a](b)"), Format: extract.FormatMarkdown}, []string{"-"},
		},
	} {
		t.Run(name, func(t *testing.T) { extracttest.Equal(t, extracttest.FilesWithLinks(t, c.opts, c.inputs...), c.want) })
	}
}

func TestSymbolicLinksInAFolder(t *testing.T) {
	extracttest.InTree(t, map[string]string{"secret.md": oneLink, "site/a.md": oneLink})
	for link, target := range map[string]string{
		"site/loop": ".", "site/out.md": "../secret.md", "site/same.md": "a.md", "site/dead.md": "none",
	} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, "site"), []string{"site/a.md"})
	t.Chdir("site")
	extracttest.Equal(t, extracttest.FilesWithLinks(t, extract.Options{}, "*"), []string{"a.md", "same.md"})
}

func TestNoFiles(t *testing.T) {
	extracttest.InTree(t, map[string]string{"main.go": oneLink})
	if _, errs := extracttest.Collect(extract.Files(t.Context(), []string{"."},
		extract.Options{})); !errors.Is(errors.Join(errs...), extract.ErrNoFiles) {
		t.Errorf("errors are %v", errs)
	}
}

func TestRootOfLocalLinks(t *testing.T) {
	extracttest.InTree(t, map[string]string{
		"repo/.git/HEAD": "", "repo/docs/a.md": "[a](/b)", "plain/docs/a.md": "[a](/b)",
	})
	for _, c := range []struct{ input, root, want string }{
		{"repo/docs", "", "repo"}, {"plain", "", "plain"}, {"repo", "plain", "plain"},
	} {
		links, _ := extracttest.Collect(extract.Files(t.Context(), []string{c.input}, extract.Options{Root: c.root}))
		extracttest.Equal(t, filepath.Base(links[0].Root), c.want)
	}
}
