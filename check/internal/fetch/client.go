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

// A Request is a GET of URL, or a POST if it has a Body. Its hooks are optional.
type Request struct {
	URL  *url.URL
	Body []byte
	// Prepare sees each outgoing request, on every hop and retry, just before it is sent.
	Prepare func(*http.Request)
	// Want returns how many bytes of a successful reply's body to read. The default is none.
	Want func(*Response) int64
	// StopAt reports whether to return a redirect to next rather than follow it.
	StopAt func(next *url.URL) bool
	// Refresh returns the address that a page sends its reader on to, if any.
	Refresh func(*Response) string
	// Final reports whether a reply stands even though its status invites a retry.
	Final func(*Response) bool
	// Throttled replaces the reading of Retry-After, for an API with quotas of
	// its own. The caller then also decides when the host has refused enough.
	Throttled func(*Response) (wait time.Duration, ok bool)
	// Patience limits the sum of the pauses that the server can ask for.
	Patience time.Duration
	// NoRetry is for callers that have a better remedy than trying again.
	NoRetry bool
}

// WholeBody is a [Request.Want] that reads up to the cap.
func WholeBody(*Response) int64 { return MaxBodyBytes }

// A Response is the last reply in a chain of redirects.
type Response struct {
	URL    *url.URL
	Status int
	Header http.Header
	Body   []byte
	// Complete reports whether Body is all of it.
	Complete bool
	// Hops are the redirects that led here, or, if Stopped, that lead on to URL.
	Hops []Hop
	// Stopped reports that [Request.StopAt] declined URL, which was not fetched.
	Stopped bool
	// Throttled reports that the server asked for more waiting than it can have.
	Throttled bool

	final bool
	// stalled means that the time ran out in the body.
	stalled bool
}

// A Hop is one redirect.
type Hop struct {
	To        *url.URL
	Permanent bool
}

// OK reports whether the status is 2xx.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// MovedTo returns where the redirects lead for as long as they are permanent, or nil.
func (r *Response) MovedTo() *url.URL {
	var to *url.URL
	for _, hop := range r.Hops {
		if !hop.Permanent {
			break
		}
		to = hop.To
	}
	return to
}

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
