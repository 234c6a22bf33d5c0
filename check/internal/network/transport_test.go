package network

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

// These tests use real sockets, all on loopback.

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func newClient(opts Options) *Client {
	opts.Concurrency, opts.AllowPrivate = 1, true
	opts.Limits = func(string) ratelimit.Limits { return ratelimit.Limits{Concurrency: 1} }
	opts.Headers = func(*url.URL) http.Header { return nil }
	return New(opts)
}

func get(t *testing.T, address string, opts Options) (*Response, error) {
	t.Helper()
	u, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	if opts.Timeout == 0 {
		opts.Timeout = time.Minute
	}
	client := newClient(opts)
	defer client.Close()
	return client.Do(t.Context(), Request{URL: u, Want: WholeBody})
}

func sendThrough(ctx context.Context, through http.RoundTripper, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return err
	}
	reply, err := through.RoundTrip(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

func newPool(t *testing.T, allowPrivate bool) *connectionPool {
	t.Helper()
	pool := newConnectionPool(8, allowPrivate, time.Minute)
	t.Cleanup(pool.close)
	return pool
}

func TestIsPrivateHost(t *testing.T) {
	for want, hosts := range map[bool]string{
		true: "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 " +
			"0.0.0.0 ::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 " +
			"localhost a.localhost. printer.local db.internal intranet 2130706433 0x7f.1 127.1",
		false: "8.8.8.8 172.32.0.1 2606:4700::1 a.org localhost.org 1.2.3.org",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if IsPrivateHost(host) != want {
				t.Errorf("IsPrivateHost(%q) = %t", host, !want)
			}
		}
	}
}

func TestGuardDecidesAfterDNS(t *testing.T) {
	var reached atomic.Int32
	server := serve(t, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	byName := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	if err := sendThrough(t.Context(), newPool(t, false), byName); err == nil ||
		Explain(err).Reason != verdict.PrivateAddress || reached.Load() != 0 {
		t.Errorf("guarded: %d requests, and the error %v", reached.Load(), err)
	}
	if err := sendThrough(t.Context(), newPool(t, true), byName); err != nil || reached.Load() != 1 {
		t.Errorf("allowed: %d requests, and the error %v", reached.Load(), err)
	}
}

func TestProxyIsUsedButNotAsAWayInside(t *testing.T) {
	asked := make(chan string, 2)
	t.Setenv("HTTP_PROXY", serve(t, func(_ http.ResponseWriter, r *http.Request) { asked <- r.Host }).URL)
	t.Setenv("NO_PROXY", "nothing.invalid")
	through := newPool(t, false)
	through.lookUp = func(_ context.Context, _, hostname string) ([]netip.Addr, error) {
		if hostname == "inside.test" {
			return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
		}
		return nil, &net.DNSError{IsNotFound: true}
	}
	if err := sendThrough(t.Context(), through, "http://inside.test/"); err == nil ||
		Explain(err).Reason != verdict.PrivateAddress {
		t.Errorf("the error for a private name is %v", err)
	}
	if err := sendThrough(t.Context(), through, "http://outside.test/"); err != nil || <-asked != "outside.test" {
		t.Errorf("the proxy was not asked for the public name alone: %v", err)
	}
}

func TestProxyIsToldFromTheHost(t *testing.T) {
	for status, want := range map[int]verdict.Reason{
		http.StatusForbidden: verdict.NoNetwork, http.StatusProxyAuthRequired: verdict.NoNetwork,
		http.StatusBadGateway: verdict.ConnectionFailed,
	} {
		proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		t.Setenv("HTTPS_PROXY", proxy.URL)
		t.Setenv("NO_PROXY", "nothing.invalid")
		if got := Explain(sendThrough(t.Context(), newPool(t, true), "https://a.test/")); got.Reason != want {
			t.Errorf("a tunnel refused with %d is %+v", status, got)
		}
		proxy.Close()
		if got := Explain(sendThrough(t.Context(), newPool(t, true), "https://a.test/")); got.Reason != verdict.NoNetwork {
			t.Errorf("a proxy that is down is %+v", got)
		}
	}
}

func TestIdleConnectionsAreCapped(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		pool := newPool(t, true)
		var closed sync.WaitGroup
		for i := range 3 * pool.limit {
			server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
			server.EnableHTTP2 = http2
			if i < 2*pool.limit {
				closed.Add(1)
				server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
					if state == http.StateClosed {
						closed.Done()
					}
				}
			}
			server.StartTLS()
			t.Cleanup(server.Close)
			pool.tlsConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
			if err := sendThrough(t.Context(), pool, server.URL); err != nil {
				t.Fatal(err)
			}
		}
		pool.mu.Lock()
		open, origins := pool.open, len(pool.origins)
		pool.mu.Unlock()
		if open != pool.limit || origins != pool.limit {
			t.Fatalf("%d connections are open, to %d origins", open, origins)
		}
		closed.Wait() // The oldest servers see theirs end.
	}
}

func TestBodiesAreBounded(t *testing.T) {
	chunk := make([]byte, 64<<10)
	for name, handler := range map[string]http.HandlerFunc{
		"endless": func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; _, err = w.Write(chunk) {
				continue
			}
		},
		"inflating": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			defer zipped.Close()
			_, _ = zipped.Write(make([]byte, 2*MaxBodyBytes))
		},
	} {
		resp, err := get(t, serve(t, handler).URL, Options{})
		if err != nil || resp.Complete || len(resp.Body) != MaxBodyBytes {
			t.Errorf("%s: the error is %v, or the body was not cut at the cap", name, err)
		}
	}
}

