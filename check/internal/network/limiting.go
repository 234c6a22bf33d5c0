package network

import (
	"context"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

func (c *Client) sendLimited(ctx context.Context, req *call) (resp *Response, err error) {
	request := ratelimit.Request{URL: req.at, NoWait: req.NoWait, Quota: req.Quota}
	rejected := c.Limiter.Do(ctx, request, func() ratelimit.Reply {
		start := time.Now()
		resp, err = c.exchange(ctx, req)
		reply := ratelimit.Reply{Failure: failureOf(resp, err), Took: time.Since(start)}
		if err == nil {
			reply.Status = resp.Status
			reply.RetryAfter = RetryAfter(resp.Header)
			reply.OverQuota = resp.inspection.OverQuota
			reply.Took = resp.Took
		}
		return reply
	})
	if rejected != nil {
		return nil, rejected
	}
	return resp, err
}

// failureOf returns how an exchange has failed, if that tells of its host and not of its address.
func failureOf(resp *Response, err error) *verdict.Verdict {
	var v verdict.Verdict
	switch {
	case err != nil:
		v = Explain(err)
	case resp.inspection.IsFinal || resp.inspection.OverQuota.Wait > 0:
	case resp.stalled != nil && resp.OK():
		v = Explain(resp.stalled)
	default:
		v = resp.Verdict()
	}
	if !v.Reason.IsTransient() || v.Reason == verdict.NoNetwork {
		return nil
	}
	return &v
}
