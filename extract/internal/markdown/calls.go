package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// formula follows Pandoc: no space stands inside the dollars of an inline formula.
var formula = lazyregexp.New(`\$\$[^$]+\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$`)

// dropCalls removes the likes of f[x](y) from what the pattern matches, where
// they are not links. A destination that reads like a path is kept even there.
func dropCalls(s *scan.Scanner, pattern *regexp.Regexp) {
	mayBeCall := func(found scan.Hit) bool {
		return found.Form == scan.UndefinedLabel || found.Form == scan.EmptyAddress ||
			found.Form == scan.Relative && s.HasBefore(found.Start, "](") &&
				!strings.ContainsAny(found.Target, "/#") && !document.HasKnownEnding(found.Target)
	}
	if slices.ContainsFunc(s.Hits, mayBeCall) {
		within := outsideCode(s, pattern)
		s.DropHits(0, func(found scan.Hit) bool { return mayBeCall(found) && within.Cover(found.Start) })
	}
}

// outsideCode returns the pattern's matches, less those that start in code.
func outsideCode(s *scan.Scanner, pattern *regexp.Regexp) (matches scan.Spans) {
	for _, at := range pattern.FindAllIndex(s.Text, -1) {
		if !s.Code.Cover(at[0]) {
			matches = append(matches, scan.Between(at[0], at[1]))
		}
	}
	return matches
}
