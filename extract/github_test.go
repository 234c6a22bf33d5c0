package extract_test

import (
	"testing"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/extract/internal/extracttest"
)

func TestParseGitHub(t *testing.T) {
	for _, c := range []struct {
		address string
		kind    extract.Kind
		repo    string
	}{
		{"https://github.com/o/r", extract.KindRepo, "o/r"},
		{"http://WWW.GitHub.com/O/R.git/?tab=readme#x", extract.KindRepo, "O/R"},
		{"https://github.com/o/r/blob/1a2b3c4/a.go#L1", extract.KindPermalink, "o/r"},
		{"https://github.com/o/r/tree/main/docs", extract.KindFile, "o/r"},
		{"https://raw.githubusercontent.com/o/r/1a2b3c4/a.go", extract.KindPermalink, "o/r"},
		{"https://raw.githubusercontent.com/wiki/o/r/Page.md", extract.KindGitHubPage, "o/r"},
		{"https://github.com/o/r/commit/1a2b3c4", extract.KindCommit, "o/r"},
		{"https://redirect.github.com/o/r/pull/1/files", extract.KindIssue, "o/r"},
		{"https://github.com/o/r/discussions/1", extract.KindIssue, "o/r"},
		{"https://github.com/o/r/issues/new", extract.KindGitHubPage, "o/r"},
		{"https://github.com/o/r/releases/tag/v1", extract.KindRelease, "o/r"},
		{"https://gist.github.com/o/abc1", extract.KindGist, ""},
		{"https://github.com/o", extract.KindProfile, ""},
		{"https://github.com/features/actions", extract.KindGitHubPage, ""},
		{"https://github.com/o/r/../../x/y", extract.KindGitHubPage, ""},
		{"https://api.github.com/repos/o/r/forks", extract.KindRepo, "o/r"},
		{"https://api.github.com/repos/o/r/pulls/1/comments", extract.KindIssue, "o/r"},
		{"https://api.github.com/repos/o/r/git/commits/1a2b3c4", extract.KindCommit, "o/r"},
		{"https://api.github.com/repos/o/r/contents/a.go?ref=1a2b3c4", extract.KindPermalink, "o/r"},
		{"https://api.github.com/repos/o/r/releases/tags/v1", extract.KindRelease, "o/r"},
		{"https://api.github.com/repos/o/r/issues/comments/1", extract.KindGitHubPage, "o/r"},
		{"https://api.github.com/users/o/repos", extract.KindProfile, ""},
		{"https://api.github.com/repos/o/r/git/refs{/sha}", extract.KindRepo, "o/r"},
		{"https://api.github.com/repos/o/r/issues/1/labels{/name}", extract.KindIssue, "o/r"},
		{"https://api.github.com/repos/o/r/tarball", extract.KindRepo, "o/r"},
		{"https://api.github.com/gists/abc1", extract.KindGist, ""},
		{"https://api.github.com/search/issues", extract.KindGitHubPage, ""},
		{"https://github.com.evil.org/o/r", "", ""},
		{"https://github.com@evil.org/o/r", "", ""},
	} {
		got, ok := extract.ParseGitHub(c.address)
		if got.Kind != c.kind || got.Repo != c.repo || ok != (c.kind != "") {
			t.Errorf("%s is a %q in %q, want a %q in %q", c.address, got.Kind, got.Repo, c.kind, c.repo)
		}
	}
}

func TestWithRepoChangesNothingElse(t *testing.T) {
	address, _ := extract.ParseGitHub("https://www.github.com/o/r/blob/main/a%20b.md?plain=1#L2")
	extracttest.Equal(t, address.WithRepo("new/name"), "https://www.github.com/new/name/blob/main/a%20b.md?plain=1#L2")
}
