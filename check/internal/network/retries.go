package network

import (
	"context"
	"net/http"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

type retries struct {
	next layer
	most int
}

func (r retries) do(ctx context.Context, c *call) (*Response, error) {
	for retry := 0; ; retry++ {
		resp, err := r.next.do(ctx, c)
		if retry == r.most || c.NoRetry || !isWorthRetrying(resp, err) {
			return resp, err
		}
		if err := ratelimit.BeforeRetry(ctx, retry); err != nil {
			return nil, err
		}
	}
}

func isWorthRetrying(resp *Response, err error) bool {
	if err != nil {
		reason := Explain(err).Reason
		isSettled := WasRejected(err) || reason == verdict.NoNetwork && ownFault(err) == ""
		return IsTransient(reason) && !isSettled
	}
	if resp.reading.IsFinal || ratelimit.IsRefusal(resp.Status) {
		return false
	}
	wasCut := resp.BrokeOff && resp.OK() && resp.stalled == nil
	isServerError := resp.Status/100 == 5 && resp.Status != http.StatusNotImplemented
	return wasCut || isServerError || resp.Status == http.StatusRequestTimeout
}
