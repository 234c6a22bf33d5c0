package ghlink_test

import (
	"testing"

	"github.com/linkvet/linkvet/internal/ghlink"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		address string
		kind    ghlink.Kind
		repo    string
	}{
		{"https://github.com/o/r", ghlink.Repo, "o/r"},
		{"http://WWW.GitHub.com/O/R.git/?tab=readme#x", ghlink.Repo, "O/R"},
		{"https://github.com/o/r/blob/1a2b3c4/a.go#L1", ghlink.Permalink, "o/r"},
		{"https://github.com/o/r/tree/main/docs", ghlink.File, "o/r"},
		{"https://raw.githubusercontent.com/o/r/1a2b3c4/a.go", ghlink.Permalink, "o/r"},
		{"https://raw.githubusercontent.com/wiki/o/r/Page.md", ghlink.Page, "o/r"},
		{"https://github.com/o/r/commit/1a2b3c4", ghlink.Commit, "o/r"},
		{"https://redirect.github.com/o/r/pull/1/files", ghlink.Issue, "o/r"},
		{"https://github.com/o/r/discussions/1", ghlink.Issue, "o/r"},
		{"https://github.com/o/r/issues/new", ghlink.Page, "o/r"},
		{"https://github.com/o/r/releases/tag/v1", ghlink.Release, "o/r"},
		{"https://gist.github.com/o/abc1", ghlink.Gist, ""},
		{"https://github.com/o", ghlink.Profile, ""},
		{"https://github.com/features/actions", ghlink.Page, ""},
		{"https://github.com/o/r/../../x/y", ghlink.Page, ""},
		{"https://api.github.com/repos/o/r/forks", ghlink.Repo, "o/r"},
		{"https://api.github.com/repos/o/r/pulls/1/comments", ghlink.Issue, "o/r"},
		{"https://api.github.com/repos/o/r/git/commits/1a2b3c4", ghlink.Commit, "o/r"},
		{"https://api.github.com/repos/o/r/contents/a.go?ref=1a2b3c4", ghlink.Permalink, "o/r"},
		{"https://api.github.com/repos/o/r/releases/tags/v1", ghlink.Release, "o/r"},
		{"https://api.github.com/repos/o/r/issues/comments/1", ghlink.Page, "o/r"},
		{"https://api.github.com/users/o/repos", ghlink.Profile, ""},
		{"https://api.github.com/repos/o/r/git/refs{/sha}", ghlink.Repo, "o/r"},
		{"https://api.github.com/repos/o/r/issues/1/labels{/name}", ghlink.Issue, "o/r"},
		{"https://api.github.com/repos/o/r/tarball", ghlink.Repo, "o/r"},
		{"https://api.github.com/gists/abc1", ghlink.Gist, ""},
		{"https://api.github.com/search/issues", ghlink.Page, ""},
		{"https://github.com.evil.org/o/r", "", ""},
		{"https://github.com@evil.org/o/r", "", ""},
	} {
		got, ok := ghlink.Parse(c.address)
		if got.Kind != c.kind || got.Repo != c.repo || ok != (c.kind != "") {
			t.Errorf("%s is a %q in %q, want a %q in %q", c.address, got.Kind, got.Repo, c.kind, c.repo)
		}
	}
}

func TestWithRepoChangesNothingElse(t *testing.T) {
	address, _ := ghlink.Parse("https://www.github.com/o/r/blob/main/a%20b.md?plain=1#L2")
	if got := address.WithRepo("new/name"); got != "https://www.github.com/new/name/blob/main/a%20b.md?plain=1#L2" {
		t.Errorf("the new address is %s", got)
	}
}
