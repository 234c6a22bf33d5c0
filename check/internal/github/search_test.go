package github_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/linkvet/linkvet/check"
	"github.com/linkvet/linkvet/check/internal/checktest"
	"github.com/linkvet/linkvet/check/internal/github/githubtest"
	"github.com/linkvet/linkvet/extract"
)

// searching finds threads with these bodies, by their repositories, whatever is asked.
func searching(bodies map[string]string) *checktest.Network {
	var items []string
	for repo, body := range bodies {
		items = append(items, fmt.Sprintf(`{"html_url": "%s%s/issues/9", "number": 9, "body": %q}`, gh, repo, body))
	}
	found := githubtest.JSON(`{"total_count": %s, "items": [%s]}`, strconv.Itoa(len(items)), strings.Join(items, ","))
	return githubtest.GitHub{}.Network(
		checktest.Routes{"api.github.com/search/issues": func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Query().Get("q"), "is:issue") &&
				!strings.Contains(r.URL.Query().Get("q"), "is:pull-request") {
				w.WriteHeader(http.StatusUnprocessableEntity)
				return
			}
			found(w, r)
		}})
}

const said = "The lid has stuck since #1"

func referenceIn(t *testing.T, text string) extract.Link {
	t.Helper()
	for link, err := range extract.Read(strings.NewReader(text), "a.txt", extract.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		return link
	}
	t.Fatal("there is no reference")
	return extract.Link{}
}

var withSearch = check.Options{Token: githubtest.Token, Search: true}

func TestOnlyAThreadsOwnTextProvesWhereAReferenceIsFrom(t *testing.T) {
	const unplaced = "unverified no-repository "
	for _, c := range []struct {
		bodies map[string]string
		want   string
	}{
		{map[string]string{"acme/tool": "The lid has *stuck*\nsince #1."}, "ok " + tool + "/issues/1"},
		{map[string]string{"acme/tool": said, "acme/attic": "the lid has stuck, since 1"}, "ok " + tool + "/issues/1"},
		{map[string]string{"acme/tool": said, "acme/attic": said}, unplaced},
		{map[string]string{"acme/tool": "The lid has stuck since #2"}, unplaced},
		{map[string]string{"acme/tool": said + "2"}, unplaced},
		{map[string]string{"acme/secret": said}, unplaced},
	} {
		f := checktest.RunLinks(t, searching(c.bodies), withSearch, referenceIn(t, said)).Findings[0]
		if got := checktest.VerdictOf(f) + " " + f.URL; got != c.want || strings.Contains(f.Detail, "secret") {
			t.Errorf("%q gives %s (%s)", c.bodies, got, f.Detail)
		}
	}
}

func TestSearchIsAskedForAndCached(t *testing.T) {
	n, opts := searching(map[string]string{"acme/tool": said}), withSearch
	checktest.RunLinks(t, n, withToken, referenceIn(t, said))
	checktest.AssertEqual(t, len(n.Requests("")), 0)

	opts.CacheFile = filepath.Join(t.TempDir(), "cache")
	checktest.RunLinks(t, n, opts, referenceIn(t, said))
	n = searching(nil)
	checktest.AssertEqual(t, checktest.RunLinks(t, n, opts, referenceIn(t, said)).Verdicts(), []string{"ok"})
	checktest.AssertEqual(t, len(n.Requests("")), 0)
}

func TestSearchKeepsToItsOwnQuota(t *testing.T) {
	var links []extract.Link
	for _, text := range checktest.Numbered("Stuck since #1 in week %d", 40) {
		links = append(links, referenceIn(t, text))
	}
	n := searching(nil)
	checktest.RunLinks(t, n, withSearch, links...)
	searches := n.Requests("api.github.com/search")
	checktest.AssertEqual(t, searches[30].At.Sub(searches[0].At) >= time.Minute, true)
}

// holdingTheCommit is a GitHub whose search finds the first commit in these repositories.
func holdingTheCommit(repos ...string) *checktest.Network {
	var hits []string
	for _, repo := range repos {
		hits = append(hits, `{"sha": "`+githubtest.OldSHA+`", "repository": {"full_name": "`+repo+`"}, `+
			`"commit": {"committer": {"date": "1999-01-01T00:00:00Z"}}}`)
	}
	return githubtest.GitHub{}.Network(checktest.Routes{
		"api.github.com/search/commits": checktest.Reply(http.StatusOK, `{"items": [`+strings.Join(hits, ",")+`]}`),
	})
}

func TestLostCommitIsNotSuggestedInACopy(t *testing.T) {
	for _, repos := range [][]string{{"many/tool"}, {"acme/tool", "acme/Other"}} {
		checktest.Expect(t, holdingTheCommit(repos...), withSearch, map[string]string{
			gh + "gone/tool/commit/" + githubtest.OldSHA: "broken missing-repository",
		})
	}
}

func TestLostCommitIsFoundWhereItLivesOn(t *testing.T) {
	n := holdingTheCommit("many/tool", "acme/tool")
	checktest.Expect(t, n, withSearch, map[string]string{
		gh + "acme/fork/commit/" + githubtest.OldSHA: "broken missing-repository " + tool + "/commit/" + githubtest.OldSHA,
		gh + "gone/tool/blob/1a2b3c4/src/core.go":    "broken missing-repository " + tool + "/blob/1a2b3c4/src/core.go",
		gh + "gone/tool/blob/1a2b3c4/none.go":        "broken missing-repository",
		gh + "acme/fork/commit/1a2b3c4":              "broken missing-repository",
	})
}

func TestReferenceIsBrokenOnlyInARepositoryThatExists(t *testing.T) {
	checktest.Expect(t, githubtest.GitHub{}.Network(nil), withToken, map[string]string{
		"TCP/IP#2": "suspect unmatched-reference", "acme/tool#99": "broken missing-issue",
	})
}

func TestHistoryNeedsNoPage(t *testing.T) {
	n := githubtest.GitHub{}.Network(checktest.Routes{"github.com/": checktest.Reply(http.StatusTooManyRequests, "")})
	checktest.Expect(t, n, withToken, map[string]string{
		tool + "/commits/main": "ok", tool + "/commits/main/src/core.go": "ok",
		tool + "/commits/none": "broken missing-revision",
	})
}
