package address

import (
	"regexp"
	"strings"
)

// scriptFragment matches what a page's script or style reads instead of
// scrolling to: routes, parameters, the line numbers of code viewers, and
// GitHub's switches for themes.
var scriptFragment = regexp.MustCompile(`^[/!?]|=|^L\d+(?:$|[-CL])|^\d+-\d+$|^gh-(?:dark|light)-mode-only$`)

// AnchorName returns the id that a decoded fragment needs a page to have, if any.
func AnchorName(fragment string) string {
	name, _, _ := strings.Cut(fragment, ":~:") // What follows is a text fragment.
	if strings.EqualFold(name, "top") || scriptFragment.MatchString(name) {
		return ""
	}
	return name
}
