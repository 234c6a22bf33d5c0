package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"code.dny.dev/ssrf"
)

const (
	maxHeaderBytes = 256 << 10
	// receiveBufferBytes bounds what an HTTP/2 server can send of a body that waits for memory.
	receiveBufferBytes = 256 << 10
	idleTimeout        = 30 * time.Second
)

// newTransport returns a transport for the origin of u, and for no other. It sends requests directly
// or by the proxy that the environment names, and in either case keeps them from private addresses.
func (p *connectionPool) newTransport(u *url.URL) (*http.Transport, error) {
	proxy, err := p.proxyFor(u)
	if err != nil {
		return nil, networkFailure("the proxy's address is malformed")
	}
	dialer := &net.Dialer{Timeout: p.dialTimeout}
	dial := dialer.DialContext
	switch {
	case p.allowPrivate:
	case proxy == nil:
		// Control sees the address after DNS, so no name can be made to point inside.
		dialer.Control = guard.Safe
	default:
		// A proxy is usually itself at a private address, and does the dialling.
		// A name that only it can resolve is its to refuse.
		dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if addrs, _ := p.lookUp(ctx, "ip", u.Hostname()); slices.ContainsFunc(addrs, isPrivateAddr) {
				return nil, ssrf.ErrProhibitedIP
			}
			return dialer.DialContext(ctx, network, address)
		}
	}
	transport := &http.Transport{
		OnProxyConnectResponse: explainTunnel,
		DialContext:            dial,
		TLSClientConfig:        p.tlsConfig.Clone(),
		TLSHandshakeTimeout:    p.dialTimeout,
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
