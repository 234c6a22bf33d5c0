package network

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

func (c *Client) sendWithRetries(ctx context.Context, req *call) (*Response, error) {
	for retry := 0; ; retry++ {
		resp, err := c.sendMonitored(ctx, req)
		if retry == c.opts.Policy.Retries || req.NoRetry || !isWorthRetrying(resp, err) {
			return resp, err
		}
		if err := ratelimit.BackOff(ctx, retry); err != nil {
			return nil, err
		}
	}
}

func isWorthRetrying(resp *Response, err error) bool {
	if err != nil {
		reason := Explain(err).Reason
		isNetworkDown := reason == verdict.NoNetwork && ownFault(err) == ""
		return reason.IsTransient() && !WasRejected(err) && !isNetworkDown
	}
	if resp.inspection.IsFinal || ratelimit.IsRefusal(resp.Status) {
		return false
	}
	wasCut := resp.BrokeOff && resp.OK() && resp.stalled == nil
	isServerError := resp.Status/100 == 5 && resp.Status != http.StatusNotImplemented
	return wasCut || isServerError || resp.Status == http.StatusRequestTimeout
}

// shortestWait keeps "Retry-After: 0" from spending every wait at once.
const shortestWait = 250 * time.Millisecond

// RetryAfter reads the header in either form, seconds or a date. Without one it returns 0.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, shortestWait)
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(Until(header, date), shortestWait)
	}
	return 0
}

// Until returns the time left to a moment that a server named. It goes by the
// server's own clock, as ours may differ.
func Until(header http.Header, moment time.Time) time.Duration {
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return moment.Sub(now)
	}
	return time.Until(moment)
}
