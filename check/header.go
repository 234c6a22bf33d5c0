package check

import (
	"errors"
	"strings"

	"golang.org/x/net/http/httpguts"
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
