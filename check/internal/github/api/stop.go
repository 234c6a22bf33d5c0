package api

import (
	"context"
	"time"
)

// A StopError says that the client gave up, because GraphQL's quota is spent,
// it may not wait, and too many links remain to check them by other means.
type StopError struct {
	// Reset is when the quota comes back.
	Reset time.Time
}

func (e *StopError) Error() string {
	return "the token's quota is spent until " + clockTime(e.Reset)
}

// Err returns a [*StopError] once the client has given up, and until then nil.
func (c *Client) Err() error { return context.Cause(c.stopped) }

// UntilStopped returns a context that also ends when the client gives up.
func (c *Client) UntilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if c.Err() != nil {
		cancel()
	}
	release := context.AfterFunc(c.stopped, cancel)
	return ctx, func() { release(); cancel() }
}

// stopOrGoOn is called for every question that GraphQL's quota does not cover,
// as the links that remain can grow while the inputs are still being read.
func (c *Client) stopOrGoOn() {
	if c.opts.Remaining() > mostLinksWithoutQuota {
		c.stop(&StopError{c.graphQuota.resetTime()})
	} else if c.Err() == nil {
		c.graphQuota.warnOnce()
	}
}
