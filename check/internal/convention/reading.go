package convention

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/internal/document"
)

// A way is how a site gets from a link to a file. In each, "x", "x/" and "x.html" may mean x.md.
// They are in order of plainness.
type way uint8

const (
	besideFile  way = iota
	besidePage      // relative to the page's address, which is a level deeper than its file
	underFolder     // what follows a prefix, such as "/", is a path from some folder
	byName          // the file may be anywhere
	unexplained     // the links are addresses, but no reading finds their files
)

// A reading is a way, with what it needs to know.
type reading struct {
	way         way
	prefix, dir string
}

// staticFolders are served along with the folder that holds them.
var staticFolders = []string{"public", "static"}

// follow returns the file that a link leads to by a reading.
func (x index) follow(r reading, l link) (file string, found bool) {
	switch r.way {
	case besideFile:
		return x.at(path.Dir(l.from.name), l.path)
	case besidePage:
		address, _ := addressOf(l.from.name)
		if !l.namesSource() {
			return x.at(address, l.path)
		}
	case underFolder:
		if rest, ok := r.cutPrefix(l); ok {
			return x.served(r.dir, rest)
		}
	case byName:
		if dirs := x.foldersWith(l.path); len(dirs) > 0 && !strings.HasPrefix(l.path, ".") {
			return x.at(slices.MinFunc(dirs, func(a, b string) int {
				return distance(path.Dir(l.from.name), a) - distance(path.Dir(l.from.name), b)
			}), l.path)
		}
	case unexplained:
	}
	return "", false
}

// cutPrefix returns the part of a link that is a path from the reading's folder.
func (r reading) cutPrefix(l link) (string, bool) {
	rest, ok := strings.CutPrefix(path.Clean(l.path)+"/", r.prefix)
	return rest, ok && !strings.HasPrefix(rest, "../")
}

func (x index) served(dir, name string) (string, bool) {
	for _, static := range append([]string{"."}, staticFolders...) {
		if file, found := x.at(path.Join(dir, static), name); found {
			return file, true
		}
	}
	return "", false
}

// maxPrefixFolders is how deep a base such as /docs/v2/ may be.
const maxPrefixFolders = 2

// candidates returns the readings that may explain a link, some of them twice.
func (x index) candidates(l link) (readings []reading) {
	under := func(prefix, rest string) {
		for _, dir := range x.foldersWith(rest) {
			readings = append(readings, reading{underFolder, prefix, dir})
			if slices.Contains(staticFolders, path.Base(dir)) {
				readings = append(readings, reading{underFolder, prefix, path.Dir(dir)})
			}
		}
	}
	written := path.Clean(l.path)
	if l.class() == relative {
		readings = []reading{{way: besideFile}, {way: besidePage}, {way: byName}}
		rest := written
		for strings.HasPrefix(rest, "../") {
			rest = rest[len("../"):]
		}
		under(strings.TrimSuffix(written, rest), rest)
		return readings
	}
	readings = rootsAbove(l.from)
	parts := strings.SplitAfterN(written, "/", maxPrefixFolders+2)
	for i := 1; i < len(parts); i++ {
		under(strings.Join(parts[:i], ""), strings.Join(parts[i:], ""))
	}
	return readings
}

// rootsAbove returns the readings by which "/" is one of the folders that hold a file.
func rootsAbove(from source) (readings []reading) {
	for _, dir := range tree.FoldersAbove(from.name) {
		readings = append(readings, reading{underFolder, "/", dir})
	}
	return readings
}

// A weight is how much it shows that a reading explains a link.
type weight uint8

const (
	// none is for what a reading explains as well after a file was moved and its links were not mended.
	none weight = iota
	// weak votes may come of such a move too, or of chance, unless several files of a site agree.
	weak
	// strong votes are for links that could never have worked on GitHub.
	strong
)

// weigh judges a reading that leads from a link to a file.
func (r reading) weigh(l link, file string) weight {
	omitsEnding := l.isAddress() && path.Base(file) != path.Base(l.path) && !document.IsReadme(file)
	switch {
	case r.way == byName && l.from.inVault:
		return strong
	case r.prefix == "/" && tree.Holds(r.dir, l.from.name):
		return strong
	case l.namesSource():
		return none
	case l.class() != relative:
		return weak
	case omitsEnding:
		return strong
	case strings.HasPrefix(l.path, "../"), r.way == byName:
		return none
	}
	return weak
}

// suggestsSite reports whether a vote is more likely a site's than a shared mistake, as when several documents
// are moved down a folder. It takes a page, or a chapter that shows the images of a folder which it is not in.
func (r reading) suggestsSite(l link) bool {
	borrowsImage := r.way == underFolder && document.IsMedia(l.path) && !tree.Holds(r.dir, l.from.name)
	return l.from.isPage || borrowsImage && !document.IsReadme(l.from.name)
}

// isSureOf reports whether a link's strong vote needs no second: the reading is a usual one, and the
// file or the link shows that it is not written for GitHub.
func (r reading) isSureOf(l link) bool {
	isUsual := r.way != byName && (r.way != underFolder || r.prefix == "/")
	return isUsual && l.from.isPage || r.way == besideFile && path.Ext(l.path) == ".html"
}

// plainness makes a reading that finds more by chance explain clearly more before it wins.
func (r reading) plainness() float64 {
	switch {
	case r.way == besideFile || r.prefix == "/":
		return 1
	case r.way == besidePage:
		return 0.95
	case r.way == byName:
		return 0.8
	}
	return 0.85
}

func (r reading) String() string {
	switch {
	case r.way == besideFile:
		return "a link names a page without its extension, or as .html"
	case r.way == besidePage:
		return "a link is relative to its page's address"
	case r.way == byName:
		return "a link names a file wherever it is"
	case r.prefix == "":
		return fmt.Sprintf("the pages are published in %s/", r.dir)
	}
	return fmt.Sprintf("%q means %s/ or its static folder", r.prefix, r.dir)
}
