package web

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
)

// scriptFragment matches what a page's script reads instead of scrolling to:
// routes, parameters, and the line numbers of code viewers.
var scriptFragment = regexp.MustCompile(`^[/!?]|=|^L\d+(?:$|[-C])|^\d+-\d+$`)

// AnchorName returns the id that a decoded fragment needs the page to have, if any.
func AnchorName(fragment string) string {
	name, _, _ := strings.Cut(fragment, ":~:") // What follows is a text fragment.
	if strings.EqualFold(name, "top") || scriptFragment.MatchString(name) {
		return ""
	}
	return name
}

// noteAnchor adds to v what the page says of the link's fragment.
func noteAnchor(v *verdict.Verdict, link *url.URL, got *result) {
	name := AnchorName(link.Fragment)
	if name == "" || got.page == nil || got.page.scripted {
		return
	}
	for _, hop := range got.Hops {
		if hop.To.Fragment != "" && hop.To.Fragment != link.Fragment {
			return // The redirect chose a fragment of its own, which wins.
		}
	}
	anchors := got.page.anchors
	switch {
	case anchors[name] || anchors[link.EscapedFragment()] || anchors["user-content-"+name]:
	case got.Complete:
		v.Note(verdict.MissingAnchor, "the page has no element with the id or name "+name)
	default:
		v.Note(verdict.TooLarge, "the anchor "+name+" is not in as much of the page as could be read")
	}
}
