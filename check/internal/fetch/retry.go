package fetch

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"
)

const (
	firstBackoff   = 400 * time.Millisecond
	longestBackoff = 10 * time.Second
)

// doWithRetries fetches one address until it has a reply worth keeping, or is out of tries.
func (v *visit) doWithRetries(ctx context.Context, at *url.URL) (*Response, error) {
	if err := v.Refusal(at); err != nil {
		return nil, err
	}
	h, done, err := v.useHost(ctx, at)
	if err != nil {
		return nil, err
	}
	defer done()
	v.waits = waits{}
	for retries := 0; ; {
		resp, err := v.attemptOnSoundNetwork(ctx, h, at)
		var wait time.Duration
		switch {
		case err == nil && resp.askAgain && resp.ownWait > 0:
			refusedAt := time.Now()
			if v.isLastTry = Sleep(ctx, longestPause) == nil && h.hasServedSince(refusedAt); !v.isLastTry {
				wait = resp.ownWait - longestPause
			}
		case err == nil && resp.askAgain:
			// A refusal costs no retry. If it named a wait, the host is paused already.
			if _, named := RetryAfter(resp.Header); !named {
				wait = backoff(v.refused - 1)
			}
		case retries < v.opts.Retries && !v.req.NoRetry && isTransient(resp, err):
			wait, retries = backoff(retries), retries+1
		default:
			return resp, err
		}
		if err == nil {
			resp.release()
		}
		if err := Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func isTransient(resp *Response, err error) bool {
	switch {
	case err != nil:
		return isWorthRetrying(err)
	case resp.final:
		return false
	}
	return resp.BrokeOff && resp.OK() && !resp.stalled ||
		resp.Status == http.StatusRequestTimeout || resp.Status/100 == 5 && resp.Status != http.StatusNotImplemented
}

// backoff doubles with each retry. Its jitter keeps a host's links from all coming back at once.
func backoff(retry int) time.Duration {
	ceiling := min(firstBackoff<<min(retry, 8), longestBackoff)
	return ceiling/2 + rand.N(ceiling/2) //nolint:gosec // Jitter needs no secrecy.
}

// Sleep waits for d. If the context ends first, it returns that error.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
