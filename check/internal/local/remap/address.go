package remap

import (
	"path"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
)

// A webAddress is a URL, or a path from the root of some site, still escaped.
type webAddress struct {
	origin string // the scheme and host in lower case, or "" for a path alone
	path   string // empty, or from a slash on
	rest   string // the query and the fragment
	// fromLocalLink addresses were written without their origin, and so match a prefix that has none.
	fromLocalLink bool
}

func parse(url string) webAddress {
	var a webAddress
	a.path, a.rest = address.CutPath(url)
	if address.IsHTTP(url) {
		_, location, _ := strings.Cut(a.path, "://")
		host, _, _ := strings.Cut(location, "/")
		end := len(a.path) - len(location) + len(host)
		a.origin = strings.ToLower(a.path[:end])
		a.path = a.path[end:]
	}
	a.path = withoutDotSegments(a.path)
	return a
}

// withoutDotSegments stops at the root, as browsers do, and keeps a final slash.
func withoutDotSegments(written string) string {
	if !strings.Contains(written+"/", "/./") && !strings.Contains(written+"/", "/../") {
		return written
	}
	cleaned := path.Clean(written)
	_, last := path.Split(written)
	namesFolder := last == "" || last == "." || last == ".."
	if namesFolder && cleaned != "/" {
		cleaned += "/"
	}
	return cleaned
}

// cut returns the path below a prefix, which has to end where a segment does.
func (a webAddress) cut(prefix webAddress) (below string, ok bool) {
	bothLackOrigin := prefix.origin == "" && a.fromLocalLink
	if a.origin != prefix.origin && !bothLackOrigin {
		return "", false
	}
	below = a.path
	for wanted := prefix.path; wanted != ""; {
		var want, got string
		want, wanted = cutSegment(wanted)
		got, below = cutSegment(below)
		if address.Unescape(got) != address.Unescape(want) {
			return "", false
		}
	}
	return below, true
}

// cutSegment cuts a path before its second slash.
func cutSegment(written string) (first, rest string) {
	if n := strings.IndexByte(written[min(1, len(written)):], '/'); n >= 0 {
		return written[:n+1], written[n+1:]
	}
	return written, ""
}
