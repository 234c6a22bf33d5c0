package local

import (
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/site"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// GitHub shows a checkout's top folder at /OWNER/NAME/blob/BRANCH/, so a path that climbs
// out of it leads to another branch, to the repository's own pages, or to another repository.
const (
	branchPath = `(?:main|master|HEAD|dev(?:elop)?|gh-pages|v?\d[\d.x]*)(?:/|$)`
	pagePath   = `(?:actions|activity|archive|assets|blame|blob|branches|commits?|community|compare|contribute|` +
		`contributors|deployments|discussions|edit|forks?|generate|graphs|issues|labels|milestones?|network|new|` +
		`packages|pkgs|projects|pulls?|pulse|raw|releases|search|security|settings|stargazers|subscription|tags|tree|` +
		`watchers|wiki|workflows)(?:/|$)`
	repositoryPath = `\w[\w.-]*(?:$|/` + pagePath + `)`
)

var gitHubPath = lazyregexp.New(`^\.\./(?:` + branchPath + `|\.\.$|\.\./` + pagePath +
	`|\.\./\.\./(?:\.\./[\w-]+/)?` + repositoryPath + `)`)

// leadsToGitHub tells a name above the checkout that is meant for GitHub from one that has a "../" too many.
func leadsToGitHub(files *tree.Tree, name string) bool {
	below := withoutClimb(name)
	isOwnFile := files.Has(below) && below != "."
	// OWNER/NAME.md is more likely a document than a repository.
	endsAsFile := document.IsPageSource(below) || document.IsMedia(below)
	isNoRepository := strings.HasPrefix(name, "../../../") && strings.Count(below, "/") <= 1 && endsAsFile
	return gitHubPath().MatchString(name) && !isOwnFile && !isNoRepository
}

// withoutClimb returns a clean name as a browser takes it, which stops at the root.
func withoutClimb(name string) string {
	if !tree.LeavesRoot(name) {
		return name
	}
	return path.Join(".", path.Join("/", name))
}

// pageOnGitHub returns the address that a document's link has on GitHub, if it leaves the checkout for one.
func (c *Checker) pageOnGitHub(link extract.Link) (string, bool) {
	if link.Kind != extract.KindLocal || !strings.Contains(link.URL, "..") {
		return "", false
	}
	from := c.originOf(link)
	t, _ := from.targetOf(from.file.Name, link)
	if from.page != nil || from.inBrowser || !t.root.Files.IsCheckout || !leadsToGitHub(t.root.Files, t.name) {
		return "", false
	}
	repo := c.opts.Repo
	if repo == "" {
		repo = repositoryOf(t.root.Files)
	}
	_, rest := address.CutPath(link.URL)
	page := url.URL{Scheme: "https", Host: "github.com", Path: path.Join("/", repo, "blob/HEAD", t.name)}
	return page.String() + rest, repo != ""
}

// repositoryOf returns "" unless a checkout's remote is a repository on GitHub.
func repositoryOf(files *tree.Tree) string {
	remote, _ := files.Git.Origin()
	repo := ghlink.RepoIn(remote)
	if !strings.Contains(remote, "github.com") || strings.HasSuffix(repo, ".wiki") {
		return ""
	}
	return repo
}

// explainClimb judges a link whose path leads out of the root.
func explainClimb(t *target) site.Result {
	files := t.root.Files
	switch {
	case !files.IsCheckout || !tree.LeavesRoot(t.name):
		return outsideRoot
	case t.inBrowser:
		return site.For(verdict.NotInSource, "the path leaves the checkout, so it holds only if something else is served beside that")
	case leadsToGitHub(files, t.name):
		return site.For(verdict.OutsideRoot, "on GitHub the path leads to a page beside the files; name the repository with --self to have it checked")
	}
	v := verdict.For(verdict.MissingPath, "the path climbs out of the repository")
	below := withoutClimb(t.name)
	if files.Has(below) {
		v.AddDetail("with fewer ../ it leads to " + below)
		excess := strings.TrimSuffix(t.name, below)
		if written, ok := strings.CutPrefix(t.link.URL, excess); ok && below != "." {
			v.Suggestion = written
		}
	}
	return site.Result{Verdict: v, Miss: site.Unexplained}
}
