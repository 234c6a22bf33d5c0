// Package fetch is linkvet's one HTTP client. It is polite and bounded on
// every hop and every retry: each host's pace, retries, redirects, the caps on
// sizes and connections, and the guard against private addresses all live here.
// What a reply means for a link is for its callers to say.
package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/health"
)

const (
	// MaxBodyBytes caps a body after decompression.
	MaxBodyBytes = 5 << 20

	userAgent = "linkvet (+https://github.com/linkvet/linkvet)"
)

// Options configure a Client. Timeout, Concurrency and Limits must be set.
type Options struct {
	// Transport replaces the network. Only literal private addresses and local
	// names are refused then, as the rest is decided when dialling.
	Transport http.RoundTripper
	// TrustReplies takes every reply to be from the host that was asked, so that
	// only a failure to get one casts doubt on the network.
	TrustReplies bool

	Timeout      time.Duration // for one attempt, not counting its wait in the queue
	MaxWait      time.Duration // the longest pause that a server can ask for
	Retries      int
	Concurrency  int
	AllowPrivate bool
	// Limits returns the limits for a lower-case host name.
	Limits func(hostname string) Limits
	// UserAgent replaces the User-Agent of every request.
	UserAgent string
	// Headers returns the user's headers for an address, or nil.
	Headers func(*url.URL) http.Header
	// Waiting is told until when a sick network will be waited for.
	Waiting func(until time.Time)
}

// Limits say how hard one host may be pressed.
type Limits struct {
	Concurrency int
	Interval    time.Duration // the least time between the starts of two requests
}

// A Client is safe for concurrent use.
type Client struct {
	// Health says when what the client has fetched can be believed.
	Health *health.Monitor

	opts        Options
	credentials credentials
	slots       *semaphore.Weighted
	hosts       hostTable
	bodies      *bodyBudget
	prober      *prober
	connections *connectionPool // nil if the caller brought a transport
}

// New returns a client. Call Close when done with it.
func New(opts Options) *Client {
	if opts.Headers == nil {
		opts.Headers = func(*url.URL) http.Header { return nil }
	}
	if opts.Waiting == nil {
		opts.Waiting = func(time.Time) {}
	}
	c := &Client{hosts: hostTable{limits: opts.Limits}, bodies: newBodyBudget(), prober: newProber(opts.Transport, opts.TrustReplies)}
	c.credentials.headersFor = opts.Headers
	if opts.Transport == nil {
		opts.Concurrency = min(opts.Concurrency, affordableConcurrency())
		r := newRouter(opts.AllowPrivate, opts.Timeout)
		c.connections = newConnectionPool(r, connectionsPerSlot*opts.Concurrency)
		opts.Transport, c.prober.transport = c.connections, newConnections{r}
	}
	c.opts, c.slots = opts, semaphore.NewWeighted(int64(opts.Concurrency))
	c.Health = health.NewMonitor(c.probeWithinLimit, opts.Waiting)
	return c
}

// Close ends the client's background work, and closes its connections.
func (c *Client) Close() {
	c.Health.Close()
	if c.connections != nil {
		c.connections.close()
	}
}

// NoNetwork reports whether the network has been given up on, so that requests fail unsent.
func (c *Client) NoNetwork() bool { return c.Health.Condition().Down != nil }

// AwaitFreeSlot returns when every request that was waiting for a slot has had one.
func (c *Client) AwaitFreeSlot() {
	if c.slots.Acquire(context.Background(), 1) == nil {
		c.slots.Release(1)
	}
}

// Do sends the request and follows its redirects. [Explain] says what an error means.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	h, done, err := c.useHost(ctx, req.URL)
	if err != nil {
		return nil, err
	}
	defer done()
	if req.NoWait {
		var stop func()
		ctx, stop = h.untilPaused(ctx)
		defer stop()
	}
	resp, err := c.visitInTurn(ctx, h, req)
	if err != nil && errors.Is(context.Cause(ctx), errNotWaitedFor) {
		return nil, errNotWaitedFor
	}
	return resp, err
}

func (c *Client) visitInTurn(ctx context.Context, h *host, req Request) (*Response, error) {
	if err := h.visits.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer h.visits.Release(1)
	return newVisit(c, req).follow(ctx)
}

// useHost returns the state of the address's host, which is kept until done is called.
func (c *Client) useHost(ctx context.Context, u *url.URL) (h *host, done func(), err error) {
	period, err := c.Health.Period(ctx)
	if err != nil {
		return nil, nil, err
	}
	h = c.hosts.use(period, u)
	return h, func() { c.hosts.release(h) }, nil
}
