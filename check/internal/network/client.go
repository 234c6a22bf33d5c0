// Package network is linkvet's one HTTP client. What a reply means for a link is for its callers to say.
// They need none of the packages below this one.
//
// A request goes down through these layers, each a method of [Client] in the file of its name:
//
//	redirects    follows them, and refuses an address that is private or has side effects
//	sharing      gives a crawl's pages to all who ask for them
//	retries      retries a transient failure
//	monitoring   reports to package health, and has it confirm a failure
//	limiting     has package ratelimit delay the request, retry it after a 429 or a 503, or reject it
//	exchange     sends it once, within the limits on time and size
//
// Below them is the connection pool, whose transports guard against private addresses after DNS.
//
// # Retrying
//
// These are all the places where a request is repeated, from the innermost out. Each has a
// cause of its own. The user's settings for them are one [Policy].
//
//	Where              Cause                                      Limit
//	ratelimit (host)   a 429 or a 503                             Policy.MaxWait
//	ratelimit (quota)  an API says that its quota is spent        Policy.MaxWait
//	monitoring         a failure that would prove a link dead     once, after a health check
//	retries            a timeout, a reset or another 5xx          Policy.Retries
//	web                a 404                                      once, as another User-Agent
//	wayback            a failure, in place of the retries layer   once
//	github/api         a 401 for a token that has worked          twice
//	github/api         a failed batch, in place of that layer     halved down to one question
//	remote             an open circuit breaker                    once, at the end of the host's queue
//	remote             a host that was down from the start        the same, if it has served since
//	remote             the network failed during a check          [MaxAttempts] in all
package network

import (
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
)

const (
	// MaxBodyBytes caps a page after decompression.
	MaxBodyBytes = 5 << 20

	userAgent = "linkvet (+https://github.com/linkvet/linkvet)"
)

// Callers reach the packages below through these names.
type (
	// Policy holds the user's settings for retrying and waiting.
	Policy = ratelimit.Policy
	// Limits say how much load one host may get.
	Limits = ratelimit.Limits
	// A Quota keeps requests within an API's documented limits.
	Quota = ratelimit.Quota
	// QuotaOptions are those limits.
	QuotaOptions = ratelimit.QuotaOptions
	// Usage is an amount of an API's capacity.
	Usage = ratelimit.Usage
	// OverQuota is an API's refusal to answer for a while.
	OverQuota = ratelimit.OverQuota
	// A Period is a stretch of time in which no health check has failed.
	Period = health.Period
	// An Attempt is work whose outcome counts once a health check has confirmed it.
	Attempt = health.Attempt
)

// These are documented in package health.
const (
	MaxAttempts = health.MaxAttempts
	ControlHost = health.KnownName
)

// These too are documented in the packages below.
var (
	ErrQuotaSpent   = ratelimit.ErrQuotaSpent
	ErrUnstable     = health.ErrUnstable
	Sleep           = ratelimit.Sleep
	BackOff         = ratelimit.BackOff
	WithGracePeriod = health.WithGracePeriod
)

// Options configure a Client. Timeout, Concurrency and the functions must be set.
type Options struct {
	// Transport replaces the network. Only literal private addresses and local
	// names are refused then, as the rest is decided when dialling.
	Transport    http.RoundTripper
	Timeout      time.Duration // for one attempt, not counting its wait in the queue
	Policy       Policy
	Concurrency  int
	AllowPrivate bool
	// UserAgent replaces the User-Agent of every request.
	UserAgent string
	// Limits returns the limits for a lower-case host name.
	Limits func(hostname string) Limits
	// Headers returns the user's headers for an address, or nil.
	Headers func(*url.URL) http.Header
}

// A call is a request on its way to one of the addresses in its chain of redirects.
type call struct {
	*Request
	at *url.URL
	// cookies last for one chain, so that no verdict depends on which links were checked before.
	cookies *cookieJar
	// isHealthCheck asks for a connection of its own.
	isHealthCheck bool
}

// A Client is safe for concurrent use.
type Client struct {
	// Monitor says when what the client has fetched can be believed.
	*health.Monitor
	// Limiter holds the state of each host.
	*ratelimit.Limiter

	opts        Options
	bodies      *bodyBudget
	connections *connectionPool // nil if the caller brought a transport
	// sentHeaders has the hosts whose requests got one of the user's headers, at once or after a redirect.
	sentHeaders sync.Map
}

// New returns a client. Call Close when done with it.
func New(opts Options) *Client {
	c := &Client{opts: opts, bodies: newBodyBudget()}
	if opts.Transport == nil {
		var connections int
		opts.Concurrency, connections = fitInOpenFiles(opts.Concurrency)
		c.connections = newConnectionPool(connections, opts.AllowPrivate, opts.Timeout)
		c.opts.Transport = c.connections
	}
	c.Limiter = ratelimit.New(ratelimit.Options{Policy: opts.Policy, Limits: opts.Limits, Concurrency: opts.Concurrency})
	c.Monitor = health.NewMonitor(health.Options{
		Get: c.getForCheck, IsMissing: c.isMissing, Timeout: opts.Timeout,
		Waiting:   func(until time.Time) { opts.Policy.Announce("the network", until) },
		NewPeriod: c.ForgetHosts,
	})
	return c
}

// HasSentHeaders reports whether one of the user's headers may have shaped what was learned by asking a host.
func (c *Client) HasSentHeaders(hostname string) bool {
	_, found := c.sentHeaders.Load(hostname)
	return found
}

// Close ends the client's background work, and closes its connections.
func (c *Client) Close() {
	c.Monitor.Close()
	if c.connections != nil {
		c.connections.close()
	}
}
