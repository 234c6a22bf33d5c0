package check_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check"
)

// The fake GitHub follows what GitHub documents and what people have observed
// of it. Its repositories differ in their standing, and share one history.

const (
	goodToken = "good-token"

	oldSHA  = "1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d"
	headSHA = "f00dfeed5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d"

	// textLimit is where GraphQL cuts a file's text.
	textLimit = 512_000
)

type fakeGitHub struct {
	// contrary takes the other outcome wherever GitHub's behaviour is unknown.
	contrary bool
}

// network routes GitHub's hosts to the fake, except where faults say otherwise.
func (g fakeGitHub) network(faults routes) *network {
	all := routes{
		"POST api.github.com/graphql": g.serveGraphQL, "api.github.com/": g.serveREST,
		"github.com/": g.servePage, "gist.github.com/": g.serveGist, "raw.githubusercontent.com/": g.serveRaw,
	}
	maps.Copy(all, faults)
	return all.network()
}

type fakeRepo struct {
	name, formerName string
	private, blocked bool
	archivedAt       string
	banner           string
}

var fakeRepos = []fakeRepo{
	{name: "acme/tool", formerName: "acme/old-tool"},
	{name: "acme/Other"},
	{name: "acme/secret", private: true},
	{name: "acme/pirate", blocked: true},
	{name: "walled/garden"},
	{
		name: "acme/attic", formerName: "acme/old-attic", archivedAt: "2024-03-05T10:00:00Z",
		banner: "This repository was archived by the owner on Mar 5, 2024. It is now read-only.",
	},
	{name: "acme/cellar", archivedAt: "2023-01-02T10:00:00Z", banner: "This repository has been archived by the owner on Jan 2, 2023. It is now read-only."},
	{name: "acme/crypt", banner: "This repository has been archived by the owner before Nov 9, 2022. It is now read-only."},
}

func findRepo(name string, withToken bool) (fakeRepo, bool) {
	for _, repo := range fakeRepos {
		if strings.EqualFold(name, repo.name) || strings.EqualFold(name, repo.formerName) {
			return repo, withToken || !repo.private
		}
	}
	return fakeRepo{name: name}, strings.HasPrefix(name, "many/")
}

var fakeRefs = map[string]string{"HEAD": headSHA, "main": headSHA, "fix/deep/name": headSHA, "v1.0": oldSHA, "v1.0/next": headSHA, "bare-tag": oldSHA}

func findCommit(revision string) (string, bool) {
	for _, sha := range []string{oldSHA, headSHA} {
		if len(revision) >= 7 && strings.HasPrefix(sha, revision) {
			return sha, true
		}
	}
	sha, ok := fakeRefs[strings.TrimPrefix(strings.TrimPrefix(revision, "refs/heads/"), "refs/tags/")]
	return sha, ok
}

// splitRef finds the longest ref at the start of a path.
func splitRef(segments []string) (sha, path string, ok bool) {
	for n := len(segments); n > 0; n-- {
		if sha, ok := findCommit(strings.Join(segments[:n], "/")); ok {
			return sha, strings.Join(segments[n:], "/"), true
		}
	}
	return "", "", false
}

func numberedLines(first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, "statement number %d\n", n)
	}
	return text.String()
}

var (
	oldFiles = map[string]string{
		"README.md":      "# Tool\n\n## Getting started\n",
		"docs/README.md": "# Manual\n",
		"docs/long.md":   strings.Repeat("text\n", textLimit/5+1) + "# Appendix\n",
		"src/core.go":    numberedLines(1, 40),
		"src/a b.txt":    "one\ntwo",
		"src/huge.txt":   numberedLines(1, 30_000),
		"logo.png":       "\x89PNG\x00\x00",
		"src/gone.go":    numberedLines(1, 5),
	}
	headFiles = func() map[string]string {
		files := maps.Clone(oldFiles)
		delete(files, "src/gone.go")
		files["src/core.go"] = numberedLines(1, 10) + "a new line\n" + numberedLines(11, 19) + "a rewritten line\n" + numberedLines(21, 29) + numberedLines(31, 40)
		return files
	}()
)

func findFile(sha, path string) (text string, isFile, isFolder bool) {
	files := map[string]map[string]string{oldSHA: oldFiles, headSHA: headFiles}[sha]
	text, isFile = files[path]
	return text, isFile, slices.Contains([]string{"", "docs", "src"}, path)
}

type fakeThread struct {
	view, title, state string
	comments           []int64
	deleted            bool
	movedTo            string // a repository, where it is issue 1
}

const (
	reviewID        = 7001
	reviewCommentID = 7002
	commitCommentID = 7003
	replyID         = 7004
	gistCommentID   = 7005
)

func idsFrom(first int64, count int) (ids []int64) {
	for i := range int64(count) {
		ids = append(ids, first+i)
	}
	return ids
}

var fakeThreads = map[string]fakeThread{
	"1": {view: "issues", title: "It crashes", state: "open", comments: []int64{5_000_000_001}},
	"2": {view: "pull", title: "Mend the crash", state: "merged", comments: []int64{200}},
	"3": {view: "issues", title: "A long thread", state: "closed", comments: idsFrom(3000, 250)},
	"4": {view: "discussions", title: "Ideas", state: "open", comments: idsFrom(4000, 120)},
	"5": {deleted: true},
	"6": {movedTo: "acme/Other"},
}

func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

const (
	gh      = "https://github.com/"
	tool    = gh + "acme/tool"
	graphQL = "POST api.github.com/graphql"
)

var withToken = check.Options{Token: goodToken}

func numbered(format string, count int) (links []string) {
	for i := range count {
		links = append(links, fmt.Sprintf(format, i))
	}
	return links
}
