package fetch

import (
	"context"
	"errors"
	"net/http"

	"github.com/linkvet/linkvet/check/internal/gate"
	"github.com/linkvet/linkvet/check/internal/pause"
	"github.com/linkvet/linkvet/check/verdict"
)

type retries struct {
	next layer
	most int
}

func (r retries) do(ctx context.Context, c *call) (*Response, error) {
	for retry := 0; ; retry++ {
		resp, err := r.next.do(ctx, c)
		if retry == r.most || c.NoRetry || !isPassing(resp, err) {
			return resp, err
		}
		if err := pause.BeforeRetry(ctx, retry); err != nil {
			return nil, err
		}
	}
}

func isPassing(resp *Response, err error) bool {
	if err != nil {
		reason := Explain(err).Reason
		return errors.Is(err, errTimeout) || reason == verdict.ConnectionFailed || reason == verdict.DNSFailure ||
			reason == verdict.NoNetwork && ownFault(err) != ""
	}
	if resp.reading.IsFinal || gate.IsRefusal(resp.Status) {
		return false
	}
	return resp.BrokeOff && resp.OK() && !resp.stalled ||
		resp.Status == http.StatusRequestTimeout || resp.Status/100 == 5 && resp.Status != http.StatusNotImplemented
}
