package extract_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestBareReferenceWithoutRepository(t *testing.T) {
	extracttest.Equal(t, extracttest.Describe(extracttest.Read(t, "a.txt", "#12", extract.Options{})), []string{"#12 -> "})
	extracttest.Equal(t, extracttest.Describe(extracttest.Read(t, "a.md", "see #12", extract.Options{})), nil)
}

func TestRepositoryByGlob(t *testing.T) {
	opts := extract.Options{Repos: []extract.RepoRule{{Repo: "all/rest"}, {Glob: "corpus/go-*", Repo: "golang/go"}}}
	extracttest.Equal(t, extracttest.Read(t, "corpus/go-1.txt", "#1", opts)[0].URL,
		"https://github.com/golang/go/issues/1")
	extracttest.Equal(t, extracttest.Read(t, "corpus/c.txt", "#1", opts)[0].URL, "https://github.com/all/rest/issues/1")
}

func TestReadRepoMap(t *testing.T) {
	want := map[string]string{"seeds/a.txt": "a/b", "seeds/b, c.txt": "c/d"}
	for name, source := range map[string]string{
		"plain":         "file,repo\nseeds/a.txt,a/b\n\"seeds/b, c.txt\",c/d\n",
		"no header":     "./seeds/a.txt,a/b\n\"seeds/b, c.txt\",https://github.com/c/d\nseeds/a.txt,a/b\n",
		"other columns": "\ufeffRepo;n;File\r\na/b;1;seeds\\a.txt\r\n;;\r\nc/d;2;seeds/b, c.txt\r\n;3;unknown.txt\r\n",
	} {
		got, err := extract.ReadRepoMap(strings.NewReader(source))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
		extracttest.Equal(t, got, want)
	}
	for source, want := range map[string]string{
		"file,repo\na.txt,b\n":   `line 2: "b" is not a repository`,
		"a.txt\n":                "line 1: a row needs a file and a repository",
		"a.txt,a/b\na.txt,c/d\n": "line 2: a.txt is given both a/b and c/d",
	} {
		if _, err := extract.ReadRepoMap(strings.NewReader(source)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v", source, err)
		}
	}
}

func TestRepoMap(t *testing.T) {
	extracttest.InTree(t, map[string]string{"a.txt": "#1", "b.txt": "#1", "c.txt": "#1"})
	workDir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	var warnings []string
	opts := extract.Options{
		RepoMap: map[string]string{"a.txt": "a/a", filepath.ToSlash(workDir) + "/b.txt": "b/b"},
		Repos:   []extract.RepoRule{{Repo: "all/rest"}},
		Warn:    func(message string) { warnings = append(warnings, message) },
	}
	for _, folder := range []string{".", workDir} {
		links, _ := extracttest.Collect(extract.Files(t.Context(), []string{folder}, opts))
		extracttest.Equal(t, extracttest.Describe(links), []string{
			"#1 -> https://github.com/a/a/issues/1", "#1 -> https://github.com/b/b/issues/1",
			"#1 -> https://github.com/all/rest/issues/1",
		})
	}
	extracttest.FilesWithLinks(t, opts, "c.txt")
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "the repository map names none of the inputs") {
		t.Errorf("warnings are %q", warnings)
	}
}
