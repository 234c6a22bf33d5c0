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
func checkViteEntry(file place, destination string) verdict.Verdict {
	ref := parseReference(destination)
	if !hasExtension(file.name, htmlExtensions) || !ref.isAbsolute() || isTemplate(destination) {
		return plainRules
	}
	dir, inApp := viteFolderOf(file)
	if !inApp {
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

// viteFolderOf returns the nearest folder above a file that has a Vite config.
func viteFolderOf(file place) (dir string, exists bool) {
	for dir = file.name; dir != "."; {
		dir = path.Dir(dir)
		if slices.ContainsFunc(tree.WithExtensions(path.Join(dir, "vite.config"), scriptExtensions...), file.files.IsFile) {
			return dir, true
		}
	}
	return "", false
}
