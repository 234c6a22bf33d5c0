package network

import (
	"container/list"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// firstConnectionWait is as long as an origin's first connection holds up its other requests.
const firstConnectionWait = time.Second

// fitInOpenFiles returns how many requests may be in flight, and how many connections may be open. Hosts
// that are between two requests need theirs kept, so the pool is larger than the concurrency.
func fitInOpenFiles(wanted int) (concurrency, connections int) {
	const minConnectionsPerSlot, maxConnectionsPerSlot = 2, 4
	sockets := maxSockets()
	// A request needs one socket more while it looks up its host.
	concurrency = max(min(wanted, sockets/(minConnectionsPerSlot+1)), 1)
	return concurrency, max(min(maxConnectionsPerSlot*concurrency, sockets-concurrency), minConnectionsPerSlot)
}

// A connectionPool caps the open connections. net/http cannot: it does not count
// idle HTTP/2 connections, and can close only all idle ones or none. So each
// origin has a transport of its own, and those used longest ago are closed.
type connectionPool struct {
	limit        int
	proxyFor     func(*url.URL) (*url.URL, error)
	lookUp       func(ctx context.Context, network, hostname string) ([]netip.Addr, error)
	tlsConfig    *tls.Config // nil but in tests
	allowPrivate bool
	// A dial outlives the request that began it, so it needs a limit of its own.
	dialTimeout time.Duration

	mu sync.Mutex
	// origins has those that take new requests, and byAge all of them, the one used longest ago first.
	origins map[string]*origin
	byAge   list.List
	open    int // connections, with those still being made
}

// An origin is a scheme, a host and a port. The pool's mutex guards it.
type origin struct {
	name           string
	transport      *http.Transport
	place          *list.Element
	requests, open int
	// The end of ctx closes its connections, whether they are made yet or not.
	ctx   context.Context
	close context.CancelFunc
	// connected is closed once the first request has a connection, or has waited long enough for one.
	connected chan struct{}
}

func newConnectionPool(limit int, allowPrivate bool, requestTimeout time.Duration) *connectionPool {
	return &connectionPool{
		limit: limit, allowPrivate: allowPrivate, origins: map[string]*origin{},
		proxyFor: httpproxy.FromEnvironment().ProxyFunc(), lookUp: net.DefaultResolver.LookupNetIP,
		dialTimeout: requestTimeout + time.Second, // The request's own limit comes first.
	}
}

func (p *connectionPool) RoundTrip(request *http.Request) (*http.Response, error) {
	o, isFirst, err := p.begin(request)
	if err != nil {
		return nil, err
	}
	reply, err := o.sendAfterFirstConnection(request, isFirst)
	if err != nil {
		p.end(o, request)
		return nil, err
	}
	reply.Body = &watchedBody{reply.Body, sync.OnceFunc(func() { p.end(o, request) })}
	return reply, nil
}

// sendAfterFirstConnection lets the first request connect before the others try.
// With HTTP/2 they then share its connection, where net/http would have had
// each shake hands for one of its own, only to throw it away.
func (o *origin) sendAfterFirstConnection(request *http.Request, isFirst bool) (*http.Response, error) {
	switch {
	case request.URL.Scheme != "https":
	case isFirst:
		letOthersGo := sync.OnceFunc(func() { close(o.connected) })
		defer letOthersGo()
		defer time.AfterFunc(firstConnectionWait, letOthersGo).Stop()
		trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { letOthersGo() }}
		request = request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
	default:
		select {
		case <-o.connected:
		case <-request.Context().Done():
		}
	}
	if o.transport.Proxy != nil {
		request = forProxy(request)
	}
	return o.transport.RoundTrip(request)
}

// begin gives a request that is to close its connection an origin of its own.
func (p *connectionPool) begin(request *http.Request) (o *origin, isFirst bool, err error) {
	name := request.URL.Scheme + "://" + request.URL.Host
	p.mu.Lock()
	defer p.mu.Unlock()
	o = p.origins[name]
	isFirst = o == nil || request.Close
	if isFirst {
		o = &origin{name: name, connected: make(chan struct{})}
		if o.transport, err = p.newTransport(request.URL); err != nil {
			return nil, false, err
		}
		o.transport.DialContext = p.counted(o, o.transport.DialContext)
		o.ctx, o.close = context.WithCancel(context.Background())
		o.place = p.byAge.PushBack(o)
	}
	if !request.Close {
		p.origins[name] = o
	}
	o.requests++
	return o, isFirst, nil
}

// end retires the origin of a request that has timed out: its connection may be dead, and with HTTP/2
// every later request would share it. The requests under way there get to finish.
func (p *connectionPool) end(o *origin, request *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o.requests--
	p.byAge.MoveToBack(o.place)
	if hasTimedOut(request.Context()) {
		p.retire(o)
	}
	p.closeIfUseless(o)
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// counted gives each connection a context, whose end closes it and takes it out of the count.
//
//nolint:contextcheck,nolintlint // A connection outlives its dial. contextcheck reads this line itself.
func (p *connectionPool) counted(o *origin, dial dialFunc) dialFunc {
	return func(dialling context.Context, network, address string) (net.Conn, error) {
		p.count(o, 1)
		p.makeRoom()
		ctx, end := context.WithCancel(o.ctx)
		context.AfterFunc(ctx, func() { p.count(o, -1) })
		defer context.AfterFunc(dialling, end)()
		conn, err := dial(ctx, network, address)
		if err != nil {
			end()
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() }) // There is nothing to be done about a failure.
		return &connection{conn, end}, nil
	}
}

func (p *connectionPool) count(o *origin, connections int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if o.ctx.Err() == nil {
		o.open += connections
		p.open += connections
		p.closeIfUseless(o)
	}
}

// makeRoom closes the origins that have no request, and then the idle connections of the others.
func (p *connectionPool) makeRoom() {
	p.mu.Lock()
	var busy []*http.Transport
	for place := p.byAge.Front(); place != nil && p.open > p.limit; {
		oldest, _ := place.Value.(*origin)
		place = place.Next()
		if oldest.requests == 0 {
			p.closeOrigin(oldest)
		} else if oldest.open > oldest.requests {
			busy = append(busy, oldest.transport)
		}
	}
	isOverLimit := p.open > p.limit
	p.mu.Unlock()
	if isOverLimit {
		for _, transport := range busy {
			transport.CloseIdleConnections()
		}
	}
}

func (p *connectionPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range p.origins {
		p.closeOrigin(o)
	}
}

// The methods below need p.mu held.

func (p *connectionPool) retire(o *origin) {
	if p.origins[o.name] == o {
		delete(p.origins, o.name)
	}
}

func (p *connectionPool) closeIfUseless(o *origin) {
	isReusable := o.open > 0 && p.origins[o.name] == o
	if o.requests == 0 && !isReusable {
		p.closeOrigin(o)
	}
}

func (p *connectionPool) closeOrigin(o *origin) {
	o.close()
	p.open -= o.open
	o.open = 0
	p.byAge.Remove(o.place)
	p.retire(o)
}

// A connection tells its pool when net/http closes it.
type connection struct {
	net.Conn
	end func()
}

func (c *connection) Close() error {
	defer c.end()
	return c.Conn.Close()
}

// A watchedBody tells its pool when the request is over.
type watchedBody struct {
	io.ReadCloser
	end func()
}

func (b *watchedBody) Close() error {
	defer b.end()
	return b.ReadCloser.Close()
}
