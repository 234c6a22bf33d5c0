package extract

import (
	"regexp"
	"slices"
	"strings"
)

// formula follows Pandoc: no space stands inside the dollars of an inline formula.
var formula = regexp.MustCompile(`\$\$[^$]+\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$`)

// dropCalls removes the likes of f[x](y) from what the pattern matches, where
// they are not links. A destination that reads like a path is kept even there.
func (s *scanner) dropCalls(pattern *regexp.Regexp) {
	mayBeCall := func(found hit) bool {
		return found.form == formRelative && s.hasBefore(found.start, "](") &&
			!strings.ContainsAny(found.target, "/#") && !isDefaultInput(found.target)
	}
	if slices.ContainsFunc(s.hits, mayBeCall) {
		within := s.outsideCode(pattern)
		s.dropHits(0, func(found hit) bool { return mayBeCall(found) && within.cover(found.start) })
	}
}

// outsideCode returns the pattern's matches, less those that start in code.
func (s *scanner) outsideCode(pattern *regexp.Regexp) (matches spans) {
	for _, at := range pattern.FindAllIndex(s.text, -1) {
		if !s.code.cover(at[0]) {
			matches = append(matches, span{at[0], at[1]})
		}
	}
	return matches
}
