package check

import (
	"context"
	"time"

	"github.com/linkvet/linkvet/check/internal/health"
	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// maxTries ends the repeats on a network that keeps failing and recovering.
	maxTries = 4
	// lastProbeWait is how long an interrupted run waits to have its last verdicts confirmed.
	lastProbeWait = 2 * time.Second
)

// checkers remember what they have fetched, so they last for one period of the
// network's health. What a sick network has told them is dropped with them.
type checkers struct {
	period *health.Period
	ctx    context.Context
	cancel context.CancelFunc
	gitHub gitHubChecker
	web    webChecker
}

// check also reports whether a visitor without the token would have learned the same.
func (c *checkers) check(t *target) (v verdict.Verdict, isPublic bool) {
	if t.onGitHub != nil {
		return c.gitHub.check(c.ctx, *t.onGitHub, t.date)
	}
	return c.web.check(c.ctx, t.onWeb)
}

// presentCheckers waits while the network is being given time to recover.
func (r *remoteChecks) presentCheckers(ctx context.Context) (*checkers, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	period, err := r.client.Health.Period(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.present == nil || r.present.period.HasEnded() {
		c := &checkers{period: period, gitHub: r.newGitHubChecker()}
		c.web = r.newWebChecker(c.gitHub)
		c.ctx, c.cancel = period.Bind(ctx)
		r.present = c
	}
	return r.present, nil
}

// confirmAll settles each verdict once the network is known to have been sound
// when it was reached. Only then does it go into the cache.
func (r *remoteChecks) confirmAll(ctx context.Context) {
	lingering, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		r.client.Health.Finish()
		select {
		case <-time.After(lastProbeWait):
			stop()
		case <-lingering.Done():
		}
	})()
	for t := range r.unconfirmed {
		switch {
		case t.period.Await(lingering, t.mark):
			if t.cacheable && t.isPublic && !r.wasUnlocked(t) {
				r.cache.Put(t.address, t.Verdict) //nolint:contextcheck // An interrupted run saves the cache too.
			}
			r.settle(ctx, t)
		case ctx.Err() != nil:
			r.interrupt(ctx, t)
		default:
			r.checkAgain(ctx, t)
		}
	}
}

func (r *remoteChecks) checkAgain(ctx context.Context, t *target) {
	if t.tries++; t.tries < maxTries {
		r.schedule(ctx, t)
		return
	}
	t.Verdict = verdict.For(verdict.NoNetwork, "the network failed each time that the link was checked")
	r.settle(ctx, t)
}

func (r *remoteChecks) interrupt(ctx context.Context, t *target) {
	t.Verdict = verdict.For(verdict.Interrupted, verdict.Interrupted.Meaning())
	r.settle(ctx, t)
}

// onSoundNetwork calls fetch until the network has stayed sound while it ran.
func (c *Checker) onSoundNetwork(ctx context.Context, fetch func(context.Context) error) error {
	for range maxTries {
		period, err := c.client.Health.Period(ctx)
		if err != nil {
			return err
		}
		bound, cancel := period.Bind(ctx)
		if err = fetch(bound); err != nil {
			c.client.Health.Doubt()
		}
		cancel()
		mark := c.client.Health.Mark()
		if c.client.Health.Finish(); !period.HasEnded() && period.Await(ctx, mark) {
			return err
		}
	}
	return ErrNoNetwork
}
