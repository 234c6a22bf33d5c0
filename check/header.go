package check

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/internal/address"
)

// A Header is an HTTP header for one host.
type Header struct {
	// Host is a name such as "preview.example.com". Without a port it means the
	// default port of http and of https.
	Host        string
	Name, Value string
	// InClear also sends it over plain http to a public host, where anyone on the way can read it.
	InClear bool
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
	if u.Scheme != "https" && !h.InClear && !fetch.IsPrivateHost(u.Hostname()) {
		return false
	}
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

// wasUnlocked reports whether a header may have shaped a target's verdict, which then holds for no other run.
func (c *Checker) wasUnlocked(t *target) bool {
	hosts := append(slices.Collect(maps.Keys(github.Limits)), address.Hostname(t.ResolvedURL))
	if t.onWeb != nil {
		hosts = append(hosts, t.onWeb.Hostname())
	}
	return len(c.opts.Headers) > 0 && slices.ContainsFunc(hosts, c.client.HasUnlocked)
}
