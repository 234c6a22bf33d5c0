package check

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A Header is an HTTP header for one host.
type Header struct {
	// Host is a name such as "preview.example.com". Without a port it means the
	// default port of http and of https.
	Host        string
	Name, Value string
}

// UnmarshalText parses "HOST=Name: value". Its errors never quote the text, which often holds a secret.
func (h *Header) UnmarshalText(text []byte) error {
	host, field, _ := strings.Cut(string(text), "=")
	name, value, hasValue := strings.Cut(field, ":")
	parsed := Header{Host: strings.TrimSpace(host), Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
	if parsed.Host == "" || !httpguts.ValidHostHeader(parsed.Host) || strings.Contains(parsed.Host, "*") ||
		!hasValue || !httpguts.ValidHeaderFieldName(parsed.Name) || !httpguts.ValidHeaderFieldValue(parsed.Value) {
		return errors.New("a header must have the form 'HOST=Name: value', where HOST is a name such as preview.example.com")
	}
	*h = parsed
	return nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func (h Header) isFor(u *url.URL) bool {
	return strings.EqualFold(h.Host, u.Host) || u.Port() == "" && strings.EqualFold(h.Host, u.Host+":"+defaultPorts[u.Scheme])
}

// headersFor returns the user's headers for an address, or nil.
func (o *Options) headersFor(u *url.URL) (headers http.Header) {
	for _, h := range o.Headers {
		if h.isFor(u) {
			if headers == nil {
				headers = http.Header{}
			}
			headers.Add(h.Name, h.Value)
		}
	}
	return headers
}

// hasHeadersFor is for where a redirect has ended, as a header may have unlocked that page.
func (o *Options) hasHeadersFor(address string) bool {
	if len(o.Headers) == 0 {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && o.headersFor(u) != nil
}
