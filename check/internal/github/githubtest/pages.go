package githubtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/checktest"
)

var notFound = checktest.Reply(http.StatusNotFound, "")

// frame is GitHub's own markup around a document.
const frame = `<meta name="description" content="A page"><form id="feedback"></form>`

// document renders the headings of a Markdown file.
func document(markdown string) string {
	var body strings.Builder
	for line := range strings.Lines(markdown) {
		if line[0] == '#' {
			fmt.Fprintf(&body, `<a id="user-content-%s"></a>`, strings.Join(strings.Fields(strings.ToLower(line))[1:], "-"))
		}
	}
	return frame + `<article class="markdown-body">` + body.String() + "</article>"
}

func segmentsOf(r *http.Request) []string { return strings.Split(strings.Trim(r.URL.Path, "/"), "/") }

// ServePage answers for github.com.
func (g GitHub) ServePage(w http.ResponseWriter, r *http.Request) { g.pageAt(segmentsOf(r))(w, r) }

func (g GitHub) pageAt(path []string) http.HandlerFunc {
	switch joined := strings.Join(path, "/"); {
	case slices.Contains([]string{
		"acme", "features", "features/actions", "new-section/page", "orgs/acme/discussions/1", "login", "robots.txt",
	}, joined):
		return checktest.Page(joined, "")
	case joined == "orgs/acme/discussions/"+OrgDiscussion:
		return checktest.Page("Plans · Discussion #"+OrgDiscussion, `<div id="discussioncomment-700">`)
	case path[0] == "settings":
		return checktest.Redirect(http.StatusFound, "/login")
	case len(path) < 2:
		return notFound
	}
	name, rest := path[0]+"/"+strings.TrimSuffix(path[1], ".git"), path[2:]
	repo, ok := findRepo(name, false)
	switch {
	case !ok:
		return notFound
	case repo.blocked:
		return checktest.Reply(http.StatusUnavailableForLegalReasons, "")
	case !strings.EqualFold(name, repo.name):
		return checktest.Redirect(http.StatusMovedPermanently, "/"+strings.Join(append([]string{repo.name}, rest...), "/"))
	case len(rest) == 0:
		const quoted = "<article><p>This repository was archived by the owner on Jan 1, " +
			"2020. It is now read-only.</p></article>"
		notice := "<div>" + repo.banner + "</div>"
		if repo.labelOnly {
			notice = `<span class="Label">Public archive</span>`
		}
		return checktest.Page("GitHub - "+repo.name+": A tool", notice+quoted+document(headFiles["README.md"]))
	}
	return g.viewOf("/"+repo.name, rest[0], rest[1:])
}

func (g GitHub) viewOf(base, view string, rest []string) http.HandlerFunc {
	joined := strings.Join(rest, "/")
	exists := false
	switch view {
	case "blob", "tree", "blame", "raw":
		return g.filePage(base, view, rest)
	case "issues", "pull", "discussions":
		if len(rest) == 3 && !strings.HasPrefix(OldSHA, rest[2]) && !g.Contrary { // A commit that is not in the pull request.
			return notFound
		}
		if len(rest) == 2 && rest[1] != "files" { // Any other is mistyped, or hidden from visitors.
			return notFound
		}
		if len(rest) > 0 {
			return g.threadPage(base, view, rest[0])
		}
		exists = true
	case "commit":
		_, exists = g.history().find(joined)
	case "compare":
		from, to, _ := strings.Cut(joined, "...")
		_, hasFrom := g.history().find(from)
		_, hasTo := g.history().find(to)
		exists = hasFrom && hasTo
	case "releases":
		if joined == "latest" {
			return checktest.Redirect(http.StatusFound, base+"/releases/tag/v1.0")
		}
		exists = slices.Contains([]string{"tag/v1.0", "tag/bare-tag", "download/v1.0/tool.zip"}, joined)
	case "wiki":
		if strings.HasSuffix(joined, ".md") || strings.HasSuffix(joined, ".png") && !g.Contrary {
			return checktest.Redirect(http.StatusFound, "https://raw.githubusercontent.com/wiki"+base+"/"+joined)
		}
		if joined != "" && !strings.HasPrefix(joined, "Setup") {
			return checktest.Redirect(http.StatusFound, base+"/wiki")
		}
		return checktest.Page("Setup · Wiki", document("# Linux\n"))
	case "actions":
		exists = joined == ""
	}
	if !exists {
		return notFound
	}
	return checktest.Page("First commit · "+base[1:], "")
}

