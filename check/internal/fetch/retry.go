package fetch

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

const (
	// maxWaits is how often one request sits out a Retry-After, free of its retries.
	maxWaits       = 10
	firstBackoff   = 400 * time.Millisecond
	longestBackoff = 10 * time.Second
	// shortestWait keeps "Retry-After: 0" from spending every wait at once.
	shortestWait = 250 * time.Millisecond
)

// waits are the pauses that servers have asked of one visit.
type waits struct {
	waitCount int
	waited    time.Duration
}

// doWithRetries fetches one address until it has a reply worth keeping, or is out of tries.
func (v *visit) doWithRetries(ctx context.Context, at *url.URL) (*Response, error) {
	if !v.opts.AllowPrivate && IsPrivateHost(at.Hostname()) {
		return nil, errPrivateAddress
	}
	h := v.hostOf(at)
	for retries := 0; ; retries++ {
		resp, err := v.attempt(ctx, h, at)
		for errors.Is(err, errPaused) {
			resp, err = v.attempt(ctx, h, at)
		}
		limited := err == nil && resp.Status == http.StatusTooManyRequests && v.req.Throttled == nil
		switch {
		case err == nil && (resp.final || resp.Throttled):
			if limited && resp.Throttled {
				h.giveUp(errRateLimited)
			} else if v.waitCount > maxWaits && v.req.Throttled == nil {
				h.giveUp(errUnavailable)
			}
			return resp, nil
		case retries == v.opts.Retries || v.req.NoRetry || !limited && !isTransient(resp, err):
			if limited {
				h.refused()
			}
			return resp, err
		case limited:
			h.pause(backoff(retries))
		default:
			if err := sleep(ctx, backoff(retries)); err != nil {
				return nil, err
			}
		}
	}
}

// errPaused means that the server asked for a wait, which costs no retry.
var errPaused = errors.New("paused")

// honourWait pauses the host if the reply asks for a wait that the visit can afford.
func (v *visit) honourWait(h *host, resp *Response) error {
	wait, asked := v.askedToWait(resp)
	if !asked {
		return nil
	}
	v.waitCount, v.waited = v.waitCount+1, v.waited+wait
	if wait > MaxWait || v.waitCount > maxWaits || v.req.Patience > 0 && v.waited > v.req.Patience {
		resp.Throttled = true
		return nil
	}
	h.pause(wait)
	return errPaused
}

func (v *visit) askedToWait(resp *Response) (time.Duration, bool) {
	switch {
	case v.req.Throttled != nil:
		return v.req.Throttled(resp)
	case resp.Status == http.StatusTooManyRequests || resp.Status == http.StatusServiceUnavailable:
		return RetryAfter(resp.Header)
	}
	return 0, false
}

// RetryAfter reads the header in either form: seconds, or a date.
func RetryAfter(header http.Header) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, shortestWait), true
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(Until(header, date), shortestWait), true
	}
	return 0, false
}

// Until returns the time left to a moment that a server named. It goes by the
// server's own clock, as ours may differ.
func Until(header http.Header, moment time.Time) time.Duration {
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return moment.Sub(now)
	}
	return time.Until(moment)
}

func isTransient(resp *Response, err error) bool {
	if err != nil {
		return isWorthRetrying(err)
	}
	return resp.Status == http.StatusRequestTimeout || resp.Status/100 == 5 && resp.Status != http.StatusNotImplemented
}

// backoff doubles with each retry. Its jitter keeps a host's links from all coming back at once.
func backoff(retry int) time.Duration {
	ceiling := min(firstBackoff<<min(retry, 8), longestBackoff)
	return ceiling/2 + rand.N(ceiling/2) //nolint:gosec // Jitter needs no secrecy.
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
