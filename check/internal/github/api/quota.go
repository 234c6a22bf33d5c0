package api

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
)

// GitHub's secondary limits are 60 seconds of GraphQL's time and 900 REST requests in
// a minute (docs.github.com, "Rate limits for the REST API"). These leave a margin.
var (
	graphPerMinute = network.Usage{Requests: 1900, Time: 55 * time.Second}
	restPerMinute  = network.Usage{Requests: 850}
	// Search has a quota of its own, by the minute.
	searchesPerMinute        = network.Usage{Requests: 30}
	visitorSearchesPerMinute = network.Usage{Requests: 10}
)

// A quota is one of the quotas that GitHub counts apart.
type quota struct {
	*network.Quota
	// name is as in "the GitHub token's REST quota", and consequence says what the run does without it.
	name, consequence string
	usesToken         bool
	warn              func(message string)

	mu sync.Mutex
	// warnedUntil is the end of the last pause that was warned of.
	warnedUntil time.Time
}

func (c *Client) newQuota(name, consequence string, perMinute network.Usage, usesToken bool) *quota {
	limits := c.http.NewQuota(network.QuotaOptions{Service: "GitHub", Concurrency: Concurrency, PerMinute: perMinute})
	return &quota{Quota: limits, name: name, consequence: consequence, usesToken: usesToken, warn: c.opts.Warn}
}

func (q *quota) isOut() bool {
	_, isSpent := q.Spent()
	return isSpent
}

// whySpent says why the quota cannot be used. It rounds the time up, so that the quota is back by then.
func (q *quota) whySpent() string {
	pause, _ := q.Spent()
	until := pause.Until.Add(time.Minute - 1).Format("15:04 MST")
	if pause.TooFast {
		return "GitHub finds that " + q.name + " is used too fast, and takes no more until " + until
	}
	return q.name + " is spent until " + until
}

// verdict is that on a link which went unchecked for lack of the quota.
func (q *quota) verdict() verdict.Verdict {
	if pause, _ := q.Spent(); pause.TooFast {
		return verdict.For(verdict.RateLimited, "GitHub's API has asked for a pause")
	}
	return verdict.For(verdict.RateLimited, "GitHub's API quota is spent")
}

// warnOnce takes pauses that follow each other at once for one.
func (q *quota) warnOnce() {
	pause, _ := q.Spent()
	q.mu.Lock()
	defer q.mu.Unlock()
	if time.Since(q.warnedUntil) > time.Minute {
		q.warn(q.whySpent() + q.consequence)
	}
	q.warnedUntil = pause.Until
}

// readLimit recognises both kinds of rate limit, in every form that they come in.
func readLimit(resp *network.Response) network.Inspection {
	wait := network.RetryAfter(resp.Header)
	spent := resp.Header.Get("X-Ratelimit-Remaining") == "0"
	isSecondary := func() bool { return bytes.Contains(resp.Body, []byte("secondary rate limit")) }
	switch resp.Status {
	case http.StatusTooManyRequests:
	case http.StatusForbidden:
		if wait == 0 && !spent && !isSecondary() {
			return network.Inspection{}
		}
	default:
		if resp.URL.Path != graphPath || !isGraphRateLimit(resp.Body) {
			return network.Inspection{}
		}
		spent = !isSecondary() // GraphQL can refuse while points remain.
	}
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); wait == 0 && spent && err == nil {
		wait = network.Until(resp.Header, time.Unix(reset, 0))
	} else if wait == 0 {
		wait = time.Minute // GitHub's advice where it names no time.
	}
	return network.Inspection{OverQuota: network.OverQuota{Wait: max(wait, time.Second), TooFast: !spent}}
}

// mostLinksWithoutQuota is how many links may be left to slower means when
// GraphQL's quota is spent. More would only run into the limits on REST and pages.
const mostLinksWithoutQuota = 500

// StoppedVerdict returns the verdict on a link that the client has given up on.
func (c *Client) StoppedVerdict() verdict.Verdict { return c.graphQuota.verdict() }

// HasStopped reports whether the client has given up until GraphQL's quota is back: that
// is spent, it may not wait, and too many links remain to check them otherwise.
func (c *Client) HasStopped() bool { return c.stopSignal().Err() != nil }

// stopSignal returns a context that ends when the client stops.
func (c *Client) stopSignal() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	canResume := c.stopped != nil && c.stopped.Err() != nil && !c.graphQuota.isOut()
	if c.stopped == nil || canResume {
		c.stopped, c.stop = context.WithCancel(context.Background())
	}
	return c.stopped
}

// StoppedBecause returns why the client last stopped, or "" if it never has.
func (c *Client) StoppedBecause() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stoppedBecause
}

// UntilStopped returns a context that also ends when the client stops.
func (c *Client) UntilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if c.HasStopped() {
		cancel()
	}
	release := context.AfterFunc(c.stopSignal(), cancel)
	return ctx, func() { release(); cancel() }
}

// stopOrGoOn is called for every question that GraphQL's quota does not cover,
// as the links that remain can grow while the inputs are still being read.
func (c *Client) stopOrGoOn() {
	switch {
	case c.HasStopped():
	case c.opts.Remaining() <= mostLinksWithoutQuota:
		c.graphQuota.warnOnce()
	default:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.stoppedBecause = c.graphQuota.whySpent()
		c.stop()
	}
}
