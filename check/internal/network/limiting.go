package network

import (
	"context"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

type limiting struct {
	next   layer
	health *health.Monitor
	opts   ratelimit.Options

	mu sync.Mutex
	// Each period has a new limiter, so that no host is blamed for a faulty network.
	period  *health.Period
	limiter *ratelimit.Limiter
}

func (l *limiting) do(ctx context.Context, c *call) (resp *Response, err error) {
	limiter, err := l.currentLimiter(ctx)
	if err != nil {
		return nil, err
	}
	request := ratelimit.Request{URL: c.at, NoWait: c.NoWait, Quota: c.Quota}
	rejected := limiter.Do(ctx, request, func() ratelimit.Reply {
		start := time.Now()
		resp, err = l.next.do(ctx, c)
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

func (l *limiting) currentLimiter(ctx context.Context) (*ratelimit.Limiter, error) {
	period, err := l.health.Period(ctx)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	isNewPeriod := l.period != period && !period.HasEnded()
	if isNewPeriod || l.limiter == nil {
		l.period = period
		l.limiter = ratelimit.New(l.opts)
	}
	return l.limiter, nil
}
