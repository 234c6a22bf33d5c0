package convention

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/local/siteconfig"
	"github.com/linkvet/linkvet/check/internal/local/tree"
	"github.com/linkvet/linkvet/check/internal/memo"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An index finds a file by what a link may call it. Each part is made when it is first needed.
type index struct {
	files *tree.Tree
	// folders has what each one holds, by every name that an address may have for it.
	folders memo.Map[string, map[string][]tree.Entry]
	site    sign
	// byName has the site's files by the same names, as nameKey gives them.
	byName func() map[string][]string
	// declared has the site's pages by the addresses in their front matter, which start
	// with "/", and by the names that their slugs give them.
	declared func() map[string]string
}

func newIndex(files *tree.Tree, site sign) *index {
	x := &index{files: files, site: site}
	x.byName = sync.OnceValue(x.listByName)
	x.declared = sync.OnceValue(x.listDeclared)
	return x
}

// all yields the files of the site.
func (x *index) all() iter.Seq[tree.Entry] { return x.files.Files(x.site.dir, x.files.IsLocalOnly) }

func (x *index) nameKey(name string) string {
	if x.site.kind == wikiSign {
		return strings.ToLower(strings.ReplaceAll(name, " ", "-"))
	}
	return name
}

// routeGroup matches a folder such as "(guides)", which is no part of an address.
var routeGroup = lazyregexp.New(`^\(.*\)$`)

// namesOf returns what an address may call a file or a folder.
func namesOf(entry tree.Entry) []string {
	base := path.Base(entry.Name)
	stem := base
	isCopy := !document.IsPageSource(base) && document.IsPageSource(document.PageStem(base)) // a.md.orig is no a.md.
	if entry.IsFile() && !isCopy {
		stem = document.PageStem(base)
	}
	return slices.Compact([]string{base, stem, document.WithoutOrdering(stem)})
}

// indexPage is the name under which a folder's listing has the pages that stand for it.
const indexPage = "."

func (x *index) listing(dir string) map[string][]tree.Entry {
	return x.folders.Get(dir, func() map[string][]tree.Entry {
		listing := map[string][]tree.Entry{}
		x.addFolder(listing, dir)
		// README.md stands for a folder only if that has no index.md.
		slices.Reverse(listing[indexPage])
		return listing
	})
}

func (x *index) addFolder(listing map[string][]tree.Entry, dir string) {
	for _, entry := range x.files.List(dir) {
		if entry.IsDir() && !entry.IsRemoved && x.files.IsLocalOnly(entry) {
			continue
		}
		for _, name := range namesOf(entry) {
			listing[name] = append(listing[name], entry)
		}
		isRealFolder := entry.IsDir() && entry.Real == entry.Name
		if isRealFolder && routeGroup().MatchString(path.Base(entry.Name)) {
			x.addFolder(listing, entry.Name)
		} else if entry.IsFile() && document.PageAddress(entry.Name) == dir {
			listing[indexPage] = append(listing[indexPage], entry)
		}
	}
}

// at returns the file that is served at a path from a folder, or "".
func (x *index) at(dir, written string) string {
	name := path.Join(dir, written)
	spellings := []string{name, path.Join(name, "index")}
	if !strings.HasSuffix(written, "/") {
		spellings = append(spellings, strings.TrimSuffix(name, ".html"))
	} else if path.Ext(name) == ".html" || document.IsAsset(name) {
		spellings = spellings[1:] // No server finds a file by its name and a slash.
	}
	for _, spelling := range slices.Compact(spellings) {
		entries := x.entriesAt(spelling)
		if i := slices.IndexFunc(entries, isPageSource); i >= 0 {
			return entries[i].Name
		}
		if i := slices.IndexFunc(entries, tree.Entry.IsFile); i >= 0 {
			return entries[i].Name
		}
	}
	return x.declared()[strings.TrimSuffix(name, ".html")]
}

func isPageSource(entry tree.Entry) bool { return entry.IsFile() && document.IsPageSource(entry.Name) }

func (x *index) entriesAt(name string) (entries []tree.Entry) {
	dir, base := path.Split(name)
	if base == "index" {
		base = indexPage
	}
	if dir == "" {
		return x.listing(".")[base]
	}
	for _, parent := range x.entriesAt(strings.TrimSuffix(dir, "/")) {
		if parent.IsDir() {
			entries = append(entries, x.listing(parent.Name)[base]...)
		}
	}
	return entries
}

func (x *index) listByName() map[string][]string {
	byName := map[string][]string{}
	for file := range x.all() {
		for _, name := range namesOf(file) {
			byName[x.nameKey(name)] = append(byName[x.nameKey(name)], file.Name)
		}
	}
	return byName
}

// maxNamesakes keeps a common name from making the cost quadratic.
const maxNamesakes = 1000

// wikiAddress matches the start of a link that goes by way of a wiki's own address.
var wikiAddress = lazyregexp.New(`^(?:\.\.|(?:/[^/]+){0,2})/wiki(?:/|$)`)

// named returns the nearest of the files whose names end as a link does, or "".
func (x *index) named(l link) string {
	written := l.path
	if start := wikiAddress().FindString(written); start != "" {
		written = cmp.Or(written[len(start):], "Home")
	}
	dir, base := path.Split(x.nameKey(path.Join(".", written)))
	namesakes := x.byName()[base]
	namesakes = namesakes[:min(len(namesakes), maxNamesakes)]
	for _, above := range tree.FoldersAbove(l.from) {
		for _, file := range namesakes {
			if tree.Holds(above, file) && strings.HasSuffix("/"+x.nameKey(path.Dir(file))+"/", "/"+dir) {
				return file
			}
		}
	}
	return ""
}

// addressSettings are where front matter gives a page an address, or a further one.
var addressSettings = strings.Fields("permalink slug url path aliases alias redirect_from")

func (x *index) listDeclared() map[string]string {
	declared := map[string]string{}
	for entry := range x.all() {
		file := entry.Name
		if !document.IsPageSource(file) {
			continue
		}
		settings := siteconfig.FrontMatterOf(x.files, file)
		for _, key := range addressSettings {
			for _, address := range settings.Get(key).Texts() {
				if key == "slug" && !strings.Contains(address, "/") {
					declared[path.Join(path.Dir(document.PageAddress(file)), address)] = file
				} else {
					declared[document.PageAddress(path.Join("/", address))] = file
				}
			}
		}
	}
	return declared
}
