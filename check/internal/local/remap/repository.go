package remap

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/ghlink"
	"github.com/linkvet/linkvet/internal/paths"
)

var defaultBranches = []string{"main", "master", "HEAD"}

// A branch is one that the checkout stands for.
type branch struct{ repo, name string }

// AddRepository maps the files on a branch of OWNER/NAME to the checkout. An
// empty name means the usual ones of the default branch.
func (t *Table) AddRepository(repo, name string) {
	if name != "" {
		t.branches = append(t.branches, branch{repo, name})
		return
	}
	for _, name := range defaultBranches {
		t.branches = append(t.branches, branch{repo, name})
	}
}

func (t *Table) inCheckout(a webAddress, file string) Destination {
	if len(t.branches) == 0 {
		return Destination{}
	}
	link, onGitHub := ghlink.Parse(a.origin + a.path + a.rest)
	for _, b := range t.branches {
		if name, ok := b.fileOf(link, a.rest); ok && onGitHub && strings.EqualFold(link.Repo, b.repo) {
			view := OnGitHub
			if link.View == ghlink.ViewRaw {
				view = RawOnGitHub
			}
			escaped := url.URL{Path: "./" + name}
			return Destination{View: view, Folder: t.checkoutFor(filepath.Dir(file)), Address: escaped.EscapedPath() + a.rest, Repo: b.repo}
		}
	}
	return Destination{}
}

// fileOf returns the path that a link names, if that is on the branch.
func (b branch) fileOf(link ghlink.Address, rest string) (name string, ok bool) {
	if link.Kind == ghlink.Repo {
		// The front page shows the default branch's README. Whether the repository
		// itself is alive, and what its other tabs hold, only GitHub knows.
		showsReadme := strings.HasPrefix(strings.TrimPrefix(rest, "?tab=readme-ov-file"), "#") &&
			!strings.HasSuffix(link.Fragment, "-ov-file")
		return "", showsReadme && link.Fragment != "" && slices.Contains(defaultBranches, b.name)
	}
	refAndPath := strings.TrimPrefix(strings.Join(link.Path, "/"), "refs/heads/")
	name, ok = strings.CutPrefix(refAndPath+"/", b.name+"/")
	namesFile := link.Kind == ghlink.File || link.Kind == ghlink.Permalink
	return strings.TrimSuffix(name, "/"), ok && namesFile
}

// checkoutFor returns the working folder's checkout, submodules included, unless dir is in another.
func (t *Table) checkoutFor(dir string) string {
	return t.checkouts.Get(dir, func() string {
		dir := paths.Real(dir)
		working := paths.Real(".")
		own, inCheckout := paths.GitRoot(working)
		if inCheckout && paths.IsWithin(own, dir) {
			return own
		}
		other, _ := paths.GitRoot(dir)
		return cmp.Or(other, own, working)
	})
}
