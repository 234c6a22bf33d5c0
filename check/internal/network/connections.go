package network

import (
	"container/list"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"time"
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
	transports *transportFactory
	limit      int

	mu      sync.Mutex
	origins map[string]*origin
	byAge   list.List // of *origin, the one used longest ago first
	open    int       // connections, with those still being made
}

// An origin is a scheme, a host and a port. The pool's mutex guards it.
type origin struct {
	name      string
	transport *http.Transport
	place     *list.Element
	requests  int
	// closers end each of its connections, whether it is made yet or not.
	closers map[*connection]func()
	// connected is closed once the first request has a connection, or has waited long enough for one.
	connected chan struct{}
}

func newConnectionPool(r *transportFactory, limit int) *connectionPool {
	return &connectionPool{transports: r, limit: limit, origins: map[string]*origin{}}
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
	return send(o.transport, request)
}

func (p *connectionPool) begin(request *http.Request) (o *origin, isFirst bool, err error) {
	name := request.URL.Scheme + "://" + request.URL.Host
	p.mu.Lock()
	defer p.mu.Unlock()
	o = p.origins[name]
	if o == nil {
		isFirst = true
		o = &origin{name: name, closers: map[*connection]func(){}, connected: make(chan struct{})}
		if o.transport, err = p.transports.newTransport(request.URL); err != nil {
			return nil, false, err
		}
		o.transport.DialContext = p.counted(o, o.transport.DialContext)
		p.origins[name] = o
		o.place = p.byAge.PushBack(o)
	}
	o.requests++
	p.byAge.MoveToBack(o.place)
	return o, isFirst, nil
}

// end retires the origin of a request that has timed out: its connection may be dead, and with HTTP/2
// every later request would share it. The requests under way there get to finish.
func (p *connectionPool) end(o *origin, request *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o.requests--
	p.byAge.MoveToBack(o.place)
	if hasTimedOut(request.Context()) && p.origins[o.name] == o {
		delete(p.origins, o.name)
	}
	if isRetired := p.origins[o.name] != o; isRetired && o.requests == 0 {
		p.closeOrigin(o)
	}
	p.forgetIfUnused(o)
}

// forgetIfUnused needs p.mu held.
func (p *connectionPool) forgetIfUnused(o *origin) {
	if o.requests > 0 || len(o.closers) > 0 {
		return
	}
	p.byAge.Remove(o.place)
	if p.origins[o.name] == o {
		delete(p.origins, o.name)
	}
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

func (p *connectionPool) counted(o *origin, dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (_ net.Conn, err error) {
		ctx, cancel := context.WithCancel(ctx)
		c := &connection{}
		c.forget = func() { cancel(); p.remove(o, c) }
		p.add(o, c, cancel)
		if c.Conn, err = dial(ctx, network, address); err != nil {
			c.forget()
			return nil, err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if o.closers[c] == nil { // It was closed to make room, just as it was made.
			_ = c.Conn.Close()
			return nil, net.ErrClosed
		}
		o.closers[c] = func() { _ = c.Conn.Close() } // There is nothing to be done about a failure.
		return c, nil
	}
}

// add counts a new connection, and closes others to stay within the limit.
func (p *connectionPool) add(o *origin, c *connection, cancel func()) {
	p.mu.Lock()
	o.closers[c] = cancel
	p.open++
	var busy []*http.Transport
	for place := p.byAge.Front(); place != nil && p.open > p.limit; {
		oldest, _ := place.Value.(*origin)
		place = place.Next()
		if oldest.requests == 0 {
			p.closeOrigin(oldest)
		} else if len(oldest.closers) > oldest.requests {
			busy = append(busy, oldest.transport)
		}
	}
	overLimit := p.open > p.limit
	p.mu.Unlock()
	if overLimit {
		for _, transport := range busy {
			transport.CloseIdleConnections()
		}
	}
}

func (p *connectionPool) remove(o *origin, c *connection) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if o.closers[c] != nil {
		delete(o.closers, c)
		p.open--
		p.forgetIfUnused(o)
	}
}

// closeOrigin needs p.mu held.
func (p *connectionPool) closeOrigin(o *origin) {
	for _, closeConnection := range o.closers {
		closeConnection()
	}
	p.open -= len(o.closers)
	clear(o.closers)
	p.forgetIfUnused(o)
}

func (p *connectionPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, o := range p.origins {
		p.closeOrigin(o)
	}
}

// A connection tells its pool when net/http closes it.
type connection struct {
	net.Conn
	forget func()
}

func (c *connection) Close() error {
	defer c.forget()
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
