package extract_test

import (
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
	extracttest.Equal(t, extracttest.Read(t, "corpus/go-1.txt", "#1", opts)[0].URL, "https://github.com/golang/go/issues/1")
	extracttest.Equal(t, extracttest.Read(t, "corpus/c.txt", "#1", opts)[0].URL, "https://github.com/all/rest/issues/1")
}
