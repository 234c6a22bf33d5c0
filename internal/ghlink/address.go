// Package ghlink says what an address on GitHub names, and how GitHub spells accounts, repositories and commits.
package ghlink

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// An Address is a URL on one of GitHub's hosts, taken apart. An address
// in the REST API has the Kind, View and Path of the page that shows the same
// thing. Where there is no such page, it is a [Page] with no View.
type Address struct {
	URL  string // as given
	Kind Kind
	// Owner is the account of a profile or a repository.
	Owner string
	// Repo is "OWNER/NAME" for any address in a repository, and otherwise empty.
	Repo string
	View View
	// Path holds the decoded segments after View, or all of them where there is no repository.
	Path []string
	// Fragment is decoded, and has no "#".
	Fragment string

	// RepoStart and RepoEnd locate Repo in URL.
	RepoStart, RepoEnd int
}

// A Kind is what an address names.
type Kind string

// The kinds. A report shows them by these names.
const (
	Repo      Kind = "repo"
	Permalink Kind = "permalink" // a file or folder at a commit
	File      Kind = "file"      // a file or folder on a branch or tag
	Commit    Kind = "commit"
	Issue     Kind = "issue" // also pull requests and discussions
	Release   Kind = "release"
	Gist      Kind = "gist"
	Profile   Kind = "profile"
	Page      Kind = "github-page" // any other
)

// View is the segment of an address that follows its repository.
type View string

// The views that linkvet understands. An address can have any other.
const (
	ViewBlob        View = "blob"
	ViewTree        View = "tree"
	ViewBlame       View = "blame"
	ViewRaw         View = "raw" // also all of raw.githubusercontent.com
	ViewCommit      View = "commit"
	ViewCommits     View = "commits"
	ViewCompare     View = "compare"
	ViewIssues      View = "issues"
	ViewPull        View = "pull"
	ViewDiscussions View = "discussions"
	ViewReleases    View = "releases"
	ViewWiki        View = "wiki"
)

// Parse takes an http(s) URL apart, and reports whether it is on GitHub.
func Parse(url string) (Address, bool) {
	if !address.IsHTTP(url) {
		return Address{}, false
	}
	rest, fragment, _ := strings.Cut(url, "#")
	rest, query, _ := strings.Cut(rest, "?")
	_, location, _ := strings.Cut(rest, "://")
	host, path, _ := strings.Cut(location, "/")
	host = strings.TrimSuffix(strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]), ":443")

	a := Address{URL: url, Kind: Page, RepoStart: len(rest) - len(path)}
	switch host {
	case "github.com", "www.github.com", "redirect.github.com":
		a.parseSite(path)
	case "raw.githubusercontent.com", "raw.github.com":
		a.parseRaw(path)
	case "gist.github.com", "gist.githubusercontent.com":
		a.Kind = Gist
		a.Path = segments(path)
	case "api.github.com":
		a.parseAPI(path, query)
	default:
		return Address{}, false
	}
	a.Fragment = address.Unescape(fragment)
	return a, true
}

// Of is [Parse] for a value to keep. It returns nil for an address elsewhere.
func Of(url string) *Address {
	if a, ok := Parse(url); ok {
		return new(a)
	}
	return nil
}

// WithRepo returns the URL with its repository replaced and all else as it was.
func (a Address) WithRepo(repo string) string {
	if a.Repo == "" {
		return a.URL
	}
	return a.URL[:a.RepoStart] + repo + a.URL[a.RepoEnd:]
}

// IsThread reports whether the address is that of an issue, a pull request, a discussion or a
// commit, on which people comment.
func (a Address) IsThread() bool { return a.Kind == Issue || a.Kind == Commit }

func (a *Address) parseSite(path string) {
	if !a.cutRepo(path) {
		if len(a.Path) == 1 && IsOwner(a.Path[0]) && !IsSitePage(a.Path[0]) {
			a.Kind = Profile
			a.Owner = a.Path[0]
		}
		return
	}
	if len(a.Path) == 0 {
		a.Kind = Repo
		return
	}
	a.setView(a.Path)
}

