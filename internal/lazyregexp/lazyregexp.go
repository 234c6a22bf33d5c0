// Package lazyregexp compiles a pattern when it is first used. Most runs need
// few of the program's patterns, and compiling them all would slow every start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// A Regexp returns its compiled pattern, and panics if that is malformed.
type Regexp func() *regexp.Regexp

// New returns the pattern, not yet compiled.
func New(pattern string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
