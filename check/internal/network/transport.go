package network

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"
)

const (
	maxHeaderBytes = 256 << 10
	// receiveBufferBytes bounds what an HTTP/2 server can send of a body that waits for memory.
	receiveBufferBytes = 256 << 10
	idleTimeout        = 30 * time.Second
)

// A transportFactory sends a request directly or by the proxy that the environment names,
// and in either case keeps it from private addresses.
type transportFactory struct {
	proxyFor     func(*url.URL) (*url.URL, error)
	lookUp       func(ctx context.Context, network, hostname string) ([]netip.Addr, error)
	tlsConfig    *tls.Config // nil but in tests
	allowPrivate bool
	// A dial outlives the request that began it, so it needs a limit of its own.
	dialTimeout time.Duration
}

func newTransportFactory(allowPrivate bool, requestTimeout time.Duration) *transportFactory {
	return &transportFactory{
		proxyFor:     httpproxy.FromEnvironment().ProxyFunc(),
		lookUp:       net.DefaultResolver.LookupNetIP,
		allowPrivate: allowPrivate,
		dialTimeout:  requestTimeout + time.Second, // The request's own limit comes first.
	}
}

// newTransport returns a transport for the origin of u, and for no other.
func (r *transportFactory) newTransport(u *url.URL) (*http.Transport, error) {
	proxy, err := r.proxyFor(u)
	if err != nil {
		return nil, networkFailure("the proxy's address is malformed")
	}
	dialer := &net.Dialer{Timeout: r.dialTimeout}
	dial := dialer.DialContext
	switch {
	case r.allowPrivate:
	case proxy == nil:
		// Control sees the address after DNS, so no name can be made to point inside.
		dialer.Control = guard.Safe
	default:
		// A proxy is usually itself at a private address, and does the dialling.
		// A name that only it can resolve is its to refuse.
		dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if addrs, _ := r.lookUp(ctx, "ip", u.Hostname()); slices.ContainsFunc(addrs, isPrivateAddr) {
				return nil, ssrf.ErrProhibitedIP
			}
			return dialer.DialContext(ctx, network, address)
		}
	}
	transport := &http.Transport{
		OnProxyConnectResponse: explainTunnel,
		DialContext:            dial,
		TLSClientConfig:        r.tlsConfig.Clone(),
		TLSHandshakeTimeout:    r.dialTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{MaxReceiveBufferPerStream: receiveBufferBytes},
		MaxIdleConnsPerHost:    16,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	if proxy != nil {
		transport.Proxy = http.ProxyURL(proxy)
	}
	return transport, nil
}

var errNoTunnel = errors.New("the proxy cannot reach the host")

// explainTunnel tells a proxy that refuses us from one that cannot reach the host, which it says with a 5xx.
func explainTunnel(_ context.Context, _ *url.URL, _ *http.Request, reply *http.Response) error {
	switch reply.StatusCode / 100 {
	case 2:
		return nil
	case 5:
		return errNoTunnel
	}
	return errProxyRefused
}

func send(transport *http.Transport, request *http.Request) (*http.Response, error) {
	if transport.Proxy != nil {
		request = forProxy(request)
	}
	return transport.RoundTrip(request)
}

// unpooled gives each request a connection of its own.
type unpooled struct{ *transportFactory }

func (n unpooled) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := n.newTransport(request.URL)
	if err != nil {
		return nil, err
	}
	transport.DisableKeepAlives = true
	return send(transport, request)
}
