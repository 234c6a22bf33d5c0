// Package health tells a dead link from a sick network.
//
// A good reply over verified TLS came from the host that was asked, and needs no
// more proof. Anything else, such as a missing name, a 404 or any reply over plain
// http, could be the work of a portal, a lying resolver or a broken proxy. It
// counts only once a later test has found the network sound.
//
// A test asks a known host for a file over a new connection. If that host is slow
// or blocked, the replies of other hosts serve as witnesses. Tests are made only
// while something waits for one. A failed test ends the present [Period], and
// [Monitor.Run] does again in the next whatever had not been confirmed.
package health

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"sync"
	"time"
)

// ErrUnsteady means that the network failed each time that some work was done.
var ErrUnsteady = errors.New("the network failed each time that the link was checked")

// A mark is a place in the sequence of the network's uses.
type mark uint64

// Options configure a Monitor. All must be set.
type Options struct {
	// Ask sends one GET over a new connection, outside every queue. Its error is in words for the user.
	Ask func(context.Context, *url.URL) (Answer, error)
	// IsMissing reports whether the resolver says that a name does not exist.
	IsMissing func(ctx context.Context, hostname string) bool
	// Timeout is as long as any request may take.
	Timeout time.Duration
	// Waiting is told until when a sick network will be waited for.
	Waiting func(until time.Time)
}

// A Monitor is safe for concurrent use.
type Monitor struct {
	opts    Options
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	period    *Period // nil while the network is being waited for
	condition Condition
	// changed is closed, and replaced, whenever a waiter may have cause to go on.
	changed chan struct{}
	// used is the latest use, and wanted the latest that a test has to follow.
	used, wanted mark
	isTesting    bool
	// working counts the work under way, and idleSince is when the last of it ended.
	working   int
	idleSince time.Time
	history
	evidence
}

// A Period is a stretch of time in which no test has failed.
type Period struct {
	monitor *Monitor
	ctx     context.Context
	end     context.CancelFunc
	// first is the use that even a good reply has to see confirmed, in case all of them are forged.
	first, confirmed mark
	// failing has the hosts that have failed on a sound network, and not answered since.
	failing map[string]bool
}

// NewMonitor returns a Monitor that presumes a sound network. Call Close when done with it.
func NewMonitor(opts Options) *Monitor {
	m := &Monitor{opts: opts, changed: make(chan struct{}), evidence: evidence{refusing: map[string][]string{}}}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.startUntestedPeriod()
	return m
}

// Close ends the testing.
func (m *Monitor) Close() {
	m.stop()
	m.running.Wait()
}

// Run calls work until the network is known to have been sound while it ran. work
// reports whether its outcome rests on anything but good replies over https.
func (m *Monitor) Run(ctx context.Context, work func(*Period) (inDoubt bool)) error {
	const maxTries = 4
	m.retryIfDownFor(retryAfter)
	for range maxTries {
		period, err := m.Period(ctx)
		if err != nil {
			return err
		}
		m.addWork(1)
		inDoubt := work(period)
		m.addWork(-1)
		if ctx.Err() != nil {
			return ctx.Err() // Work that was cut short may have mistaken that for an answer.
		}
		if !period.HasEnded() && period.outlastsInterrupt(ctx, inDoubt) {
			return nil
		}
	}
	return cmp.Or(ctx.Err(), ErrUnsteady)
}

// outlastsInterrupt waits until an outcome is confirmed. A test gets a moment to save what an
// interrupted run has learned.
func (p *Period) outlastsInterrupt(ctx context.Context, inDoubt bool) bool {
	const lastTestWait = 2 * time.Second
	needed := p.monitor.want(p, inDoubt)
	if p.await(ctx, needed) {
		return true
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastTestWait)
	defer cancel()
	return p.await(last, needed)
}

func (m *Monitor) addWork(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.working, m.idleSince = m.working+n, time.Now()
}

// Period returns the present period. If one has just ended, it waits until the
// network has recovered or has been given up on.
func (m *Monitor) Period(ctx context.Context) (period *Period, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	err = m.waitUntil(ctx, func() bool {
		period = m.period
		return period != nil
	})
	return period, err
}

// Condition returns what is known of the network now.
func (m *Monitor) Condition() Condition {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.condition
}

// Retry gives a network that was given up on a new chance.
func (m *Monitor) Retry() { m.retryIfDownFor(0) }

func (m *Monitor) retryIfDownFor(least time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.period != nil && m.condition.Down != nil && time.Since(m.gaveUpAt) >= least {
		m.period.end()
		m.startUntestedPeriod()
	}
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

// HasEnded reports whether a test has failed since the period began.
func (p *Period) HasEnded() bool { return p.ctx.Err() != nil }

// IsFailing reports whether a host's failures have been confirmed before, with no reply since.
func (p *Period) IsFailing(host string) bool {
	p.monitor.mu.Lock()
	defer p.monitor.mu.Unlock()
	return p.failing[host]
}

// ConfirmFailure waits for a test, and reports whether a host has just failed on a sound network.
func (p *Period) ConfirmFailure(ctx context.Context, host string) bool {
	m := p.monitor
	m.addWork(-1) // The test is not put off for work that waits for it.
	defer m.addWork(1)
	if !p.await(ctx, m.want(p, true)) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p.failing[host] = true
	return true
}

// want returns the use that has to be confirmed, and has it tested.
func (m *Monitor) want(p *Period, inDoubt bool) mark {
	m.mu.Lock()
	defer m.mu.Unlock()
	needed := m.used
	if !inDoubt {
		needed = min(needed, p.first)
	}
	m.test(needed)
	return needed
}

// await reports false if the period or ctx ends before the use is confirmed.
// Where the network was given up on, no request was sent, so all stands at once.
func (p *Period) await(ctx context.Context, use mark) (stands bool) {
	m := p.monitor
	_ = m.waitUntil(ctx, func() bool { // Without an answer, nothing stands.
		stands = p.confirmed >= use || p == m.period && m.condition.Down != nil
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
	m.period, m.condition = &Period{monitor: m, confirmed: m.used, failing: map[string]bool{}}, condition
	m.period.ctx, m.period.end = context.WithCancel(m.ctx)
	m.firstTest = time.Time{}
	m.notify()
}

func (m *Monitor) startUntestedPeriod() {
	m.startPeriod(Condition{})
	m.period.first = m.used + 1
}

func (m *Monitor) notify() {
	close(m.changed)
	m.changed = make(chan struct{})
}
