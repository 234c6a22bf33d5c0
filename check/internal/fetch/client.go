// Package fetch is linkvet's one HTTP client. It is polite and bounded on
// every hop and every retry: host queues, back-off, redirects, size caps and
// the guard against private addresses all live here. What a reply means for a
// link is for its callers to say.
package fetch

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/memo"
)

const (
	// MaxBodyBytes caps a body after decompression.
	MaxBodyBytes = 5 << 20
	// MaxWait is the longest pause that a server can ask for.
	MaxWait = time.Minute

	userAgent = "linkvet (+https://github.com/linkvet/linkvet)"
)

// Options configure a Client. Only Transport may be left out.
type Options struct {
	// Transport replaces the network. Only literal private addresses and local
	// names are refused then, as the rest is decided when dialling.
	Transport    http.RoundTripper
	Timeout      time.Duration // for one attempt, not counting its wait in the queue
	Retries      int
	Concurrency  int
	AllowPrivate bool
	// Limits returns the limits for a lower-case host name.
	Limits func(hostname string) Limits
}

// Limits say how hard one host may be pressed.
type Limits struct {
	Concurrency int
	Interval    time.Duration // the least time between the starts of two requests
}

// A Client is safe for concurrent use.
type Client struct {
	opts    Options
	slots   *semaphore.Weighted
	hosts   memo.Map[string, *host]
	network *network
	own     *transport // nil if the caller brought one
}

// New returns a client. Call Close when done with it.
func New(opts Options) *Client {
	c := &Client{opts: opts, slots: semaphore.NewWeighted(int64(opts.Concurrency))}
	if opts.Transport == nil {
		c.own = newTransport(opts.AllowPrivate)
		c.opts.Transport = &pilots{next: c.own}
	}
	c.network = newNetwork(c.opts.Transport)
	return c
}

// Close releases the connections that the client opened.
func (c *Client) Close() {
	if c.own != nil {
		c.own.close()
	}
}

// NoNetwork reports whether requests failed because nothing can be reached.
func (c *Client) NoNetwork() bool { return c.network.isAbsent() }

// Do sends the request and follows its redirects. [Explain] says what an error means.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	visits := c.hostOf(req.URL).visits
	if err := visits.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer visits.Release(1)
	return newVisit(c, req).follow(ctx)
}

func (c *Client) hostOf(u *url.URL) *host {
	return c.hosts.Get(strings.ToLower(u.Host), func() *host {
		return newHost(c.opts.Limits(strings.ToLower(u.Hostname())))
	})
}
