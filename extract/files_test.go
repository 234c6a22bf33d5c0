package extract_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
)

const oneLink = "https://a.org/x\n"

func filesWithLinks(t *testing.T, opts extract.Options, inputs ...string) (names []string) {
	t.Helper()
	links, errs := collect(extract.Files(t.Context(), inputs, opts))
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	for _, link := range links {
		names = append(names, link.File)
	}
	return names
}

func TestWhichFilesAreRead(t *testing.T) {
	inTree(t, map[string]string{
		".git/x.md": oneLink, ".gitignore": "built/\n", "docs/.gitignore": "draft.md\n",
		"a.md": oneLink, "B.TXT": oneLink, "main.go": oneLink, "lock.json": `"https://a.org/x"`,
		"docs/c.rst": oneLink, "docs/draft.md": oneLink, "built/d.html": oneLink,
		"old.csv": "file,line,column,text,kind,url,status\na.md,1,1,https://a.org/x",
	})
	for name, c := range map[string]struct {
		inputs []string
		opts   extract.Options
		want   []string
	}{
		"folder":         {[]string{"."}, extract.Options{}, []string{"B.TXT", "a.md", "docs/c.rst"}},
		"include":        {[]string{"."}, extract.Options{Include: []string{"*.go"}}, []string{"B.TXT", "a.md", "docs/c.rst", "main.go"}},
		"exclude":        {[]string{"."}, extract.Options{ExcludePaths: []string{"docs", "*.TXT"}}, []string{"a.md"}},
		"named outright": {[]string{"old.csv", "./docs/draft.md", "main.go"}, extract.Options{}, []string{"docs/draft.md", "main.go", "old.csv"}},
		"ignored folder": {[]string{"built"}, extract.Options{}, []string{"built/d.html"}},
		"glob":           {[]string{"**/*.rst"}, extract.Options{}, []string{"docs/c.rst"}},
		"each once":      {[]string{"docs", "docs/c.rst", "docs/"}, extract.Options{}, []string{"docs/c.rst"}},
		"standard input": {[]string{"-"}, extract.Options{Stdin: strings.NewReader("[a](b)"), Format: extract.FormatMarkdown}, []string{"-"}},
	} {
		t.Run(name, func(t *testing.T) { assertEqual(t, filesWithLinks(t, c.opts, c.inputs...), c.want) })
	}
}

func TestSymbolicLinksInAFolder(t *testing.T) {
	inTree(t, map[string]string{"secret.md": oneLink, "site/a.md": oneLink})
	for link, target := range map[string]string{"site/loop": ".", "site/out.md": "../secret.md", "site/same.md": "a.md", "site/dead.md": "none"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	assertEqual(t, filesWithLinks(t, extract.Options{}, "site"), []string{"site/a.md"})
	t.Chdir("site")
	assertEqual(t, filesWithLinks(t, extract.Options{}, "*"), []string{"a.md", "same.md"})
}

func TestOrderHoldsAcrossManyFiles(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("%02d.txt", i)] = strings.Repeat(oneLink, 1+i%3*600)
	}
	inTree(t, files)
	names := filesWithLinks(t, extract.Options{}, ".")
	if !slices.IsSorted(names) || len(names) != 60+20*600+20*1200 {
		t.Errorf("%d links, sorted: %t", len(names), slices.IsSorted(names))
	}
}

func TestOneBadInputSparesTheRest(t *testing.T) {
	inTree(t, map[string]string{"a.json": "{", "b.md": oneLink})
	links, errs := collect(extract.Files(t.Context(), []string{"a.json", "gone.md", "*.rst", "b.md"}, extract.Options{}))
	assertEqual(t, len(links), 1)
	for _, name := range []string{"a.json: malformed", "gone.md: ", "*.rst: no file matches"} {
		if !strings.Contains(errors.Join(errs...).Error(), name) {
			t.Errorf("%v lacks %q", errs, name)
		}
	}
}

func TestNoFiles(t *testing.T) {
	inTree(t, map[string]string{"main.go": oneLink})
	if _, errs := collect(extract.Files(t.Context(), []string{"."}, extract.Options{})); !errors.Is(errors.Join(errs...), extract.ErrNoFiles) {
		t.Errorf("errors are %v", errs)
	}
}

func TestRootOfLocalLinks(t *testing.T) {
	inTree(t, map[string]string{"repo/.git/HEAD": "", "repo/docs/a.md": "[a](/b)", "plain/docs/a.md": "[a](/b)"})
	for _, c := range []struct{ input, root, want string }{{"repo/docs", "", "repo"}, {"plain", "", "plain"}, {"repo", "plain", "plain"}} {
		links, _ := collect(extract.Files(t.Context(), []string{c.input}, extract.Options{Root: c.root}))
		assertEqual(t, filepath.Base(links[0].Root), c.want)
	}
}

func TestPageInput(t *testing.T) {
	opts := extract.Options{OpenPage: func(context.Context, string) (extract.Page, error) {
		return extract.Page{URL: "https://a.org/new/", Format: extract.FormatHTML, Body: []byte(`<a href="x">`)}, nil
	}}
	links, _ := collect(extract.Files(t.Context(), []string{"https://a.org/old"}, opts))
	assertEqual(t, describe(links), []string{"x -> https://a.org/new/x"})
	assertEqual(t, links[0].Kind, extract.KindWeb)
}

func TestCancellationDoesNotWaitForAStuckReader(t *testing.T) {
	stuck, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	ctx, cancel := context.WithCancel(t.Context())
	_, errs := collect(extract.Files(ctx, []string{"-"}, extract.Options{Stdin: stuck, OnFile: func(string) { cancel() }}))
	if len(errs) != 1 || !errors.Is(errs[0], context.Canceled) {
		t.Errorf("errors are %v", errs)
	}
}