func TestEveryContentEncodingIsDecoded(t *testing.T) {
	const text = "<title>A page</title>"
	for _, c := range []struct {
		encoding string
		encoder  func(io.Writer) io.WriteCloser
	}{
		{"x-gzip", func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }},
		{"br", func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) }},
		{"deflate", func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }},
		{"deflate", func(w io.Writer) io.WriteCloser { raw, _ := flate.NewWriter(w, 1); return raw }},
		{"zstd", func(w io.Writer) io.WriteCloser { encoder, _ := zstd.NewWriter(w); return encoder }},
	} {
		server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", c.encoding)
			encoder := c.encoder(w)
			defer encoder.Close()
			_, _ = io.WriteString(encoder, text)
		})
		if resp, err := get(t, server.URL, Options{}); err != nil || string(resp.Body) != text || !resp.Complete {
			t.Errorf("%s: got %+v, %v", c.encoding, resp, err)
		}
	}
}

func TestBodyThatBreaksOffIsAskedForAgain(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "5")
		_, _ = io.WriteString(w, "whole"[:min(requests.Add(1)*2, 5)])
	})
	if resp, err := get(t, server.URL, Options{}); err != nil || !resp.BrokeOff || resp.Complete {
		t.Errorf("with no retry: %+v, %v", resp, err)
	}
	if resp, err := get(t, server.URL, Options{Policy: Policy{Retries: 1}}); err != nil || resp.BrokeOff || string(resp.Body) != "whole" {
		t.Errorf("with a retry: %+v, %v", resp, err)
	}
}

func TestDrippingBodyEndsAtTheTimeout(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if resp, err := get(t, server.URL, Options{Timeout: time.Second}); err != nil || !resp.OK() || resp.Complete {
		t.Errorf("got %+v, %v", resp, err)
	}
}

func TestHeadersAreBounded(t *testing.T) {
	server := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Filler", strings.Repeat("a", 2*maxHeaderBytes))
	})
	if _, err := get(t, server.URL, Options{}); err == nil || Explain(err).Status != verdict.Unverified {
		t.Errorf("the error is %v", err)
	}
}

func TestRequestsShareTheFirstConnection(t *testing.T) {
	var connections atomic.Int32
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.EnableHTTP2, server.Config.ConnState = true, func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.StartTLS()
	defer server.Close()
	through := newPool(t, true)
	through.tlsConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if err := sendThrough(t.Context(), through, server.URL); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if connections.Load() != 1 {
		t.Errorf("%d connections", connections.Load())
	}
}

func TestConnectionThatHasTimedOutIsDropped(t *testing.T) {
	var first sync.Once
	var silent string
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		first.Do(func() { silent = r.RemoteAddr })
		if r.RemoteAddr == silent {
			<-r.Context().Done()
		}
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	client := newClient(Options{Timeout: 500 * time.Millisecond, Policy: Policy{Retries: 3}})
	defer client.Close()
	trusting, _ := server.Client().Transport.(*http.Transport)
	client.connections.tlsConfig = trusting.TLSClientConfig
	u, _ := Parse(server.URL)
	if _, err := client.Do(t.Context(), Request{URL: u}); err != nil {
		t.Error(err)
	}
}

func TestDetailOfACutConnectionIsAlwaysTheSame(t *testing.T) {
	for _, err := range []error{
		io.ErrUnexpectedEOF, &net.OpError{Op: "read", Err: syscall.ECONNRESET},
		errors.New("http2: server sent GOAWAY and closed the connection; LastStreamID=7"),
	} {
		if got, want := Explain(err).Detail, Explain(io.EOF).Detail; got != want {
			t.Errorf("%q differs from %q", got, want)
		}
	}
	if got := Explain(&net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}).Detail; !strings.Contains(got, "refused") {
		t.Errorf("a refused connection is %q", got)
	}
}

func TestRequestThatClosesItsConnectionGetsANewOne(t *testing.T) {
	var clients []string
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) { clients = append(clients, r.RemoteAddr) })
	pool := newPool(t, true)
	for _, closes := range []bool{false, true, false} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, http.NoBody)
		request.Close = closes
		reply, err := pool.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
	}
	if clients[0] == clients[1] || clients[0] != clients[2] {
		t.Errorf("the requests came from %q", clients)
	}
}

func TestIdleConnectionsOfABusyOriginMakeRoom(t *testing.T) {
	pool := newPool(t, true)
	var arrived, closed, requests sync.WaitGroup
	arrived.Add(pool.limit)
	closed.Add(pool.limit)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/endless" {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		}
		arrived.Done()
		arrived.Wait() // Each of these requests has a connection of its own.
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			closed.Done()
		}
	}
	server.Start()
	defer server.Close()
	for range pool.limit {
		requests.Go(func() { _ = sendThrough(t.Context(), pool, server.URL) })
	}
	requests.Wait()
	endless, err := pool.RoundTrip(httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/endless", http.NoBody))
	if err != nil {
		t.Fatal(err)
	}
	if err := sendThrough(t.Context(), pool, serve(t, http.NotFound).URL); err != nil {
		t.Error(err)
	}
	endless.Body.Close()
	closed.Wait() // It has ended its own connection, and the pool the others.
}
