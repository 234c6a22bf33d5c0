package network

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/idna"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/address"
)

// The library's own check refuses an international name with an underscore,
// which the standard allows. So it is turned off, and isValidHost takes its place.
var (
	parser    = whatwg.NewParser(whatwg.WithLaxHostParsing())
	hostNames = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

var errMissingSlashes = &failure{verdict.InvalidURL, "the address lacks the two slashes after https:"}

func isValidHost(hostname string) bool {
	if strings.HasPrefix(hostname, "[") {
		_, err := netip.ParseAddr(strings.Trim(hostname, "[]"))
		return err == nil
	}
	_, err := hostNames.ToASCII(hostname)
	isForbidden := func(c byte) bool { return c >= utf8.RuneSelf || whatwg.ForbiddenDomainCodePoint.Test(uint(c)) }
	return err == nil && hostname != "" && !slices.ContainsFunc([]byte(hostname), isForbidden)
}

// Parse reads an http(s) address as a browser does, by the WHATWG URL standard.
// Use [Address] to turn the result back into text.
func Parse(text string) (*url.URL, error) {
	// On an https page, where links are read, a browser takes this for a path on the page's own host.
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	if strings.EqualFold(scheme, "https") && len(rest)-len(strings.TrimLeft(rest, `/\`)) < len("//") {
		return nil, errMissingSlashes
	}
	return toNetURL(parser.Parse(escapeInvalidUTF8(text)))
}

// Resolve is like [Parse], for a reference that may be relative to base.
func Resolve(base *url.URL, reference string) (*url.URL, error) {
	return toNetURL(parser.ParseRef(WithoutFragment(base), escapeInvalidUTF8(reference)))
}

func toNetURL(parsed *whatwg.Url, err error) (*url.URL, error) {
	isHTTP := err == nil && slices.Contains([]string{"http", "https"}, parsed.Scheme())
	if !isHTTP || !isValidHost(parsed.Hostname()) {
		return nil, errInvalidURL
	}
	u := &url.URL{Scheme: parsed.Scheme(), Host: parsed.Host(), RawQuery: parsed.Query()}
	u.ForceQuery = u.RawQuery == "" && strings.HasSuffix(parsed.Href(true), "?")
	u.RawPath = parsed.Pathname()
	u.Path = address.Unescape(u.RawPath)
	u.RawFragment = parsed.Fragment()
	u.Fragment = address.Unescape(u.RawFragment)
	switch name, password := address.Unescape(parsed.Username()), address.Unescape(parsed.Password()); {
	case password != "":
		u.User = url.UserPassword(name, password)
	case name != "":
		u.User = url.User(name)
	}
	return u, nil
}

// escapeInvalidUTF8 keeps the bytes of a Location header in a legacy encoding,
// which the parser would replace with U+FFFD.
func escapeInvalidUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}

// Address returns u as a browser shows and sends it. It differs from u.String
// where the path has a character such as "|" or a lone "%": net/url then encodes
// the whole path afresh, which also turns %2F into a slash.
func Address(u *url.URL) string {
	if u.Fragment == "" {
		return WithoutFragment(u)
	}
	return WithoutFragment(u) + "#" + asParsed(u.RawFragment, u.Fragment, u.EscapedFragment)
}

// WithoutFragment returns the [Address] of the page that u points into.
func WithoutFragment(u *url.URL) string {
	page := (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}).String() + rawPath(u)
	if u.RawQuery != "" || u.ForceQuery {
		page += "?" + u.RawQuery
	}
	return page
}

func rawPath(u *url.URL) string { return asParsed(u.RawPath, u.Path, u.EscapedPath) }

// asParsed returns a part's raw form, unless the caller has changed the decoded one since.
func asParsed(raw, decoded string, encode func() string) string {
	if address.Unescape(raw) == decoded {
		return raw
	}
	return encode()
}

// forSending returns the URL that makes net/http send u's path unchanged.
func forSending(u *url.URL) *url.URL {
	sent := *u
	sent.Fragment, sent.RawFragment = "", ""
	if path := rawPath(u); path != u.EscapedPath() {
		sent.Opaque = path
		if strings.HasPrefix(path, "//") { // It would be taken for a host.
			sent.Opaque = "//" + u.Host + path
		}
	}
	return &sent
}

// forProxy adds the host that an HTTP proxy needs in the request line, and that
// net/http leaves out of an opaque URL.
func forProxy(request *http.Request) *http.Request {
	if u := request.URL; u.Scheme == "http" && u.Opaque != "" && !strings.HasPrefix(u.Opaque, "//") {
		request = request.Clone(request.Context())
		request.URL.Opaque = "//" + u.Host + u.Opaque
	}
	return request
}
