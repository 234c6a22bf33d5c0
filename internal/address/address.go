// Package address holds the rules for reading addresses that finding links,
// checking them and reporting on them have in common.
package address

import (
	"iter"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
)

// Unescape decodes percent escapes. Text with a malformed one, such as
// "100%.md", is left as it is, as servers leave it.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// Hostname returns the host in lower case and without its port, or "" for a
// relative address. It is much faster than net/url, and accepts a malformed address.
func Hostname(address string) string {
	scheme, host, _ := strings.Cut(address, "://")
	if !isScheme(scheme) {
		return ""
	}
	if end := strings.IndexAny(host, `/\?#`); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	return strings.ToLower(host)
}

// HasScheme reports whether an address starts with a scheme and a colon.
func HasScheme(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return found && isScheme(scheme)
}

// isScheme follows RFC 3986, section 3.1.
func isScheme(text string) bool {
	return text != "" && ascii.IsLetter(text[0]) && ascii.Every(text, schemeBytes.Has)
}

var schemeBytes = ascii.SetOf(ascii.Alphanumerics + "+-.")

// IsHTTP reports whether the address starts with http:// or https://, in any case.
func IsHTTP(address string) bool {
	scheme, _, ok := strings.Cut(address[:min(len(address), len("https://"))], "://")
	isWeb := strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
	return ok && isWeb
}

// IsPlainHTTP reports whether the address starts with http://, in any case.
func IsPlainHTTP(address string) bool { return IsHTTP(address) && address[len("http")] == ':' }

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
