package extract

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

func (f *finder) isExcluded(name string) bool {
	excluded := false
	for _, glob := range f.ExcludePaths {
		if matchGlob(glob, name) {
			f.usedExcludes[glob] = true
			excluded = true
		}
	}
	return excluded
}

// regexpSyntax matches what has a meaning in a regular expression, and seldom in a glob.
var regexpSyntax = lazyregexp.New(`(?:^|/)\^|\$$|\\[.dw]|\.\+|\.\*[^*]|/\.\*$|\(\?|\|`)

// warnOfRegexps is for people who come from lychee, where such a setting is a regular expression.
func (f *finder) warnOfRegexps() {
	for _, glob := range f.ExcludePaths {
		if !f.usedExcludes[glob] && regexpSyntax().MatchString(glob) {
			f.warnf("the excluded path %s matches nothing, and looks like a regular expression: "+
				"write a glob, such as docs/old/** or *.min.html", strings.TrimPrefix(glob, filepath.ToSlash(f.workDir)+"/"))
		}
	}
}

// matchGlob reports whether the glob matches the file or a folder above it.
func matchGlob(glob, name string) bool {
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
