package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

const lycheeIgnoreName = ".lycheeignore"

// maxPatternSteps bounds the memory of all patterns together. Each character of
// a plain pattern is one step, but the seven of a{1000} are a thousand.
const maxPatternSteps = 2 << 20

// A pattern is a regular expression that is known to be well-formed, but is not compiled yet.
type pattern struct {
	source string
	steps  int
}

func (p *pattern) UnmarshalText(text []byte) error {
	parsed, err := syntax.Parse(string(text), syntax.Perl)
	if err == nil {
		*p = pattern{string(text), stepsOf(parsed)}
	}
	return err
}

// stepsOf estimates the size of an expression's compiled form.
func stepsOf(expression *syntax.Regexp) int {
	steps := 1 + len(expression.Rune)
	for _, part := range expression.Sub {
		steps += stepsOf(part)
	}
	return steps * max(1, expression.Min, expression.Max)
}

func (c *Config) compilePatterns() error {
	var ignored []pattern
	if c.Command != Extract {
		var err error
		if ignored, err = readLycheeIgnore(c.Project); err != nil {
			return err
		}
	}
	steps := 0
	for _, p := range slices.Concat(c.Exclude, ignored, c.Only, c.IgnoreAnchor) {
		steps += p.steps
		if steps > maxPatternSteps {
			return errors.New("the patterns of exclude, only, ignore-anchor and " + lycheeIgnoreName +
				" are too large together: use fewer, or smaller counts in { }")
		}
	}
	c.exclude = compile(slices.Concat(c.Exclude, ignored))
	c.only = compile(c.Only)
	c.ignoreAnchor = compile(c.IgnoreAnchor)
	return nil
}

func compile(patterns []pattern) (compiled []*regexp.Regexp) {
	for _, p := range patterns {
		compiled = append(compiled, regexp.MustCompile(p.source))
	}
	return compiled
}

var lineEnd = lazyregexp.New(`\r\n?|\n`)

// readLycheeIgnore returns the patterns of the nearest .lycheeignore: one regular expression to a line.
func readLycheeIgnore(p Project) ([]pattern, error) {
	name, err := p.nearest(lycheeIgnoreName)
	if name == "" || err != nil {
		return nil, err
	}
	text, err := p.readSettings(name)
	if err != nil {
		return nil, err
	}
	var patterns []pattern
	for i, line := range lineEnd().Split(string(text), -1) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		var next pattern
		if err := next.UnmarshalText([]byte(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		patterns = append(patterns, next)
	}
	return patterns, nil
}

// Selects reports whether --kind, --exclude and --only let a link through.
func (c *Config) Selects(link *extract.Link) bool {
	hasKind := func(set kindSet) bool { return link.Kind.IsAmong(set.kinds) }
	passesKind := len(c.Kind) == 0 || slices.ContainsFunc(c.Kind, hasKind)
	passesOnly := len(c.only) == 0 || slices.ContainsFunc(c.only, link.Matches)
	return passesKind && passesOnly && !slices.ContainsFunc(c.exclude, link.Matches)
}
