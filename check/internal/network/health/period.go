package health

import (
	"context"
	"time"
)

// A check is a health check that has been made or is yet to come. It is closed when it passes.
type check chan struct{}

func passedCheck() check {
	c := make(check)
	close(c)
	return c
}

// A Period is a stretch of time in which no check has failed. The monitor's lock guards it.
type Period struct {
	monitor *Monitor
	ctx     context.Context
	end     context.CancelFunc
	// first has to pass before even a successful reply counts, in case all of them are forged.
	// It is nil until there is a request.
	first check
	// latest is the first check to begin after the latest request began or ended.
	latest check
	// next has not begun. It is made only if there is a token in isNextWanted.
	next         check
	isNextWanted chan struct{}
	// failing has the hosts that have failed on a healthy network, and not answered since.
	failing map[string]bool
	// replaced is closed when a period that ended in a failed check has a successor.
	replaced chan struct{}
	// unannouncedWait is the latest time for that, until the user has been told.
	unannouncedWait time.Time
}

// startPeriod takes the check that has found the condition, or nil. It needs m.mu held.
//
//nolint:contextcheck,nolintlint // A period outlives the work that begins it. contextcheck reads this line itself.
func (m *Monitor) startPeriod(condition Condition, first check) {
	m.opts.NewPeriod()
	p := &Period{
		monitor: m, first: first, latest: passedCheck(), next: make(check), isNextWanted: make(chan struct{}, 1),
		failing: map[string]bool{}, replaced: make(chan struct{}),
	}
	p.ctx, p.end = context.WithCancel(m.ctx)
	m.period = p
	m.condition = condition
	m.firstCheck = time.Time{}
	m.running.Go(func() { m.watch(p) })
}

// Bind returns a context that also ends with the period.
func (p *Period) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	unbind := context.AfterFunc(p.ctx, cancel)
	return ctx, func() {
		unbind()
		cancel()
	}
}

// HasEnded reports whether a check has failed since the period began.
func (p *Period) HasEnded() bool { return p.ctx.Err() != nil }

// IsFailing reports whether a host's failures have been confirmed before, with no reply since.
func (p *Period) IsFailing(host string) bool {
	p.monitor.mu.Lock()
	defer p.monitor.mu.Unlock()
	return p.failing[host]
}

// ConfirmFailure waits for a check, and reports whether a host has just failed on a healthy network.
func (p *Period) ConfirmFailure(ctx context.Context, host string) bool {
	m := p.monitor
	m.addWork(-1) // The check is not put off for work that waits for it.
	defer m.addWork(1)
	if !p.endAttempt(true).Wait(ctx) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p.failing[host] = true
	return true
}

// want makes sure that a check is made. It needs the monitor's lock held.
func (p *Period) want(c check) {
	if c == p.next && len(p.isNextWanted) == 0 {
		p.isNextWanted <- struct{}{}
	}
}

// An Attempt is work that has been done, and whose outcome counts once a check has confirmed it.
type Attempt struct {
	period *Period
	needed check // nil if none can confirm it
}

// endAttempt asks for the check that work which has just ended needs.
func (p *Period) endAttempt(inDoubt bool) Attempt {
	p.monitor.mu.Lock()
	defer p.monitor.mu.Unlock()
	// While the network is given up on, no request is sent, so there is nothing to doubt.
	needsOnlyFirst := !inDoubt || p.monitor.condition.Down != nil
	switch {
	case p.HasEnded():
		return Attempt{p, nil}
	case needsOnlyFirst && p.first != nil:
		return Attempt{p, p.first}
	}
	p.want(p.latest)
	return Attempt{p, p.latest}
}

// IsConfirmed reports whether the outcome counts already.
func (a Attempt) IsConfirmed() bool {
	select {
	case <-a.needed:
		return true
	default:
		return false
	}
}

// Wait reports true once the outcome counts, or false if the period or ctx ends first.
func (a Attempt) Wait(ctx context.Context) bool {
	select {
	case <-a.needed:
	case <-a.period.ctx.Done():
	case <-ctx.Done():
	}
	return a.IsConfirmed()
}
