package api

import (
	"context"

	"github.com/linkvet/linkvet/check/verdict"
)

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
