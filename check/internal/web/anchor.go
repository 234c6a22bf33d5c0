package web

import (
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/lazy"
	"github.com/linkvet/linkvet/check/internal/mend"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
)

// An anchorSet holds a page's ids and names in one string, which is far smaller than a map.
type anchorSet string

// HTML replaces this character in attributes, so no anchor holds it.
const anchorSeparator = "\x00"

func newAnchorSet(names []string) anchorSet {
	return anchorSet(anchorSeparator + strings.Join(names, anchorSeparator) + anchorSeparator)
}

func (s anchorSet) has(name string) bool {
	return strings.Contains(string(s), anchorSeparator+name+anchorSeparator)
}

// hint names the anchor that a missing one nearly is.
func (s anchorSet) hint(name string) string {
	names := strings.FieldsFuncSeq(string(s), func(r rune) bool { return string(r) == anchorSeparator })
	return mend.NewAnchorIndex(names).Hint(name)
}

// routeFragment matches what is more likely a route of the page's script than an id, such as narrow/stream/12.
var routeFragment = lazy.Compile(`^[@#]|[/&|;]|\?.`)

// anchors are what is remembered of a page for judging fragments. The zero value accepts any fragment.
type anchors struct {
	set       anchorSet
	hasScript bool
	// unread says why the end of the page was not read, if it was not.
	unread verdict.Reason
}

func anchorsOf(got *reply) anchors {
	if got.page.isScripted {
		return anchors{}
	}
	return anchors{got.page.anchors, got.page.hasScript, got.unread()}
}

// note adds to v what the page says of the link's fragment.
func (a anchors) note(v *verdict.Verdict, link *url.URL) {
	name := address.AnchorName(link.Fragment)
	switch {
	case name == "" || a.set == "":
	case a.set.has(name) || a.set.has(link.RawFragment) && link.RawFragment != "" || a.set.has("user-content-"+name):
	case a.hasScript && routeFragment.MatchString(name):
	case a.unread != "":
		v.Note(a.unread, "the anchor "+name+" is not in as much of the page as could be read")
	default:
		v.Note(verdict.MissingAnchor, "the page has no element with the id or name "+name+a.set.hint(name))
	}
}
