package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/linkvet/linkvet/extract/internal/scan"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A site generator fills in template tags before it reads Markdown. So
// [a]({% link b.md %}) is a link, though no destination can hold a space.

const templateTag = `\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\}`

var (
	// taggedDestination matches from a link's "](" or a definition's "]:" to its last template tag.
	taggedDestination = lazyregexp.New(`\](?:\(|:)[ \t]*((?:[^\s(){}<>\[\]]*(?:` + templateTag + `))+)`)
	// literalPath matches the tags that lead to a path in the site. What others stand for is anyone's guess.
	literalPath = lazyregexp.New(
		`\{%-?\s*(?:link|post_url)\s|\{\{[<%]\s*(?:rel)?ref\s|(?:relative|absolute)_url|site\.(?:base|github\.)?url\b`)
	highlightedCode = lazyregexp.New(`(?s)\{(?:%-?|\{<)\s*highlight\s.*?(?:end|/)highlight\s*(?:-?%|>\})\}`)
	liquidComment   = lazyregexp.New(`(?s)\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}`)
)

func hasTemplateTags(source []byte) bool {
	return bytes.Contains(source, []byte("{{")) || bytes.Contains(source, []byte("{%"))
}

// withPlainDestinations overwrites, in a copy, the destinations whose
// template tags hold a path with letters. Offsets stay as they are, so the parser's
// destinations are then read from the real source.
func withPlainDestinations(source []byte) []byte {
	plain := slices.Clone(source)
	for line := range bytes.Lines(plain) {
		if !hasTemplateTags(line) {
			continue
		}
		for _, at := range taggedDestination().FindAllSubmatchIndex(line, -1) {
			if destination := line[at[2]:at[3]]; literalPath().Match(destination) {
				copy(destination, bytes.Repeat([]byte("x"), len(destination)))
			}
		}
	}
	return plain
}

// placeTemplateBlocks marks the links that a template shows as code, or leaves out.
func placeTemplateBlocks(s *scan.Scanner) {
	if bytes.Contains(s.Text, []byte("endhighlight")) || bytes.Contains(s.Text, []byte("/highlight")) {
		placeWithin(s, highlightedCode(), scan.InCode)
	}
	if bytes.Contains(s.Text, []byte("endcomment")) {
		placeWithin(s, liquidComment(), scan.InComment)
	}
}

// placeWithin gives a place to the hits inside what the pattern matches.
func placeWithin(s *scan.Scanner, pattern *regexp.Regexp, place scan.Place) {
	within := outsideCode(s, pattern)
	for i, found := range s.Hits {
		if within.Cover(found.Start) {
			s.Hits[i].Place = place
		}
	}
}

// formula follows Pandoc: no space stands inside the dollars of an inline formula.
var formula = lazyregexp.New(`\$\$[^$]+\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$`)

// dropCalls removes the likes of f[x](y) from what the pattern matches, where
// they are not links. A destination that reads like a path is kept even there.
func dropCalls(s *scan.Scanner, pattern *regexp.Regexp) {
	mayBeCall := func(found scan.Hit) bool {
		if found.Form != scan.Relative {
			return found.Form == scan.UndefinedLabel || found.Form == scan.EmptyAddress
		}
		readsAsPath := strings.ContainsAny(found.Target, "/#") || document.HasKnownEnding(found.Target)
		return s.HasBefore(found.Start, "](") && !readsAsPath
	}
	if slices.ContainsFunc(s.Hits, mayBeCall) {
		within := outsideCode(s, pattern)
		s.DropHits(func(found scan.Hit) bool { return mayBeCall(found) && within.Cover(found.Start) })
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
