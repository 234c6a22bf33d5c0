package extract

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// isFixture goes by the way from an input folder, which is absolute, to a file. Outside a checkout,
// that is all the user's own data.
func (f *finder) isFixture(folder, name string) bool {
	if f.Site || f.gitRoot(folder) == "" {
		return false
	}
	name = f.absolute(name)
	below, err := filepath.Rel(folder, name)
	if err != nil || filepath.Dir(name) == folder {
		return false
	}
	for dir, evidence := range document.FixtureFolders(filepath.ToSlash(below)) {
		if f.holdsFixtures(filepath.Join(folder, dir), evidence) {
			return true
		}
	}
	return isSavedPage(name)
}

// holdsFixtures looks for the evidence that a folder's name calls for.
func (f *finder) holdsFixtures(dir string, needed document.FixtureEvidence) bool {
	own, parent := f.listing(dir), f.listing(filepath.Dir(dir))
	isSiteSection := own.hasIndexPage && parent.hasIndexPage
	isDataSplit := filepath.Base(dir) == "test" && slices.Contains(parent.folders, filepath.Join(filepath.Dir(dir), "train"))
	switch {
	case needed == document.NameAlone:
		return true
	case isSiteSection || isDataSplit:
		return false
	case needed == document.CodeNearby:
		return parent.hasCode || f.holdsCode(dir)
	}
	return parent.hasTestCode
}

// holdsCode looks at any depth, as Java keeps its tests far below src/test.
func (f *finder) holdsCode(dir string) bool {
	own := f.listing(dir)
	if own.holdsCode == nil {
		own.holdsCode = new(own.hasCode || slices.ContainsFunc(own.folders, f.holdsCode))
	}
	return *own.holdsCode
}

// A listing says what is directly in a folder.
type listing struct {
	// hasCode counts a manifest too.
	hasCode, hasTestCode bool
	hasIndexPage         bool
	folders              []string
	// holdsCode is nil until it is asked for.
	holdsCode *bool
}

var testCodeName = lazyregexp.New(`(?i)(?:^|[._-])(?:tests?|spec)[._-]`)

// listing takes an absolute path.
func (f *finder) listing(dir string) *listing {
	result, known := f.listings[dir]
	if known {
		return result
	}
	result = new(listing)
	entries, _ := os.ReadDir(dir) // The walk says so if it cannot be read.
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			result.folders = append(result.folders, filepath.Join(dir, name))
			continue
		}
		category := document.CategoryOf(name)
		isManifest := category == document.Settings && strings.Index(name, ".") > 0
		result.hasCode = result.hasCode || category == document.Code || isManifest
		result.hasTestCode = result.hasTestCode || category == document.Code && testCodeName().MatchString(name)
		result.hasIndexPage = result.hasIndexPage || name == "index.html"
	}
	f.listings[dir] = result
	return result
}

// isSavedPage looks for the folder and the comment that a browser leaves with a page that it saves.
func isSavedPage(name string) bool {
	if document.FormatOf(name) != document.HTML || !isFolder(strings.TrimSuffix(name, filepath.Ext(name))+"_files") {
		return false
	}
	const commentReach = 512
	head, _ := headOf(name) // Whoever reads it for its links says what is wrong.
	return bytes.Contains(head[:min(len(head), commentReach)], []byte("<!-- saved from url="))
}
