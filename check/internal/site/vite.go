package site

import (
	"path"
	"slices"

	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/check/verdict"
)

// checkViteEntry judges a link that starts with "/" in an HTML page of a Vite
// app, where "/" is not the top of the checkout. An app is not a site: its other
// files and links are left to the plain rules.
func (c *Checker) checkViteEntry(file place, destination string) verdict.Verdict {
	if !hasExtension(file.name, htmlExtensions) || isTemplate(destination) {
		return plainRules
	}
	ref := parseReference(destination)
	if !ref.isAbsolute() {
		return plainRules
	}
	dir := c.viteFolderOf(place{file.files, path.Dir(file.name)})
	if dir == "" {
		return plainRules
	}
	for _, root := range []string{dir, path.Join(dir, "public")} {
		if _, err := file.files.Find(path.Join(root, path.Clean(ref.path))); err == nil {
			return found
		}
	}
	if dir != path.Dir(file.name) {
		return plainRules // A page further down need not belong to the app.
	}
	return notInSource("Vite finds no %s beside the page or in its public folder", ref.path)
}

// viteFolderOf returns the nearest folder, from dir upwards, that has a Vite config, or "".
func (c *Checker) viteFolderOf(dir place) string {
	return c.viteFolders.Get(dir, func() string {
		switch {
		case slices.ContainsFunc(tree.WithExtensions(path.Join(dir.name, "vite.config"), scriptExtensions...),
			dir.files.IsFile):
			return dir.name
		case dir.name == ".":
			return ""
		}
		return c.viteFolderOf(place{dir.files, path.Dir(dir.name)})
	})
}
