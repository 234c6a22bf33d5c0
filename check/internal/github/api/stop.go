package api

import (
	"context"

	"github.com/linkvet/linkvet/check/verdict"
)

// mostLinksWithoutQuota is how many links may be left to slower means when
// GraphQL's quota is spent. More would only run into the limits on REST and pages.
const mostLinksWithoutQuota = 500

// QuotaSpent returns the verdict on a link that went unchecked for lack of quota.
func QuotaSpent() verdict.Verdict {
	return verdict.For(verdict.RateLimited, "GitHub's API quota is spent")
}

// HasStopped reports whether the client has given up for good: GraphQL's quota
// is spent, it may not wait, and too many links remain to check them otherwise.
func (c *Client) HasStopped() bool { return c.stopped.Err() != nil }

// ResetTime returns the time of day at which GraphQL's quota comes back.
func (c *Client) ResetTime() string { return clockTime(c.graphQuota.resetTime()) }

// UntilStopped returns a context that also ends when the client gives up.
func (c *Client) UntilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if c.HasStopped() {
		cancel()
	}
	release := context.AfterFunc(c.stopped, cancel)
	return ctx, func() { release(); cancel() }
}

// stopOrGoOn is called for every question that GraphQL's quota does not cover,
// as the links that remain can grow while the inputs are still being read.
func (c *Client) stopOrGoOn() {
	if c.opts.Remaining() > mostLinksWithoutQuota {
		c.stop()
	} else if !c.HasStopped() {
		c.graphQuota.warnOnce()
	}
}
