package tree

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
)

// SuggestCase looks for name, which a link leads to and the tree lacks, in another
// letter case. If it is there, with one of the endings or with none, SuggestCase says
// so in v, suggests the link's address in that case, and reports true.
func SuggestCase(v *verdict.Verdict, files *Tree, name string, link extract.Link, endings ...string) bool {
	for _, ending := range append([]string{""}, endings...) {
		found, ok := files.FindAnyCase(name + ending)
		spelled, hasEnding := strings.CutSuffix(found.Name, ending)
		if ok && hasEnding && spelled != name {
			v.AddDetail(fmt.Sprintf("%s differs from it in letter case", spelled))
			v.Suggestion = respell(asWritten(link), name, spelled)
			return true
		}
	}
	return false
}

// asWritten returns a link's address with the format's escapes decoded, but
// without what a <base> element has put before it.
func asWritten(link extract.Link) string {
	hasEscapes := strings.ContainsAny(link.Text, `&\`) && len(link.URL) <= len(link.Text)
	if hasEscapes || link.Kind != extract.KindLocal {
		return link.URL
	}
	return link.Text
}

// respell gives the path in written, which leads to name, the letter case of
// spelled. It returns "" if a part that differs is not in written.
func respell(written, name, spelled string) string {
	target, rest := address.CutPath(written)
	segments := strings.Split(target, "/")
	cancelled := 0 // by a ".." further on
	for i := len(segments) - 1; i >= 0 && name != spelled; i-- {
		switch segment := address.Unescape(segments[i]); {
		case segment == "" || segment == ".":
		case segment == "..":
			cancelled++
		case cancelled > 0:
			cancelled--
		case segment != path.Base(name):
			return ""
		default:
			if right := path.Base(spelled); segment == segments[i] {
				segments[i] = right
			} else if segment != right {
				segments[i] = url.PathEscape(right)
			}
			name, spelled = path.Dir(name), path.Dir(spelled)
		}
	}
	if name != spelled {
		return ""
	}
	return strings.Join(segments, "/") + rest
}
