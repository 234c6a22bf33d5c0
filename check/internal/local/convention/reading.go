package convention

import (
	"fmt"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A link is the decoded path of a destination, and the file that has it.
type link struct{ from, path string }

// A class is the links that readings are adopted for together. A site's images are often far from its pages.
type class struct {
	isRooted, isAsset bool
	// isCopied is set for any relative link where it votes for the known site that its file is copied into.
	isCopied bool
}

func (l link) isRooted() bool { return strings.HasPrefix(l.path, "/") }

// inPlace returns the name that the link leads to on GitHub.
func (l link) inPlace() string {
	if l.isRooted() {
		return path.Join(".", l.path)
	}
	return path.Join(path.Dir(l.from), l.path)
}

func (l link) class() class { return class{isRooted: l.isRooted(), isAsset: document.IsAsset(l.path)} }

// lacksScheme matches a host or a mailbox that was written as if it were a path.
var lacksScheme = lazyregexp.New(`^[^/]*@|^[\w-]+(?:\.[\w-]+)*\.[a-z]{2,3}(?:/|$)|://`)

// isAddress reports whether a relative link is written as those between a site's pages are, and not as a file's path.
func (l link) isAddress() bool {
	return !l.isRooted() && !document.IsAsset(l.path) && !document.IsPageSource(l.path) && !lacksScheme().MatchString(l.path)
}

// A way is how a site gets from a link to a file. In each, "x", "x/" and "x.html" may mean x.md.
type way uint8

const (
	besideFile    way = iota
	belowAddress      // relative to the page's address, which ends in a slash: a/b.md is at a/b/
	besideAddress     // relative to the page's address, which has no final slash: a/b/index.md is at a/b
	underFolder       // what follows a prefix, such as "/", is a path from some folder
	copiedInto        // the file is published somewhere in another folder, to whose top a link climbs
	byName            // the file may be anywhere
	byFrontMatter     // a page says what its address is
)

// A reading is a way, with what it needs to know.
type reading struct {
	way         way
	prefix, dir string
}

// hasBase reports whether the site is served under a path such as /docs/.
func (r reading) hasBase() bool { return len(r.prefix) > len("/") }

// find follows a link by the first of the readings that leads to a file. It returns "" if none does.
func (x *index) find(l link, readings []reading) (file string, by reading) {
	for _, r := range readings {
		if file := x.follow(r, l); file != "" {
			return file, r
		}
	}
	return "", reading{}
}

// follow returns the file that a link leads to by a reading, or "".
func (x *index) follow(r reading, l link) (file string) {
	rest, isUnder := r.cutPrefix(l)
	switch {
	case r.way == besideFile:
		file = x.at(path.Dir(l.from), l.path)
	case r.way == belowAddress && !document.IsPageSource(l.path):
		file = x.at(document.PageAddress(l.from), l.path)
	case r.way == besideAddress && l.isAddress():
		file = x.at(path.Dir(document.PageAddress(l.from)), l.path)
	case r.way == copiedInto && !document.IsPageSource(l.path):
		file = x.at(r.dir, climb().ReplaceAllString(l.path, ""))
	case r.way == underFolder && isUnder:
		file = x.at(r.dir, rest)
	case r.way == byName:
		return x.named(l)
	case r.way == byFrontMatter:
		file = x.declared()[document.PageAddress(path.Clean(l.path))]
	}
	// LICENSE is a file's whole name, and no address of LICENSE.md.
	if file != "" && path.Dir(file) == "." && projectFile().MatchString(l.path) {
		return ""
	}
	return file
}

var climb = lazyregexp.New(`^(?:\.\./)+`)

var projectFile = lazyregexp.New(`(?:^|/)(?:LICEN[CS]E[\w-]*|COPYING|NOTICE|AUTHORS|CHANGELOG|CONTRIBUTING)$`)

// cutPrefix returns the part of a link that is a path from the reading's folder.
func (r reading) cutPrefix(l link) (string, bool) {
	if l.path+"/" == r.prefix {
		return "", true
	}
	rest, isUnder := strings.CutPrefix(l.path, r.prefix)
	climbsOut := r.prefix != "" && tree.LeavesRoot(path.Clean(rest))
	return rest, isUnder && !climbsOut
}

// rootsAbove returns the readings by which "/" is one of the folders that hold a file.
func rootsAbove(file string) (readings []reading) {
	for _, dir := range tree.FoldersAbove(file) {
		readings = append(readings, reading{underFolder, "/", dir})
	}
	return readings
}

// servedFolders are those that generators serve at "/", whatever else that means.
var servedFolders = strings.Fields("public static .vuepress/public pages app src/pages src/app src/routes")

// servedAbove returns the readings by which a prefix means such a folder, beside any of those that hold a file.
func servedAbove(file, prefix string) (readings []reading) {
	for _, dir := range tree.FoldersAbove(file) {
		for _, served := range servedFolders {
			readings = append(readings, reading{underFolder, prefix, path.Join(dir, served)})
		}
	}
	return readings
}

func (r reading) String() string {
	switch {
	case r.way == besideFile:
		return "a link names a page without its extension, or as .html"
	case r.way == belowAddress, r.way == besideAddress:
		return "a link is relative to its page's address"
	case r.way == byName:
		return "a link names a file wherever it is"
	case r.way == byFrontMatter:
		return "a page's front matter gives its address"
	case !strings.HasPrefix(r.prefix, "/"):
		return fmt.Sprintf("the pages are published in %s/", r.dir)
	}
	return fmt.Sprintf("%q means %s/", r.prefix, r.dir)
}
