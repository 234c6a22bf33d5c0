package input

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func matchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return MatchGlob(glob, name) })
}

// MatchGlob reports whether the glob matches the file or a folder above it.
func MatchGlob(glob, name string) bool {
	glob = strings.TrimSuffix(filepath.ToSlash(glob), "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	} else if !filepath.IsAbs(glob) {
		glob = path.Clean(glob)
	} else if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	name = filepath.ToSlash(filepath.Clean(name))
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}
