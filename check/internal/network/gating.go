package network

import (
	"context"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/health"
	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
	"github.com/linkvet/linkvet/check/verdict"
)

type gating struct {
	next   layer
	health *health.Monitor
	opts   ratelimit.Options

	mu sync.Mutex
	// What a sick network showed of the hosts ends with its period.
	period *health.Period
	gates  *ratelimit.Table
}

func (g *gating) do(ctx context.Context, c *call) (resp *Response, err error) {
	gates, err := g.presentGates(ctx)
	if err != nil {
		return nil, err
	}
	rejected := gates.Pass(ctx, ratelimit.Request{URL: c.at, NoWait: c.NoWait, Allowance: c.Allowance}, func() ratelimit.Reply {
		start := time.Now()
		resp, err = g.next.do(ctx, c)
		reply := ratelimit.Reply{Failure: failureOf(resp, err), Took: time.Since(start)}
		if err == nil {
			reply.Status = resp.Status
			reply.RetryAfter = RetryAfter(resp.Header)
			reply.Limited = resp.reading.Limited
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
	case resp.reading.IsFinal || resp.reading.Limited.Wait > 0:
	case resp.stalled != nil && resp.OK():
		v = Explain(resp.stalled)
	default:
		v = resp.Verdict()
	}
	if !IsTransient(v.Reason) || v.Reason == verdict.NoNetwork {
		return nil
	}
	return &v
}

func (g *gating) presentGates(ctx context.Context) (*ratelimit.Table, error) {
	period, err := g.health.Period(ctx)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.period != period && !period.HasEnded() || g.gates == nil {
		g.period, g.gates = period, ratelimit.NewTable(g.opts)
	}
	return g.gates, nil
}