func (g GitHub) filePage(base, view string, rest []string) http.HandlerFunc {
	for former, present := range renamedBranches {
		if path, ok := strings.CutPrefix(strings.Join(rest, "/")+"/", former+"/"); ok {
			return checktest.Redirect(http.StatusFound, strings.TrimSuffix(base+"/"+view+"/"+present+"/"+path, "/"))
		}
	}
	at, path, ok := g.history().splitRef(rest)
	text, isFile, isFolder := at.findFile(path)
	switch {
	case !ok || !isFile && !isFolder || isFolder && view != "tree" && (view != "blob" || path == ""):
		return notFound
	case isFolder && view == "blob":
		return checktest.Redirect(http.StatusMovedPermanently, base+"/tree/"+strings.Join(rest, "/"))
	case isFile && view == "tree":
		return checktest.Redirect(http.StatusMovedPermanently, base+"/blob/"+strings.Join(rest, "/"))
	case isFolder:
		text, _, _ = at.findFile(strings.TrimPrefix(path+"/README.md", "/"))
		text += headFiles[path+"/readme.markdown"]
	}
	return checktest.Page(path, document(text))
}

func (g GitHub) threadPage(base, view, number string) http.HandlerFunc {
	thread, ok := fakeThreads[number]
	switch {
	case !ok:
		return notFound
	case thread.deleted:
		return checktest.Reply(http.StatusGone, "")
	case thread.movedTo != "":
		return checktest.Redirect(http.StatusFound, "/"+thread.movedTo+"/issues/1")
	case number == OrgDiscussion:
		return checktest.Redirect(http.StatusFound, "/orgs/acme/discussions/"+number)
	case thread.view != view:
		return checktest.Redirect(http.StatusFound, base+"/"+thread.view+"/"+number)
	}
	// The opening post cites a comment that is gone, and the page has the address of another thread's.
	body := fmt.Sprintf(`<script type="application/json">{"body":"{\"url\":\"%[1]s/issues/%[2]s#issuecomment-9\"}",`+
		`"related":{"url":"%[1]s/issues/99#issuecomment-9"}}</script>`, "https://github.com"+base, number)
	if prefix := "issuecomment-"; !g.Contrary { // Or else every comment loads late.
		if view == "discussions" {
			prefix = "discussioncomment-"
		}
		if view == "issues" { // Its comments are drawn by a script.
			body += fmt.Sprintf(`<script type="application/json">{"timeline":[{"url":"https://github.com%s/issues/%s#%s%d"}]}`+
				`</script>`, base, number, prefix, thread.comments[0])
		} else {
			body += fmt.Sprintf(`<div id="%s%d"><div id="discussion_r%d">`, prefix, thread.comments[0], reviewCommentID)
		}
	}
	if view == "pull" {
		return checktest.Page(thread.title+" by someone · Pull Request #"+number, body)
	}
	return checktest.Page(thread.title+" · Issue #"+number, body)
}

// ServeRaw answers for raw.githubusercontent.com.
func (g GitHub) ServeRaw(w http.ResponseWriter, r *http.Request) {
	path := segmentsOf(r)
	if path[0] == "wiki" && slices.Contains([]string{"Setup.md", "images/plan.png"}, strings.Join(path[3:], "/")) {
		checktest.Reply(http.StatusOK, "", "Content-Type", "text/plain")(w, r)
		return
	}
	if len(path) > 2 && path[2] == "master" && g.Contrary {
		path[2] = "main"
	}
	repo, visible := findRepo(path[0]+"/"+path[1], false)
	at, name, _ := g.history().splitRef(path[2:])
	text, isFile, _ := at.findFile(name)
	switch {
	case !visible || repo.blocked || !isFile || tokenOf(r) != "":
		notFound(w, r)
	case strings.HasSuffix(name, ".png"):
		checktest.Reply(http.StatusOK, text, "Content-Type", "image/png")(w, r)
	default:
		checktest.Reply(http.StatusOK, text, "Content-Type", "text/plain")(w, r)
	}
}

func (g GitHub) serveGist(w http.ResponseWriter, r *http.Request) {
	switch strings.Trim(r.URL.Path, "/") {
	case "abc123":
		checktest.Redirect(http.StatusFound, "/acme/abc123")(w, r)
	case "acme/abc123", "acme/abc123/" + OldSHA:
		id := "file-c-notes_v2-md"
		if g.Contrary {
			id = "file-c---notes_v2-md"
		}
		checktest.Page("A gist", `<div id="`+id+
			`"><div id="file-run-sh"><table><td id="file-run-sh-L1"><td id="file-run-sh-LC1"><td id="file-run-sh-L2">`)(w, r)
	case "acme/b16":
		checktest.Page("A long gist", `<div id="file-log">This file has been truncated.<table><td id="file-log-L1">`)(w, r)
	default:
		notFound(w, r)
	}
}
