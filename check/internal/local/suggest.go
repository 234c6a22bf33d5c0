package local

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
)

// suggestCase looks for name, which a link leads to and the tree lacks, in another
// letter case. If it is there, with one of the endings or with none, suggestCase says
// so in v, suggests the link's address in that case, and reports true.
func suggestCase(v *verdict.Verdict, files *tree.Tree, name string, link extract.Link, endings ...string) bool {
	for _, ending := range append([]string{""}, endings...) {
		found, ok := files.FindAnyCase(name + ending)
		spelled, hasEnding := strings.CutSuffix(found.Name, ending)
		if ok && hasEnding && spelled != name {
			v.AddDetail(fmt.Sprintf("%s differs from it in letter case", spelled))
			v.Suggestion = respell(asWritten(link), name, spelled)
			return true
		}
	}
	return false
}

// asWritten returns a link's address with the format's escapes decoded, but
// without what a <base> element has put before it.
func asWritten(link extract.Link) string {
	hasEscapes := strings.ContainsAny(link.Text, `&\`) && len(link.URL) <= len(link.Text)
	if hasEscapes || link.Kind != extract.KindLocal {
		return link.URL
	}
	return link.Text
}

// respell gives the path in written, which leads to name, the letter case of
// spelled. It returns "" if a part that differs is not in written.
func respell(written, name, spelled string) string {
	target, rest := address.CutPath(written)
	segments := strings.Split(target, "/")
	cancelled := 0 // by a ".." further on
	for i := len(segments) - 1; i >= 0 && name != spelled; i-- {
		switch segment := address.Unescape(segments[i]); {
		case segment == "" || segment == ".":
		case segment == "..":
			cancelled++
		case cancelled > 0:
			cancelled--
		case segment != path.Base(name):
			return ""
		default:
			if right := path.Base(spelled); segment == segments[i] {
				segments[i] = right
			} else if segment != right {
				segments[i] = url.PathEscape(right)
			}
			name = path.Dir(name)
			spelled = path.Dir(spelled)
		}
	}
	if name != spelled {
		return ""
	}
	return strings.Join(segments, "/") + rest
}

// addressesAfterMove returns those that may replace a link whose target has a new name, the likeliest first.
// They are written as the link is. The caller has to try them, as only it knows how links are read.
// written is the link's decoded path, and dir the folder of its file.
func addressesAfterMove(written, dir, oldName, newName string) (candidates []string) {
	writtenDir, writtenBase := path.Split(strings.TrimSuffix(written, "/"))
	name := newName
	var ending string
	var paths []string
	if !strings.EqualFold(writtenBase, path.Base(oldName)) {
		// The link is an address, and the new one leaves out what that does.
		name = document.PageAddress(newName)
		if strings.HasSuffix(writtenBase, ".html") {
			name = strings.TrimSuffix(newName, path.Ext(newName))
			ending = ".html"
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
	bases := strings.SplitAfter(writtenDir, "/")
	parts := strings.Split(name, "/")
	for depth := 1; depth < min(len(bases), maxBases+1); depth++ {
		for start := range slices.Backward(parts) {
			paths = append(paths, strings.Join(bases[:depth], "")+path.Join(parts[start:]...))
		}
	}
	return paths
}
