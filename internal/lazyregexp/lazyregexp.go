// Package lazyregexp compiles a pattern when it is first used. Most runs need
// few of the program's patterns, and compiling them all would slow every start.
package lazyregexp

import (
	"regexp"
	"sync"
)

// New returns a function that gives the compiled pattern, and panics if it is malformed.
func New(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
