// Package network is linkvet's one HTTP client. What a reply means for a link is for its callers to say.
//
// A request goes down through these layers, each in the file of its name:
//
//	redirects   follows them, and asks for no address that is private or that acts
//	sharing     gives a crawl's pages to all who ask for them
//	retries     tries again after a transient failure, with backoff
//	watching    tells package health what happened, and has it confirm a failure
//	gating      has package gate pace it, retry it after a 429 or a 503, or reject it
//	exchange    sends it once, within the limits on time and size
//
// Below them is the transport, which caps the connections and guards against private addresses after DNS.
package network

import (
	"context"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
)

const (
	// MaxBodyBytes caps a page after decompression.
	MaxBodyBytes = 5 << 20

	userAgent = "linkvet (+https://github.com/linkvet/linkvet)"
)

// Options configure a Client. Timeout, Concurrency and the functions must be set.
type Options struct {
	// Transport replaces the network. Only literal private addresses and local
	// names are refused then, as the rest is decided when dialling.
	Transport    http.RoundTripper
	Timeout      time.Duration // for one attempt, not counting its wait in the queue
	MaxWait      time.Duration // the longest pause that a server can ask for
	Retries      int
	Concurrency  int
	AllowPrivate bool
	// UserAgent replaces the User-Agent of every request.
	UserAgent string
	// Limits returns the limits for a lower-case host name.
	Limits func(hostname string) ratelimit.Limits
	// Headers returns the user's headers for an address, or nil.
	Headers func(*url.URL) http.Header
	// Waiting is told until when a sick network will be waited for.
	Waiting func(until time.Time)
}

// A layer fetches one address.
type layer interface {
	do(context.Context, *call) (*Response, error)
}

// A call is a request on its way to one of the addresses in its chain of redirects.
type call struct {
	*Request
	at *url.URL
	// cookies last for one chain, so that no verdict depends on which links were checked before.
	cookies *cookieJar
}

// A Client is safe for concurrent use.
type Client struct {
	// Health says when what the client has fetched can be believed.
	Health *health.Monitor

	maxWait     time.Duration
	rejections  atomic.Int64
	redirects   redirects
	credentials *credentials
	inFlight    *semaphore.Weighted
	connections *connectionPool // nil if the caller brought a transport
}

// New returns a client. Call Close when done with it.
func New(opts Options) *Client {
	c := &Client{maxWait: opts.MaxWait, credentials: &credentials{headersFor: opts.Headers}}
	forTests := opts.Transport
	var r *router
	if opts.Transport == nil {
		opts.Concurrency = min(opts.Concurrency, affordableConcurrency())
		r = newRouter(opts.AllowPrivate, opts.Timeout)
		c.connections = newConnectionPool(r, connectionsPerSlot*opts.Concurrency)
		opts.Transport, forTests = c.connections, newConnections{r}
	}
	c.inFlight = semaphore.NewWeighted(int64(opts.Concurrency))

	once := exchange{opts.Transport, opts.Timeout, opts.UserAgent, c.credentials, newBodyBudget()}
	direct := once
	direct.transport = forTests
	t := tester{direct, c.inFlight, r}
	c.Health = health.NewMonitor(health.Options{
		Ask: t.ask, IsMissing: t.isMissing, Timeout: opts.Timeout, Waiting: opts.Waiting,
	})

	var stack layer = &gating{
		next: once, health: c.Health,
		opts: ratelimit.Options{Limits: opts.Limits, InFlight: c.inFlight, MaxWait: opts.MaxWait, Rejections: &c.rejections},
	}
	stack = watching{stack, c.Health}
	stack = retries{stack, opts.Retries}
	stack = sharing{stack}
	c.redirects = redirects{stack, opts.AllowPrivate, c.credentials}
	return c
}

// Do sends the request and follows its redirects. [Explain] says what an error means.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	return c.redirects.follow(ctx, &req)
}

// NewAllowance returns an allowance that is waited for as long as a host is.
func (c *Client) NewAllowance(terms ratelimit.Terms) *ratelimit.Allowance {
	return ratelimit.NewAllowance(terms, c.maxWait)
}

// Rejections counts the requests that circuit breakers have rejected so far.
func (c *Client) Rejections() int64 { return c.rejections.Load() }

// Close ends the client's background work, and closes its connections.
func (c *Client) Close() {
	c.Health.Close()
	if c.connections != nil {
		c.connections.close()
	}
}

// AwaitFreeSlot returns when every request that was waiting for a slot has had one, or ctx has ended.
func (c *Client) AwaitFreeSlot(ctx context.Context) {
	if c.inFlight.Acquire(ctx, 1) == nil {
		c.inFlight.Release(1)
	}
}
