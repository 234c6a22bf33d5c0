package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"
)

const maxHeaderBytes = 256 << 10

var guard = ssrf.New(ssrf.WithAnyPort())

// localName matches the names that only a private network resolves, and the
// odd spellings of IPv4 addresses, such as 0x7f.1, that a proxy might accept.
var localName = regexp.MustCompile(`(?i)^[^.]*$|\.(?:localhost|local|localdomain|internal|lan|home\.arpa|\d+|0x[0-9a-f]*)$`)

// IsPrivateHost reports whether a host is plainly not on the internet, with no look-up.
func IsPrivateHost(hostname string) bool {
	if addr, err := netip.ParseAddr(hostname); err == nil {
		return isPrivateAddr(addr)
	}
	return localName.MatchString(strings.TrimSuffix(hostname, "."))
}

func isPrivateAddr(addr netip.Addr) bool { return guard.SafeAddr(addr.Unmap().WithZone("")) != nil }

// transport sends requests directly or by the proxy that the environment names.
// The two are kept apart because a proxy is usually itself at a private address.
type transport struct {
	direct, proxied *http.Transport
	proxyFor        func(*url.URL) (*url.URL, error)
	lookUp          func(ctx context.Context, network, hostname string) ([]netip.Addr, error)
	allowPrivate    bool
}

func newTransport(allowPrivate bool) *transport {
	t := &transport{
		proxyFor:     httpproxy.FromEnvironment().ProxyFunc(),
		lookUp:       net.DefaultResolver.LookupNetIP,
		allowPrivate: allowPrivate,
	}
	var dialer net.Dialer
	if !allowPrivate {
		// Control sees the address after DNS, so no name can be made to point inside.
		dialer.Control = guard.Safe
	}
	t.direct = newHTTPTransport(&dialer)
	t.proxied = newHTTPTransport(&net.Dialer{})
	t.proxied.Proxy = func(r *http.Request) (*url.URL, error) { return t.proxyFor(r.URL) }
	return t
}

func newHTTPTransport(dialer *net.Dialer) *http.Transport {
	// A dial outlives the request that began it, so it needs limits of its own.
	dialer.Timeout = MaxWait
	return &http.Transport{
		DialContext:            dialer.DialContext,
		TLSHandshakeTimeout:    MaxWait,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    16,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := t.proxyFor(request.URL)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		reply, err := t.direct.RoundTrip(request)
		if errors.Is(err, ssrf.ErrProhibitedIP) {
			return nil, errPrivateAddress
		}
		return reply, err
	}
	if !t.allowPrivate {
		// The proxy does the dialling. A name that only it can resolve is its to refuse.
		addrs, _ := t.lookUp(request.Context(), "ip", request.URL.Hostname())
		if slices.ContainsFunc(addrs, isPrivateAddr) {
			return nil, errPrivateAddress
		}
	}
	return t.proxied.RoundTrip(request)
}

func (t *transport) close() {
	t.direct.CloseIdleConnections()
	t.proxied.CloseIdleConnections()
}
