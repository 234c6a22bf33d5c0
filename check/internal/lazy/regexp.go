// Package lazy compiles regular expressions on first use, so that a command
// which never needs them does not pay for them when it starts.
package lazy

import (
	"regexp"
	"sync"
)

// A Regexp returns its compiled pattern.
type Regexp func() *regexp.Regexp

// Compile is like [regexp.MustCompile], but does the work, or panics, on first use.
func Compile(pattern string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// MatchString is [regexp.Regexp.MatchString].
func (r Regexp) MatchString(text string) bool { return r().MatchString(text) }

// Match is [regexp.Regexp.Match].
func (r Regexp) Match(text []byte) bool { return r().Match(text) }
