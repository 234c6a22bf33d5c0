package fetch

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/gate"
	"github.com/linkvet/linkvet/check/internal/health"
)

type gating struct {
	next   layer
	health *health.Monitor
	opts   gate.Options

	mu sync.Mutex
	// What a sick network showed of the hosts ends with its period.
	period *health.Period
	gates  *gate.Table
}

func (g *gating) do(ctx context.Context, c *call) (resp *Response, err error) {
	gates, err := g.presentGates(ctx)
	if err != nil {
		return nil, err
	}
	closed := gates.Pass(ctx, gate.Request{URL: c.at, NoWait: c.NoWait, Allowance: c.Allowance}, func() gate.Reply {
		start := time.Now()
		if resp, err = g.next.do(ctx, c); err != nil {
			return gate.Reply{TimedOut: errors.Is(err, errTimeout), Took: time.Since(start)}
		}
		return gate.Reply{
			Status: resp.Status, TimedOut: resp.stalled, RetryAfter: RetryAfter(resp.Header), Took: resp.Took,
			IsFinal: resp.reading.IsFinal || resp.reading.Limited.Wait > 0, Limited: resp.reading.Limited,
		}
	})
	if closed != nil {
		return nil, closed
	}
	return resp, err
}

func (g *gating) presentGates(ctx context.Context) (*gate.Table, error) {
	period, err := g.health.Period(ctx)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.period != period && !period.HasEnded() || g.gates == nil {
		g.period, g.gates = period, gate.NewTable(g.opts)
	}
	return g.gates, nil
}
