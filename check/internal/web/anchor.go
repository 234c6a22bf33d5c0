package web

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/document"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// An anchorSet holds a page's ids and names in one string, which is far smaller than a map.
type anchorSet string

// anchorSeparator is a character that HTML does not allow in an attribute.
const anchorSeparator = "\x00"

// maxAnchorBytes has room for some 20,000 anchors. Every page that is being checked may take this much.
const maxAnchorBytes = 512 << 10

// An anchorList gathers an anchorSet.
type anchorList struct {
	names  []byte
	isFull bool
}

func (l *anchorList) add(name string) {
	if len(l.names)+len(name) > maxAnchorBytes {
		l.isFull = true
	} else if name != "" {
		l.names = append(append(l.names, name...), anchorSeparator...)
	}
}

func (l *anchorList) set() anchorSet { return anchorSet(anchorSeparator + string(l.names)) }

func (s anchorSet) has(name string) bool {
	return name != "" && strings.Contains(string(s), anchorSeparator+name+anchorSeparator)
}

// hint names the anchor that a missing one nearly is.
func (s anchorSet) hint(name string) string {
	names := strings.FieldsFuncSeq(string(s), func(r rune) bool { return string(r) == anchorSeparator })
	return document.NewAnchorIndex(names).Hint(name)
}

// routeFragment matches what is more likely a route of the page's script than an id, such as narrow/stream/12.
var routeFragment = lazyregexp.New(`^[@#]|[/&|;]|\?.`)

// anchors are what is remembered of an answer for judging fragments.
type anchors struct {
	set               anchorSet
	hasScript         bool
	isEncodingGuessed bool
	// areForViewer is set for an image or a PDF, whose fragments name no anchors.
	areForViewer bool
	// unread says why some anchors may be unknown, if they may.
	unread verdict.Reason
}

func anchorsOf(got *reply) anchors {
	switch p := got.page; {
	case p == nil || !got.OK() || got.wall != "":
		// A status that the user accepts is not looked into.
		return anchors{areForViewer: got.isMedia || !got.OK() || got.wall != "", unread: verdict.AnchorNotChecked}
	case p.isScripted:
		return anchors{set: p.anchors, hasScript: true, unread: verdict.AnchorNotChecked}
	default:
		return anchors{set: p.anchors, hasScript: p.hasScript, isEncodingGuessed: p.isEncodingGuessed, unread: got.unread()}
	}
}

// note adds to v what the page says of the link's fragment.
func (a anchors) note(v *verdict.Verdict, link *url.URL) {
	name := address.AnchorName(link.Fragment)
	switch {
	case name == "" || a.areForViewer:
	case a.set.has(name) || a.set.has(link.RawFragment) || a.set.has("user-content-"+name):
	case a.hasScript && routeFragment().MatchString(name):
	case a.unread == verdict.AnchorNotChecked && a.hasScript:
		v.Note(a.unread, "a script builds the page, and may give it the anchor "+name)
	case a.unread == verdict.AnchorNotChecked:
		v.Note(a.unread, "the answer is not HTML, so it has no anchors to look for "+name+" in")
	case a.unread != "":
		v.Note(a.unread, "the anchor "+name+" is not in as much of the page as could be read")
	case a.isEncodingGuessed && strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxLatin1 }):
		v.Note(verdict.AnchorNotChecked, "the page does not name its encoding at its start, so "+name+" cannot be looked for")
	default:
		v.Note(verdict.MissingAnchor, "the page has no element with the id or name "+name+a.set.hint(name))
	}
}
