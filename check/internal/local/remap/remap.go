// Package remap says where a link is to be checked, if not where it points: in
// a folder that is served at its address, under another prefix, or in the
// checkout of the repository that it names. It reads no file.
package remap

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/paths"
)

// A Table holds a run's rules. The zero Table maps nothing. Once its rules are
// added, it is safe for concurrent use.
type Table struct {
	rules    []rule
	branches []branch

	servedAt  memo.Map[string, *webAddress] // by a file's folder
	checkouts memo.Map[string, string]      // likewise
}

// A rule has either a folder or a target.
type rule struct {
	prefix webAddress
	folder string // its real path
	target string // another prefix, with no final slash
}

// A View is how the files in a folder are shown.
type View uint8

// The views.
const (
	// Unmapped means that no rule applies to the link.
	Unmapped View = iota
	// Remote is an address that is still to be asked.
	Remote
	// Unknown is a path on a site's host that no rule covers, where the host has no name.
	Unknown
	Served
	OnGitHub
	RawOnGitHub
)

// A Destination is where to check a link.
type Destination struct {
	View View
	// Address is a whole URL if the View is Remote. Otherwise it is relative to Folder.
	Address string
	Folder  string
	// Repo is the repository that Folder is a checkout of, if it is one.
	Repo string
}

// AddPrefix maps the addresses under prefix, which is a URL or a path from the
// root, to target, which is a URL or a folder.
func (t *Table) AddPrefix(prefix, target string) {
	r := rule{prefix: parse(prefix)}
	r.prefix.path = strings.TrimRight(r.prefix.path, "/")
	if address.IsHTTP(target) {
		r.target = strings.TrimRight(target, "/")
	} else {
		r.folder = paths.Real(target)
	}
	t.rules = append(t.rules, r)
}

// Map returns the link's destination, whose View is Unmapped if no rule applies.
func (t *Table) Map(link extract.Link) Destination {
	switch {
	case len(t.rules)+len(t.branches) == 0:
		return Destination{}
	case link.Kind == extract.KindLocal:
		return t.mapLocal(link)
	case !address.IsHTTP(link.URL):
		return Destination{}
	}
	return t.mapAddress(parse(link.URL), link.File)
}

// mapLocal resolves a link in a served page as a browser does. In any other
// file, only a path from the root can be meant for a prefix.
func (t *Table) mapLocal(link extract.Link) Destination {
	written, rest := address.CutPath(link.URL)
	if written == "" || len(t.rules) == 0 {
		return Destination{}
	}
	folder := t.addressOfFolder(filepath.Dir(link.File))
	fromRoot := written[0] == '/'
	inPage := folder != nil && IsForBrowsers(link.File)
	if !fromRoot && !inPage {
		return Destination{}
	}
	resolved := webAddress{path: written, rest: rest, fromLocalLink: true}
	if folder != nil {
		resolved.origin = folder.origin
		if !fromRoot {
			resolved.path = folder.path + "/" + written
		}
	}
	resolved.path = withoutDotSegments(resolved.path)
	switch mapped := t.mapAddress(resolved, link.File); {
	case mapped.View != Unmapped || !inPage:
		return mapped
	case resolved.origin == "":
		return Destination{View: Unknown}
	}
	return Destination{View: Remote, Address: resolved.origin + resolved.path + rest}
}

// IsForBrowsers reports whether a file is a page or a style sheet, which GitHub does not render.
func IsForBrowsers(file string) bool {
	format := document.FormatOf(file)
	return format == extract.FormatHTML || format == extract.FormatCSS
}

// mapAddress changes the prefix at most once, so no rules can make it loop.
func (t *Table) mapAddress(a webAddress, file string) Destination {
	var moved Destination
	r, below := t.longestPrefix(a)
	if r != nil && r.target != "" {
		moved = Destination{View: Remote, Address: r.target + below + a.rest}
		a = parse(moved.Address)
		r, below = t.longestPrefix(a)
	}
	if r != nil && r.folder != "" {
		return Destination{View: Served, Folder: r.folder, Address: "." + below + a.rest}
	}
	if own := t.inCheckout(a, file); own.View != Unmapped {
		return own
	}
	return moved
}

// longestPrefix returns the rule that covers most of the address, and the path that is left.
func (t *Table) longestPrefix(a webAddress) (best *rule, below string) {
	for i := range t.rules {
		left, matches := a.cut(t.rules[i].prefix)
		isLongest := best == nil || len(left) < len(below)
		if matches && isLongest {
			best = &t.rules[i]
			below = left
		}
	}
	return best, below
}

// addressOfFolder returns where a folder is served, or nil. The innermost named folder decides.
func (t *Table) addressOfFolder(dir string) *webAddress {
	return t.servedAt.Get(dir, func() (served *webAddress) {
		dir := paths.Real(dir)
		depth := 0
		for _, r := range t.rules {
			if len(r.folder) > depth && paths.IsWithin(r.folder, dir) {
				below := url.URL{Path: path.Join("/", filepath.ToSlash(dir[len(r.folder):]))}
				served = &webAddress{origin: r.prefix.origin, path: strings.TrimSuffix(r.prefix.path+below.EscapedPath(), "/")}
				depth = len(r.folder)
			}
		}
		return served
	})
}

// A webAddress is a URL, or a path from the root of some site, still escaped.
type webAddress struct {
	origin string // the scheme and host in lower case, or "" for a path alone
	path   string // empty, or from a slash on
	rest   string // the query and the fragment
	// fromLocalLink addresses were written without their origin, and so match a prefix that has none.
	fromLocalLink bool
}

func parse(url string) webAddress {
	path, rest := address.CutPath(url)
	var origin string
	if address.IsHTTP(url) {
		origin, path = cutBeforeSlash(path, strings.Count("https://", "/"))
	}
	return webAddress{origin: strings.ToLower(origin), path: withoutDotSegments(path), rest: rest}
}

// withoutDotSegments leaves any other path as it is written, since a server may tell "//" from "/".
func withoutDotSegments(path string) string {
	if strings.Contains(path+"/", "/./") || strings.Contains(path+"/", "/../") {
		return tree.CleanAddress(path)
	}
	return path
}

// cut returns the path below a prefix, which has to end where a segment does.
func (a webAddress) cut(prefix webAddress) (below string, ok bool) {
	bothLackOrigin := prefix.origin == "" && a.fromLocalLink
	if a.origin != prefix.origin && !bothLackOrigin {
		return "", false
	}
	start, below := cutBeforeSlash(a.path, strings.Count(prefix.path, "/"))
	return below, address.Unescape(start) == address.Unescape(prefix.path)
}

// cutBeforeSlash cuts a text before the slash that follows its first n, if there is one.
func cutBeforeSlash(text string, n int) (start, rest string) {
	for i := range len(text) {
		if text[i] == '/' {
			if n == 0 {
				return text[:i], text[i:]
			}
			n--
		}
	}
	return text, ""
}