// setView takes the segments that follow the repository on the site.
func (a *Address) setView(segments []string) {
	a.View = View(segments[0])
	a.Path = segments[1:]
	if a.View == ViewReleases {
		a.Kind = Release
	} else if len(a.Path) > 0 {
		a.Kind = kindOfView(a.View, a.Path[0])
	}
}

func (a *Address) parseRaw(path string) {
	if source, ok := strings.CutPrefix(path, "wiki/"); ok {
		a.RepoStart += len("wiki/")
		a.cutRepo(source)
	} else if a.cutRepo(path) && len(a.Path) > 0 {
		a.View = ViewRaw
		a.Kind = kindOfView(ViewRaw, a.Path[0])
	}
}

// cutRepo sets Path, after taking a repository off its front if there is one.
func (a *Address) cutRepo(path string) bool {
	a.Path = segments(path)
	owner, rest, _ := strings.Cut(path, "/")
	name, _, _ := strings.Cut(rest, "/")
	name = strings.TrimSuffix(name, ".git")
	// With a dot segment, a browser would land somewhere else than the path says.
	if !IsOwner(owner) || IsSitePage(owner) || !IsRepo(name) || slices.ContainsFunc(a.Path, isDotSegment) {
		return false
	}
	a.Owner = owner
	a.Repo = path[:len(owner)+1+len(name)]
	a.Path = a.Path[2:]
	a.RepoEnd = a.RepoStart + len(a.Repo)
	return true
}

func kindOfView(view View, first string) Kind {
	switch view { //nolint:exhaustive // The rest are pages.
	case ViewBlob, ViewTree, ViewBlame, ViewRaw:
		if len(first) >= MinSHADigits && len(first) <= MaxSHADigits && ascii.Every(first, ascii.IsHex) {
			return Permalink
		}
		return File
	case ViewCommit:
		return Commit
	case ViewIssues, ViewPull, ViewDiscussions:
		if number, _, _ := strings.Cut(first, "."); ascii.IsNumber(number) {
			return Issue
		}
	}
	return Page
}

// ImportedRepo returns the repository of an address that reads like a Go
// import path: it goes on with a package or a version, not with a GitHub view.
func (a Address) ImportedRepo() (string, bool) {
	if a.Repo != "" {
		return a.Repo, a.View != "" && !slices.Contains(repositoryViews, string(a.View))
	}
	if a.Kind != Page || len(a.Path) < 2 {
		return "", false
	}
	name, _, versioned := strings.Cut(a.Path[1], "@")
	return a.Path[0] + "/" + name, versioned && IsOwner(a.Path[0]) && IsRepo(name)
}

func segments(path string) []string {
	return slices.DeleteFunc(strings.Split(address.Unescape(path), "/"),
		func(segment string) bool { return segment == "" })
}

func isDotSegment(segment string) bool { return segment == "." || segment == ".." }

// IsSitePage reports whether the first segment of a path is a section of GitHub's own site.
func IsSitePage(first string) bool { return slices.Contains(sitePages, strings.ToLower(first)) }

// sitePages are first segments that are not accounts. The list need not be
// complete: a missing account is confirmed by fetching the page itself.
var sitePages = strings.Fields(`
	about account advisories apps assets blog codespaces collections contact contact-sales copilot
	customer-stories dashboard discussions downloads education enterprise enterprises events explore
	features gist git-guides home issues join login logout marketplace mcp mobile models new
	newsroom nonprofit notifications open-source organizations orgs partners premium-support
	pricing pulls readme resources search security sessions settings signup site site-map solutions
	sponsors stars team teams topics trending trust-center user-attachments users watching why-github`)

var repositoryViews = strings.Fields(`
	actions activity archive assets blame blob branches commit commits compare contribute
	deployments discussions edit files fork forks graphs issues labels milestone milestones network
	packages pkgs projects pull pulls pulse raw releases runs search security settings stargazers
	tags tarball tree watchers wiki workflows zipball`)
