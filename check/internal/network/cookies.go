package network

import (
	"encoding/hex"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/publicsuffix"
)

// maxCookieBytes is the limit of RFC 6265bis on a name and its value together.
const maxCookieBytes = 4096

// A cookieJar keeps the cookies that a browser would. net/http drops a cookie
// whose name or value breaks the grammar, such as one that holds JSON, so its jar
// is given both in hexadecimal and only matches domains, paths and times.
// The zero cookieJar is empty.
type cookieJar struct {
	jar *cookiejar.Jar
	// received holds every distinct "name=value" so far.
	received map[string]bool
}

// keep stores the cookies that a reply from u sets.
func (j *cookieJar) keep(u *url.URL, header http.Header) {
	for _, line := range header.Values("Set-Cookie") {
		pair, attributes, _ := strings.Cut(line, ";")
		name, value, hasName := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		pair = strings.TrimSpace(pair)
		if hasName {
			pair = name + "=" + strings.TrimSpace(value)
		} else {
			name = ""
		}
		cookie, err := http.ParseSetCookie("_" + hex.EncodeToString([]byte(name)) +
			"=" + hex.EncodeToString([]byte(pair)) + ";" + attributes)
		if err != nil || pair == "" || len(pair) > maxCookieBytes || !httpguts.ValidHeaderFieldValue(pair) {
			continue
		}
		if !cookie.Expires.IsZero() {
			cookie.Expires = time.Now().Add(Until(header, cookie.Expires))
		}
		if j.jar == nil {
			j.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // It never fails.
			j.received = map[string]bool{}
		}
		j.jar.SetCookies(u, []*http.Cookie{cookie})
		j.received[pair] = true
	}
}

// headerFor returns the Cookie header of a request to u, or "".
func (j *cookieJar) headerFor(u *url.URL) string {
	if j.jar == nil {
		return ""
	}
	var pairs []string
	for _, cookie := range j.jar.Cookies(u) {
		pair, _ := hex.DecodeString(cookie.Value) // keep has encoded it.
		pairs = append(pairs, string(pair))
	}
	return strings.Join(pairs, "; ")
}
