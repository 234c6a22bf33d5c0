package address

import (
	"iter"
	"strings"
)

// CutPath cuts an address before its query or fragment.
func CutPath(address string) (path, rest string) {
	for i := range len(address) {
		if address[i] == '?' || address[i] == '#' {
			return address[:i], address[i:]
		}
	}
	return address, ""
}

// Parameters yields the names and values of a query, as they are written.
func Parameters(query string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for pair := range strings.SplitSeq(query, "&") {
			if name, value, _ := strings.Cut(pair, "="); pair != "" && !yield(name, value) {
				return
			}
		}
	}
}

// PathAndFragment returns those two parts of a local address, decoded.
func PathAndFragment(address string) (path, fragment string) {
	path, rest := CutPath(address)
	_, fragment, _ = strings.Cut(rest, "#")
	return Unescape(path), Unescape(fragment)
}
