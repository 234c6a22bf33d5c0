package convention

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/check/internal/tree"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// maxIndexed bounds the listing, as outside a checkout the tree may be someone's home folder.
const maxIndexed = 200_000

// An index finds a file by what a link may call it: its name, or the address of a page.
type index struct {
	files     *tree.Tree
	byAddress map[string]string
	// byEnding has the addresses by their last part, and by their last two.
	byEnding map[string][]string
}

func newIndex(files *tree.Tree) index {
	x := index{files: files, byAddress: map[string]string{}, byEnding: map[string][]string{}}
	count := 0
	for file := range files.Files(".", func(dir tree.Entry) bool { return isOutOfSight(files, dir.Name) }) {
		count++
		if count > maxIndexed {
			break
		}
		x.add(file.Name, file.Name)
		if address, isPage := addressOf(file.Name); isPage {
			x.add(address, file.Name)
			x.add(orderingPrefix().ReplaceAllString(address, "$1$2"), file.Name)
		}
	}
	return x
}

// isOutOfSight tells the folders that one machine may have and another not.
func isOutOfSight(files *tree.Tree, dir string) bool {
	return path.Base(dir) == "node_modules" || files.Ignores(dir, true)
}

func (x index) add(address, file string) {
	known, isTaken := x.byAddress[address]
	if !isTaken || document.IsReadme(known) && !document.IsReadme(file) {
		x.byAddress[address] = file
	}
	if !isTaken {
		for _, ending := range slices.Compact([]string{path.Base(address), endingOf(address)}) {
			x.byEnding[ending] = append(x.byEnding[ending], address)
		}
	}
}

// endingOf returns the last two parts of an address.
func endingOf(address string) string {
	return path.Join(path.Base(path.Dir(address)), path.Base(address))
}

var (
	pageEndings = slices.Concat(document.PageSourceEndings(), document.Endings(document.HTML),
		strings.Fields(".astro .ejs .erb .hbs .jsx .liquid .njk .org .php .pug .svelte .tmpl .tsx .vue"))
	// indexNames stand for their folder.
	indexNames = []string{"index", "_index", "readme", "page", "+page"}
	// orderingPrefix matches the "02-" that sorts a chapter and is no part of its address.
	orderingPrefix = lazyregexp.New(`(^|/)\d\d?[-_.](\D)`)
)

// addressOf returns a page's name as links write it, without an extension.
func addressOf(file string) (address string, isPage bool) {
	address = strings.TrimSuffix(file, path.Ext(file))
	if slices.Contains(indexNames, strings.ToLower(path.Base(address))) {
		address = path.Dir(address)
	}
	return address, slices.Contains(pageEndings, strings.ToLower(path.Ext(file)))
}

// spellings returns what a cleaned path may stand for in the index, the likeliest first.
func spellings(name string) []string {
	stem := strings.TrimSuffix(name, ".html")
	if base := path.Base(stem); base == "index" || base == "README" {
		stem = path.Dir(stem)
	}
	return slices.Compact([]string{name, stem})
}

// at returns the file at a path from a folder.
func (x index) at(dir, name string) (string, bool) {
	for _, address := range spellings(path.Join(dir, name)) {
		if file, found := x.byAddress[address]; found {
			return file, true
		}
	}
	return "", false
}

// The limits that keep a common name from making the cost quadratic.
const (
	maxCompared = 256
	maxFolders  = 16
)

// foldersWith returns the folders from which a path leads to a file.
func (x index) foldersWith(name string) (dirs []string) {
	for _, rest := range spellings(path.Clean(name)) {
		addresses := x.byEnding[endingOf(rest)]
		for _, address := range addresses[:min(len(addresses), maxCompared)] {
			if dir, ok := strings.CutSuffix("./"+address, "/"+rest); ok && len(dirs) < maxFolders {
				dirs = append(dirs, path.Clean(dir))
			}
		}
	}
	return dirs
}
