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

// A repository is one whose branches the checkout stands for.
type repository struct {
	name     string
	branches []string
}

// AddRepository maps the files on a branch of OWNER/NAME to the checkout. An
// empty branch means the usual names of the default one.
func (t *Table) AddRepository(name, branch string) {
	r := repository{name, defaultBranches}
	if branch != "" {
		r.branches = []string{branch}
	}
	t.repositories = append(t.repositories, r)
}

func (t *Table) inCheckout(a webAddress, file string) Destination {
	if len(t.repositories) == 0 {
		return Destination{}
	}
	link, onGitHub := ghlink.Parse(a.origin + a.path + a.rest)
	for _, r := range t.repositories {
		if !onGitHub || !strings.EqualFold(link.Repo, r.name) {
			continue
		}
		if name, ok := r.fileOf(link, a.rest); ok {
			escaped := url.URL{Path: "./" + name}
			found := Destination{
				View: OnGitHub, Folder: t.checkoutFor(filepath.Dir(file)), Address: escaped.EscapedPath() + a.rest, Repo: r.name,
			}
			if link.View == ghlink.ViewRaw {
				found.View = RawOnGitHub
			}
			return found
		}
	}
	return Destination{}
}

// fileOf returns the path that a link names, if that is on one of the branches.
func (r repository) fileOf(link ghlink.Address, rest string) (name string, ok bool) {
	if link.Kind == ghlink.Repo {
		// The front page shows the default branch's README. Whether the repository
		// itself is alive, and what its other tabs hold, only GitHub knows.
		showsReadme := strings.HasPrefix(strings.TrimPrefix(rest, "?tab=readme-ov-file"), "#") &&
			!strings.HasSuffix(link.Fragment, "-ov-file")
		return "", showsReadme && link.Fragment != "" && slices.Contains(defaultBranches, r.branches[0])
	}
	if link.Kind != ghlink.File && link.Kind != ghlink.Permalink {
		return "", false
	}
	refAndPath := strings.TrimPrefix(strings.Join(link.Path, "/"), "refs/heads/")
	for _, branch := range r.branches {
		if refAndPath == branch {
			return "", true
		}
		if name, ok := strings.CutPrefix(refAndPath, branch+"/"); ok {
			return name, true
		}
	}
	return "", false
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
