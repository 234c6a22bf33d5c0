package document

import (
	"strconv"
	"strings"
	"unicode"
)

// GitHubSlug is GitHub's anchor for a heading: hyphens are neither merged nor trimmed.
func GitHubSlug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		// Other_Alphabetic has the letters in circles and squares.
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic):
			return r
		}
		return -1
	}, Lower(heading))
}

// Lower is lower case as Ruby, Python and JavaScript have it, where İ keeps its dot.
func Lower(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307"))
}

// Letters keeps a text's letters and digits, in lower case. That is what it has
// in common with any slug that is made of it.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Repeats numbers the slugs that a document has more than once. It counts how often each was asked for.
type Repeats map[string]int

// Unique returns the slug, or if that is taken, the slug with the separator and the first free number.
func (r Repeats) Unique(slug, separator string) string {
	unique := slug
	for r[unique] > 0 {
		unique = slug + separator + strconv.Itoa(r[slug])
		if r[unique] > 0 {
			r[slug]++
		}
	}
	r[unique] = 1
	return unique
}
