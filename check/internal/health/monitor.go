// Package health tells a dead link from a sick network.
//
// A captive portal, a lying resolver or a broken proxy can make any link look
// dead or alive. So what a request has shown counts only once a later probe has
// found the network sound. A [Monitor] numbers the uses of the network, probes
// behind them, and divides time into periods. A failed probe ends the period,
// and whatever that period has not had confirmed must be done again in the next.
package health

import (
	"context"
	"sync"
	"time"
)

// A Condition is what a probe found. The zero Condition is a sound network.
type Condition struct {
	// Down says why nothing that the network answers can be believed.
	Down error
	// PlainDown says the same of http alone, where https works.
	PlainDown error
	// Restricted means that the known host is out of reach while others answer,
	// as behind a firewall. Replies count, but a missing name proves nothing.
	Restricted bool
	// Recovered means that the network was down when the probe began, and works again.
	Recovered bool
}

func (c Condition) isWorseThan(before Condition) bool {
	return c.Down != nil || c.Recovered || c.PlainDown != nil && before.PlainDown == nil || c.Restricted && !before.Restricted
}

// A Mark is a place in the sequence of uses of the network.
type Mark uint64

// A Period is a stretch of time in which no probe has failed.
type Period struct {
	monitor *Monitor
	ctx     context.Context
	end     context.CancelFunc
	// confirmed is the last use that a probe of this period has followed.
	confirmed Mark
}

// A Monitor is safe for concurrent use. It probes only while there are uses to confirm.
type Monitor struct {
	probe   func(context.Context) Condition
	waiting func(until time.Time)
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	period    *Period // nil while the network is being waited for
	condition Condition
	// changed is closed, and replaced, whenever the probing or a waiter may have cause to act.
	changed       chan struct{}
	used, doubted Mark
	probing       bool
	finishing     bool
	failures      failureStreak
	history
}

// NewMonitor returns a Monitor that presumes a sound network. It tells waiting
// until when it will wait for a sick one to recover. Call Close when done with it.
func NewMonitor(probe func(context.Context) Condition, waiting func(until time.Time)) *Monitor {
	m := &Monitor{probe: probe, waiting: waiting, changed: make(chan struct{})}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.startPeriod(Condition{})
	return m
}

// Close ends the probing.
func (m *Monitor) Close() {
	m.stop()
	m.running.Wait()
}

// Use notes that the network has been relied on.
func (m *Monitor) Use() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used++
	if !m.probing && m.condition.Down == nil && m.ctx.Err() == nil {
		m.probing = true
		m.running.Go(m.probeWhileInUse)
	}
}

// Mark returns the latest use, for [Period.Await].
func (m *Monitor) Mark() Mark {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

// Doubt notes that a use has ended in a failure, which brings the next probe forward.
func (m *Monitor) Doubt() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failures.add(m.used - m.doubted)
	m.doubted = m.used
	m.notify()
}

// Finish says that no more uses are coming for now, so that nothing is gained
// by putting the next probe off.
func (m *Monitor) Finish() {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case !m.hasUnconfirmed():
	case m.doubted <= m.period.confirmed && m.isFresh():
		m.period.confirmed = m.used
	default:
		m.finishing = true
	}
	m.notify()
}

// Condition returns what is known of the network now.
func (m *Monitor) Condition() Condition {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.condition
}

// Retry gives a network that was given up on, in whole or in part, a new chance.
func (m *Monitor) Retry() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.period != nil && (m.condition.Down != nil || m.condition.PlainDown != nil) {
		m.period.end()
		m.startPeriod(Condition{})
	}
}

// Period returns the present period. If one has just ended, it waits until the
// network has recovered or has been given up on.
func (m *Monitor) Period(ctx context.Context) (*Period, error) {
	var period *Period
	err := m.waitUntil(ctx, func() bool {
		period = m.period
		return period != nil
	})
	return period, err
}

// Bind returns a context that also ends with the period.
func (p *Period) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	unbind := context.AfterFunc(p.ctx, cancel)
	return ctx, func() { unbind(); cancel() }
}

// HasEnded reports whether a probe has failed since the period began.
func (p *Period) HasEnded() bool { return p.ctx.Err() != nil }

// Await reports whether what the period has learned up to mark stands. It waits
// for the probe that says so, and reports false if the period or ctx ends first.
// Where the network was given up on, no request was sent, so all stands at once.
func (p *Period) Await(ctx context.Context, mark Mark) (stands bool) {
	m := p.monitor
	_ = m.waitUntil(ctx, func() bool { // Without an answer, nothing stands.
		stands = p.confirmed >= mark || p == m.period && m.condition.Down != nil
		return stands || p.HasEnded()
	})
	return stands
}

// waitUntil calls holds, with m.mu held, after every change until it reports true.
func (m *Monitor) waitUntil(ctx context.Context, holds func() bool) error {
	for {
		m.mu.Lock()
		done, changed := holds(), m.changed
		m.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-m.ctx.Done():
			return m.ctx.Err()
		}
	}
}

// The methods below need m.mu held.

func (m *Monitor) startPeriod(condition Condition) {
	m.period, m.condition = &Period{monitor: m, confirmed: m.used}, condition
	m.period.ctx, m.period.end = context.WithCancel(m.ctx)
	m.firstProbe = time.Time{}
	m.notify()
}

func (m *Monitor) hasUnconfirmed() bool {
	return m.period != nil && m.used > m.period.confirmed && m.condition.Down == nil
}

func (m *Monitor) notify() {
	close(m.changed)
	m.changed = make(chan struct{})
}
