package document

import (
	"path"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// Most site generators make a page's address from its file's name in the ways below.

var (
	// pageExtension does not match the end of "v1.2".
	pageExtension = lazyregexp.New(`[^/]\.[a-zA-Z]{2,8}$`)
	// componentEndings are those of the scripts that may be pages.
	componentEndings = []string{".jsx", ".tsx"}
	// indexNames stand for their folder.
	indexNames = []string{"index", "_index", "page", "+page", "readme"}
	// orderingPrefix matches the "02-" or the date that sorts a file or a folder.
	orderingPrefix = lazyregexp.New(`(^|/)(?:\d{4}-\d\d-\d\d[-_.](.)|\d{1,3}[-_.](\D))`)
)

// PageStem returns a page's slash-separated name without its extension, and any other name as it is.
// Generators take pages in all manner of languages, so any file may be one that is not plainly an asset.
func PageStem(name string) string {
	extension := path.Ext(name)
	mayBePage := IsPageSource(name) || slices.Contains(componentEndings, extension) || !IsAsset(name)
	if mayBePage && pageExtension().MatchString(path.Base(name)) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// PageAddress is like [PageStem], but returns the folder of an index page.
func PageAddress(name string) string {
	stem := PageStem(name)
	if stem != name && slices.Contains(indexNames, strings.ToLower(path.Base(stem))) {
		return path.Dir(stem)
	}
	return stem
}

// WithoutOrdering returns a slash-separated name without the numbers and dates that its parts start with.
func WithoutOrdering(name string) string { return orderingPrefix().ReplaceAllString(name, "$1$2$3") }
