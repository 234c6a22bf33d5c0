package site

import (
	"path"
	"slices"

	"github.com/linkvet/linkvet/check/verdict"
)

// checkViteEntry judges a link that starts with "/" in an HTML page beside a
// Vite config, where "/" is not the top of the checkout. An app is not a site:
// its other files and links are left to the plain rules.
func checkViteEntry(file place, destination string) verdict.Verdict {
	if !hasExtension(file.name, htmlExtensions) || isTemplate(destination) {
		return plainRules
	}
	dir, ref := path.Dir(file.name), parseReference(destination)
	if !ref.isAbsolute() || !slices.ContainsFunc(withExtensions(path.Join(dir, "vite.config"), scriptExtensions...), file.files.IsFile) {
		return plainRules
	}
	for _, root := range []string{dir, path.Join(dir, "public")} {
		if _, err := file.files.Find(path.Join(root, path.Clean(ref.path))); err == nil {
			return found
		}
	}
	return notInSource("Vite finds no %s beside the page or in its public folder", ref.path)
}
