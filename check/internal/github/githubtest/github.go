// Package githubtest is a fake GitHub for tests. It follows what GitHub
// documents and what people have observed of it.
//
// Its repositories share one history and differ in their standing: acme/tool is
// live, acme/attic is archived, acme/secret is private, and many/ANYTHING exists.
package githubtest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/checktest"
)

const (
	// Token is the only one that the fake accepts.
	Token = "good-token"
	// GraphQL is the route of the GraphQL API, for a test to replace.
	GraphQL = "POST api.github.com/graphql"

	// OldSHA is the first commit of every repository, from January 1999.
	OldSHA = "1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d"
	// HeadSHA is the latest, from September 1999.
	HeadSHA = "f00dfeed5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d"

	// OrgDiscussion is the number of a discussion that is shown as its organisation's.
	OrgDiscussion = "70"

	// pendingSHA was committed between the two, but reached the branch only with HeadSHA.
	pendingSHA = "beefbeef5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d"

	// PushedAt is the day of every repository's last push.
	PushedAt = "1999-09-02"

	// textLimit is where GraphQL cuts a file's text.
	textLimit = 512_000
)

// GitHub serves the API, the pages, the gists and the raw files.
type GitHub struct {
	// Contrary takes the other outcome wherever GitHub's behaviour is unknown.
	Contrary bool
	// HidesRemovals leaves out of a path's history the commits that removed it. GitHub does not say that it lists them.
	HidesRemovals bool

	commits *history
}

// With returns the fake with more commits on the default branch.
func (g GitHub) With(changes ...Change) GitHub {
	g.commits = newHistory(changes)
	return g
}

var plainHistory = newHistory(nil)

func (g GitHub) history() *history { return cmp.Or(g.commits, plainHistory) }

// Network routes GitHub's hosts to the fake, except where faults say otherwise.
func (g GitHub) Network(faults checktest.Routes) *checktest.Network {
	all := checktest.Routes{
		GraphQL: g.ServeGraphQL, "api.github.com/": g.ServeREST,
		"github.com/": g.ServePage, "gist.github.com/": g.serveGist, "raw.githubusercontent.com/": g.ServeRaw,
	}
	maps.Copy(all, faults)
	return all.Network()
}

type fakeRepo struct {
	name, formerName string
	private, blocked bool
	archivedAt       string
	banner           string
	// labelOnly leaves the banner off the page, which then has only its label to go by.
	labelOnly bool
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
	{
		name: "acme/cellar", archivedAt: "2023-01-02T10:00:00Z",
		banner: "This repository has been archived by the owner on Jan 2, 2023. It is now read-only.",
	},
	{
		name: "acme/crypt", banner: "This repository has been archived by the owner before Nov 9, 2022. It is now read-only.",
	},
	{
		name: "acme/vault", banner: "This repository was archived by the owner on Mar 5, 2024. It is now read-only.",
		labelOnly: true,
	},
}

func findRepo(name string, withToken bool) (fakeRepo, bool) {
	for _, repo := range fakeRepos {
		if strings.EqualFold(name, repo.name) || strings.EqualFold(name, repo.formerName) {
			return repo, withToken || !repo.private
		}
	}
	return fakeRepo{name: name}, strings.HasPrefix(name, "many/")
}

var fakeRefs = map[string]string{
	"HEAD": HeadSHA, "main": HeadSHA, "fix/deep/name": HeadSHA, "v1.0": OldSHA, "v1.0/next": HeadSHA, "bare-tag": OldSHA,
}

var renamedBranches = map[string]string{"master": "main", "old/name": "fix/deep/name"}

func numberedLines(first, last int) string {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, "statement number %d\n", n)
	}
	return text.String()
}

var (
	oldFiles = map[string]string{
		"README.md":           "# Tool\n\n## Getting started\n",
		"docs/README.md":      "# Manual\n",
		"docs/long.md":        strings.Repeat("text\n", textLimit/5+1) + "# Appendix\n",
		"src/core.go":         numberedLines(1, 40),
		"src/a b.txt":         "one\ntwo",
		"src/huge.txt":        numberedLines(1, 30_000),
		"src/readme.markdown": "# Sources\n",
		"src/short.go":        numberedLines(1, 9),
		"logo.png":            "\x89PNG\x00\x00",
		"src/gone.go":         numberedLines(1, 5),
	}
	headFiles = func() map[string]string {
		files := maps.Clone(oldFiles)
		delete(files, "src/gone.go")
		files["src/core.go"] = numberedLines(1, 10) + "a new line\n" + numberedLines(11, 19) +
			"a rewritten line\n" + numberedLines(21, 29) + numberedLines(31, 40)
		files["src/short.go"] = numberedLines(6, 9)
		files["src/new.go"] = "something else\n"
		return files
	}()
)

// namesIn lists the files directly in a folder.
func namesIn(folder string) (names []string) {
	for _, file := range slices.Sorted(maps.Keys(headFiles)) {
		if in, name := path.Split(file); strings.TrimSuffix(in, "/") == folder {
			names = append(names, name)
		}
	}
	return names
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

	OrgDiscussion: {view: "discussions", title: "Plans", state: "open", comments: []int64{700}},
}

func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}
