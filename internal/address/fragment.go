package address

import (
	"strings"

	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// UserContentPrefix is what GitHub and its like put before the ids in a document, and leave out of its fragments.
const UserContentPrefix = "user-content-"

// scriptFragment matches what a page's script or style reads instead of
// scrolling to: routes, parameters, the line numbers of code viewers, and
// GitHub's switches for themes.
var scriptFragment = lazyregexp.New(`^[/!?]|=|^L\d+(?:$|[-CL])|^\d+-\d+$|^gh-(?:dark|light)-mode-only$`)

// AnchorName returns the id that a decoded fragment needs a page to have, if any.
func AnchorName(fragment string) string {
	name, _, _ := strings.Cut(fragment, ":~:") // What follows is a text fragment.
	if strings.EqualFold(name, "top") || scriptFragment().MatchString(name) {
		return ""
	}
	return name
}

// Quotes returns the words that each text directive in an escaped fragment
// points at: their start, and their end if that is given apart.
func Quotes(fragment string) (quotes [][]string) {
	_, directives, _ := strings.Cut(fragment, ":~:")
	for directive := range strings.SplitSeq(directives, "&") {
		var quote []string
		terms, isText := strings.CutPrefix(directive, "text=")
		for term := range strings.SplitSeq(terms, ",") {
			// "before-" and "-after" only tell two places with the same words apart.
			if isText && term != "" && !strings.HasPrefix(term, "-") && !strings.HasSuffix(term, "-") {
				quote = append(quote, Unescape(term))
			}
		}
		if quote != nil {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}
