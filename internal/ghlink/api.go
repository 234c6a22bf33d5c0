package ghlink

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// apiRoutes map what follows /repos/OWNER/NAME in the REST API to what follows
// the repository on the site. A thread's or a commit's lists exist if it does.
var apiRoutes = []struct {
	route lazyregexp.Regexp
	page  string
}{
	{lazyregexp.New(`^issues/(\d+)(?:/(?:comments|events|labels|reactions|timeline|assignees))?$`), "issues/$1"},
	{lazyregexp.New(`^pulls/(\d+)(?:/(?:comments|commits|files|reviews|requested_reviewers))?$`), "pull/$1"},
	{
		lazyregexp.New(`^(?:commits|git/commits|statuses)/([^/]+)(?:/(?:comments|status|statuses|check-runs|pulls))?$`),
		"commit/$1",
	},
	{lazyregexp.New(`^compare/(.+)$`), "compare/$1"},
	{lazyregexp.New(`^releases/tags/(.+)$`), "releases/tag/$1"},
	{lazyregexp.New(`^(?:tarball|zipball)/(.+)$`), "tree/$1"},
	{lazyregexp.New(`^releases/latest$`), "releases/latest"},
}

var (
	// repositoryList matches the lists that exist whenever their repository does.
	repositoryList = lazyregexp.New(`^(?:|assignees|branches|collaborators|comments|` +
		`commits|contents|contributors|deployments|downloads|events|forks|` +
		`git/(?:blobs|commits|refs|tags|trees)|hooks|issues|issues/comments|issues/events|` +
		`keys|labels|languages|merges|milestones|notifications|` +
		`pulls|pulls/comments|releases|stargazers|subscribers|subscription|tags|tarball|teams|topics|zipball)$`)
	accountRoute = lazyregexp.New(`^(?:users|orgs)/([^/]+)(?:/(?:events|followers|following|gists|hooks|` +
		`issues|members|orgs|public_members|received_events|repos|starred|subscriptions))?$`)
	gistRoute = lazyregexp.New(`^gists/([0-9a-f]+)(?:/(?:comments|commits|forks))?$`)
)

func (a *Address) parseAPI(path, query string) {
	// The API's replies are full of templates such as issues{/number}, whose rest is optional.
	path, _, _ = strings.Cut(path, "{")
	if inRepos, ok := strings.CutPrefix(path, "repos/"); ok {
		a.RepoStart += len("repos/")
		if a.cutRepo(inRepos) {
			a.parseRepositoryRoute(strings.Join(a.Path, "/"), query)
			return
		}
	}
	a.Path = segments(path)
	route := strings.Join(a.Path, "/")
	if match := accountRoute().FindStringSubmatch(route); match != nil && IsOwner(match[1]) && !IsSitePage(match[1]) {
		a.Kind = Profile
		a.Owner = match[1]
		a.Path = match[1:]
	} else if match := gistRoute().FindStringSubmatch(route); match != nil {
		a.Kind = Gist
		a.Path = match[1:]
	}
}

func (a *Address) parseRepositoryRoute(route, query string) {
	if repositoryList().MatchString(route) {
		a.Kind = Repo
		a.Path = nil
		return
	}
	if file, ok := strings.CutPrefix(route, "contents/"); ok {
		values, _ := url.ParseQuery(query) // It keeps what it can read.
		a.setView(strings.Split("blob/"+cmp.Or(values.Get("ref"), "HEAD")+"/"+file, "/"))
		return
	}
	for _, r := range apiRoutes {
		if r.route().MatchString(route) {
			a.setView(strings.Split(r.route().ReplaceAllString(route, r.page), "/"))
			return
		}
	}
}
