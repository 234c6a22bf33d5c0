package site

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// A slugRule makes an anchor of a heading's text.
type slugRule func(title string) string

var (
	emojiOrShortcode = lazyregexp.New(`:[a-z][a-z0-9_+-]*:|\{\{[<%].*?[>%]\}\}`)
	smartDashes      = strings.NewReplacer("---", "—", "--", "–")
)

// headingReadings are the texts that a generator may see in a heading, depending
// on its version and extensions. They are given its whole text and its title.
var headingReadings = []func(text, title string) string{
	func(_, title string) string { return title },
	// An image or a component at either end may leave its space behind.
	func(text, _ string) string { return text },
	func(_, title string) string { return strings.TrimSpace(emojiOrShortcode().ReplaceAllString(title, "")) },
}

// orWithSmartDashes adds to the rules what they give if "--" has first become a dash.
func orWithSmartDashes(rules ...slugRule) []slugRule {
	for _, rule := range rules {
		rules = append(rules, func(title string) string { return rule(smartDashes.Replace(title)) })
	}
	return rules
}

// asciiOnly takes the accents off letters, and drops all else that is not ASCII.
func asciiOnly(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
}

var notAlphanumeric = lazyregexp.New(`[^\pL\pN]+`)

// hyphenated joins the words of a text with hyphens, in lower case.
func hyphenated(text string) string {
	return strings.Trim(notAlphanumeric().ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// alphanumericSlug is the rule of Hugo and mdBook. It is GitHub's, less the combining marks.
func alphanumericSlug(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
