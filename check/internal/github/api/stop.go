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

// HasStopped reports whether the client has given up for good: GraphQL's quota
// is spent, it may not wait, and too many links remain to check them otherwise.
func (c *Client) HasStopped() bool { return c.stopped.Err() != nil }

// StoppedBecause returns why the client has given up, or "" if it has not.
func (c *Client) StoppedBecause() string {
	if !c.HasStopped() {
		return ""
	}
	return c.graphQuota.trouble()
}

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
