package tree

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/document"
)

// AfterMove returns the addresses that may replace a link whose target has a new name, the likeliest first.
// They are written as the link is. The caller has to try them, as only it knows how links are read.
// written is the link's decoded path, and dir the folder of its file.
func AfterMove(written, dir, oldName, newName string) (candidates []string) {
	writtenDir, writtenBase := path.Split(strings.TrimSuffix(written, "/"))
	name, ending := newName, ""
	var paths []string
	if !strings.EqualFold(writtenBase, path.Base(oldName)) {
		// The link is an address, and the new one leaves out what that does.
		name = document.PageAddress(newName)
		if strings.HasSuffix(writtenBase, ".html") {
			name, ending = strings.TrimSuffix(newName, path.Ext(newName)), ".html"
		}
		if omitsOrdering(written, oldName) {
			name = document.WithoutOrdering(name)
		}
		paths = append(paths, writtenDir+path.Base(name))
	}
	if strings.HasSuffix(written, "/") {
		ending += "/"
	}
	if strings.HasPrefix(written, "/") {
		paths = append(paths, rootedPaths(writtenDir, name)...)
	} else {
		relative, _ := filepath.Rel(dir, name) // Both start from the top of the tree.
		relative = filepath.ToSlash(relative)
		if strings.HasPrefix(written, "./") && !strings.HasPrefix(relative, "../") {
			relative = "./" + relative
		}
		// A page's address may be a level deeper than its file.
		paths = append(paths, relative, path.Join("..", relative))
	}
	for _, candidate := range paths {
		candidates = append(candidates, (&url.URL{Path: candidate + ending}).String())
	}
	return candidates
}

// omitsOrdering reports whether a link leaves out a number or a date that a part of its page's name starts with.
func omitsOrdering(written, page string) bool {
	return slices.ContainsFunc(strings.Split(document.PageAddress(page), "/"), func(part string) bool {
		return document.WithoutOrdering(part) != part && !strings.Contains(written, part)
	})
}

// rootedPaths returns each end of a name, under each start of a link's folder, which may be the site's base.
func rootedPaths(writtenDir, name string) (paths []string) {
	const maxBases = 4
	bases, parts := strings.SplitAfter(writtenDir, "/"), strings.Split(name, "/")
	for depth := 1; depth < min(len(bases), maxBases+1); depth++ {
		for start := len(parts) - 1; start >= 0; start-- {
			paths = append(paths, strings.Join(bases[:depth], "")+path.Join(parts[start:]...))
		}
	}
	return paths
}
