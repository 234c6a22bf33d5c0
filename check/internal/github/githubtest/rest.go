package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/checktest"
)

// JSON answers 200 with format, in which each %s stands for the next value.
func JSON(format string, values ...string) http.HandlerFunc {
	for _, value := range values {
		format = strings.Replace(format, "%s", value, 1)
	}
	return checktest.Reply(http.StatusOK, format, "Content-Type", "application/json")
}

// ServeREST answers a request to the REST API.
func (g GitHub) ServeREST(w http.ResponseWriter, r *http.Request) {
	path, token := segmentsOf(r), tokenOf(r)
	switch {
	case token != "" && token != Token:
		checktest.Reply(http.StatusUnauthorized, "")(w, r)
	case r.URL.Path == fmt.Sprintf("/gists/abc123/comments/%d", gistCommentID):
		JSON("{}")(w, r)
	case len(path) < 3 || path[0] != "repos":
		notFound(w, r)
	case token != "" && path[1] == "walled":
		checktest.Reply(http.StatusForbidden, "", "X-Github-Sso", "required")(w, r)
	default:
		if repo, ok := findRepo(path[1]+"/"+path[2], token != ""); ok && repo.blocked {
			checktest.Reply(http.StatusUnavailableForLegalReasons, `{"block": {"reason": "dmca"}}`)(w, r)
		} else if ok {
			g.restResource(repo, strings.Join(path[3:], "/"), r)(w, r)
		} else {
			notFound(w, r)
		}
	}
}

func encode[T any](reply T) http.HandlerFunc {
	body, err := json.Marshal(reply)
	if err != nil {
		panic(err)
	}
	return JSON(string(body))
}

// commitReply lists 300 files to a page, and 3,000 in all.
func (g GitHub) commitReply(c *commit, r *http.Request) http.HandlerFunc {
	if strings.HasSuffix(r.Header.Get("Accept"), ".sha") {
		return checktest.Reply(http.StatusOK, c.sha)
	}
	type parent struct{ SHA string }
	var reply struct {
		Parents []parent
		Files   []changedFile
	}
	for _, p := range c.parents {
		reply.Parents = append(reply.Parents, parent{p.sha})
	}
	page, _ := strconv.Atoi(cmp.Or(r.URL.Query().Get("page"), "1"))
	for i, file := range c.changes() {
		if g.Contrary { // As for a large diff.
			file.Patch = ""
		}
		if i/300 == page-1 && i < 3000 {
			reply.Files = append(reply.Files, file)
		}
	}
	return encode(reply)
}

func (g GitHub) logReply(query url.Values) http.HandlerFunc {
	tip, _ := g.history().find(cmp.Or(query.Get("sha"), "HEAD"))
	log := tip.log(query.Get("path"))
	count, _ := strconv.Atoi(query.Get("per_page"))
	var items []string
	for _, c := range log[:min(len(log), count)] {
		items = append(items, fmt.Sprintf(`{"sha": %q, "commit": {"committer": {"date": %q}}}`, c.sha, c.committed.Format(time.RFC3339)))
	}
	return JSON("[" + strings.Join(items, ",") + "]")
}

// treeReply lists files, and no folders.
func treeReply(c *commit) http.HandlerFunc {
	type entry struct{ Path, Type, SHA string }
	var reply struct{ Tree []entry }
	for _, file := range c.filesAt("") {
		reply.Tree = append(reply.Tree, entry{file, "blob", c.oidOf(file)})
	}
	return encode(reply)
}

func (g GitHub) restResource(repo fakeRepo, resource string, r *http.Request) http.HandlerFunc {
	if revision, ok := strings.CutPrefix(resource, "commits/"); ok {
		if c, ok := g.history().find(revision); ok {
			return g.commitReply(c, r)
		}
		return checktest.Reply(http.StatusUnprocessableEntity, "")
	}
	if c, ok := g.history().find(strings.TrimPrefix(resource, "git/trees/")); ok {
		return treeReply(c)
	}
	if name, ok := strings.CutPrefix(resource, "branches/"); ok {
		name = cmp.Or(renamedBranches[name], name)
		if fakeRefs[name] == HeadSHA {
			return JSON(`{"name": "%s", "commit": {"sha": "%s"}}`, name, g.history().head.sha)
		}
	}
	if path, ok := strings.CutPrefix(resource, "contents"); ok {
		at, _ := g.history().find(r.URL.Query().Get("ref"))
		path = strings.TrimPrefix(path, "/")
		if text, isFile, isFolder := at.findFile(path); isFile {
			return checktest.Reply(http.StatusOK, text)
		} else if isFolder {
			return JSON(`[{"name": "%s"}]`, strings.Join(namesIn(path), `"}, {"name": "`))
		}
	}
	switch resource {
	case "":
		created := "1998-01-01T00:00:00Z"
		if strings.HasPrefix(repo.name, "many/") { // These are later copies.
			created = "1999-12-01T00:00:00Z"
		}
		return JSON(`{"full_name": "%s", "private": %s, "archived": %s, "created_at": "%s", "pushed_at": "%sT10:00:00Z"}`,
			repo.name, strconv.FormatBool(repo.private), strconv.FormatBool(repo.banner != ""), created, PushedAt)
	case "commits":
		return g.logReply(r.URL.Query())
	case "labels/bug":
		return JSON("{}")
	case fmt.Sprint("pulls/2/reviews/", reviewID), fmt.Sprint("pulls/comments/", reviewCommentID):
		return JSON(`{"pull_request_url": "https://api.github.com/repos/%s/pulls/2"}`, repo.name)
	case fmt.Sprint("comments/", commitCommentID):
		return JSON(`{"commit_id": "%s"}`, OldSHA)
	}
	id, _ := strconv.ParseInt(strings.TrimPrefix(resource, "issues/comments/"), 10, 64)
	for number, thread := range fakeThreads {
		switch {
		case thread.view == "discussions":
		case slices.Contains(thread.comments, id):
			return JSON(`{"issue_url": "https://api.github.com/repos/%s/issues/%s"}`, repo.name, number)
		case resource != "issues/"+number:
		case thread.deleted:
			return checktest.Reply(http.StatusGone, "")
		case thread.movedTo != "":
			return checktest.Redirect(http.StatusMovedPermanently, "/repos/"+thread.movedTo+"/issues/1")
		default:
			state := cmp.Or(map[string]string{"merged": "closed"}[thread.state], thread.state)
			return JSON(`{"title": "%s", "state": "%s", "html_url": "https://github.com/%s/%s/%s"}`,
				thread.title, state, repo.name, thread.view, number)
		}
	}
	return notFound
}
