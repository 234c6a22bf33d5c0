package fetch

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// Parse reads an http(s) address as a browser would.
func Parse(address string) (*url.URL, error) { return resolve(&url.URL{}, address) }

func resolve(base *url.URL, reference string) (*url.URL, error) {
	u, err := base.Parse(escapeTail(strings.TrimSpace(reference)))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errInvalidURL
	}
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return nil, errInvalidURL
	}
	hostname := strings.ToLower(u.Hostname())
	if strings.ContainsFunc(hostname, func(r rune) bool { return r >= utf8.RuneSelf }) {
		if hostname, err = idna.Lookup.ToASCII(hostname); err != nil {
			return nil, errInvalidURL
		}
	}
	u.Host = strings.Replace(u.Host, u.Hostname(), hostname, 1)
	return u, nil
}

// escapeTail percent-encodes what may not stand in a path, a query or a
// fragment. Left to net/url, one such byte would have every existing escape
// decoded and encoded afresh, and %2F would become a slash.
func escapeTail(reference string) string {
	start := 0
	if before, after, ok := strings.Cut(reference, "//"); ok && !strings.ContainsAny(before, "/?#") {
		start = len(reference)
		if n := strings.IndexAny(after, "/?#"); n >= 0 {
			start = len(before) + len("//") + n
		}
	}
	var escaped strings.Builder
	escaped.WriteString(reference[:start])
	for i := start; i < len(reference); i++ {
		c := reference[i]
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 || c == '%' && !isEscape(reference[i:]) {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func isEscape(text string) bool {
	_, err := url.PathUnescape(text[:min(len(text), len("%00"))])
	return err == nil
}
