// Package health tells a dead link from a faulty network.
//
// A successful reply over verified TLS came from the host that was asked, and needs no
// more proof. Anything else, such as a missing name, a 404 or any reply over plain
// http, could be the work of a captive portal, a lying resolver or a broken proxy. It
// counts only once a later health check has passed.
//
// A health check fetches a file from a known host, over a new connection. If that host is slow
// or blocked, the replies of other hosts decide. Checks run only while something waits
// for one. A failed check ends the present [Period], and work that had not been
// confirmed has to be done again in the next, as [Monitor.Run] does.
package health

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/url"
	"sync"
	"time"
)

// ErrUnstable means that the network failed each time that some work was done.
var ErrUnstable = errors.New("the network failed each time that the link was checked")

// A sequence is a sequence number. The start and the end of each request get the next one, so
// they show which requests a health check came after.
type sequence uint64

// Options configure a Monitor. All must be set.
type Options struct {
	// Get sends one GET over a new connection, outside every queue. Its error is in words for the user.
	Get func(context.Context, *url.URL) (Answer, error)
	// IsMissing reports whether the resolver says that a name does not exist.
	IsMissing func(ctx context.Context, hostname string) bool
	// Timeout is as long as any request may take.
	Timeout time.Duration
	// Waiting is told until when a faulty network will be waited for.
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
	// latest is the last number given out, and wanted the highest that a check has to confirm.
	latest, wanted sequence
	isChecking     bool
	// working counts the work under way, and idleSince is when the last of it ended.
	working   int
	idleSince time.Time
	checkHistory
	evidence
}

// A Period is a stretch of time in which no check has failed.
type Period struct {
	monitor *Monitor
	ctx     context.Context
	end     context.CancelFunc
	// first has to be confirmed before even a successful reply counts, in case all of them are forged.
	first sequence
	// confirmed is the highest number that a passed check has come after.
	confirmed sequence
	// failing has the hosts that have failed on a healthy network, and not answered since.
	failing map[string]bool
}

// NewMonitor returns a Monitor that presumes a healthy network. Call Close when done with it.
func NewMonitor(opts Options) *Monitor {
	m := &Monitor{opts: opts, changed: make(chan struct{}), evidence: evidence{refusing: map[string][]string{}}}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.startUncheckedPeriod()
	return m
}

// Close ends the health checks.
func (m *Monitor) Close() {
	m.stop()
	m.running.Wait()
}

// MaxAttempts is how often work is tried before it fails with [ErrUnstable].
const MaxAttempts = 4

// Work uses the network. It reports whether its outcome rests on anything but successful replies over https.
type Work func(*Period) (inDoubt bool)

// Run calls work until the network is known to have been healthy while it ran.
func (m *Monitor) Run(ctx context.Context, work Work) error {
	patient, cancel := WithGracePeriod(ctx)
	defer cancel()
	for range MaxAttempts {
		attempt, err := m.Try(ctx, work)
		if err != nil || attempt.Wait(patient) {
			return err
		}
	}
	return cmp.Or(ctx.Err(), ErrUnstable)
}

// WithGracePeriod returns a context that ends a moment after ctx. Waiting for a last
// health check under it saves what an interrupted run has learned.
func WithGracePeriod(ctx context.Context) (context.Context, context.CancelFunc) {
	const gracePeriod = 2 * time.Second
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(gracePeriod, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}

// An Attempt is work that has been done, and whose outcome counts once it is confirmed.
type Attempt struct {
	period *Period
	needed sequence
}

// Try calls work once, and asks for the health check that its outcome needs. It does not wait for that check.
func (m *Monitor) Try(ctx context.Context, work Work) (Attempt, error) {
	m.retryIfDownFor(retryAfter)
	period, err := m.Period(ctx)
	if err != nil {
		return Attempt{}, err
	}
	m.addWork(1)
	inDoubt := work(period)
	m.addWork(-1)
	switch {
	case ctx.Err() != nil:
		return Attempt{}, ctx.Err() // Work that was cut short may have mistaken that for an answer.
	case period.HasEnded():
		return Attempt{period, math.MaxUint64}, nil // It is never confirmed.
	}
	return Attempt{period, m.want(period, inDoubt)}, nil
}

// IsConfirmed reports whether the outcome counts already.
func (a Attempt) IsConfirmed() bool {
	a.period.monitor.mu.Lock()
	defer a.period.monitor.mu.Unlock()
	return a.period.hasConfirmed(a.needed)
}

// Wait reports true once the outcome counts, or false if the period or ctx ends first.
func (a Attempt) Wait(ctx context.Context) (isConfirmed bool) {
	_ = a.period.monitor.waitUntil(ctx, func() bool { // After an error, nothing is confirmed.
		isConfirmed = a.period.hasConfirmed(a.needed)
		return isConfirmed || a.period.HasEnded()
	})
	return isConfirmed
}

// hasConfirmed needs the monitor's lock held.
func (p *Period) hasConfirmed(needed sequence) bool {
	// While the network is given up on, no request is sent, so there is nothing to confirm.
	isOffline := p == p.monitor.period && p.monitor.condition.Down != nil
	return p.confirmed >= needed || isOffline
}

func (m *Monitor) addWork(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.working += n
	m.idleSince = time.Now()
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
		m.startUncheckedPeriod()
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
	if attempt := (Attempt{p, m.want(p, true)}); !attempt.Wait(ctx) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p.failing[host] = true
	return true
}

// want returns the sequence number that has to be confirmed, and asks for a check that comes after it.
func (m *Monitor) want(p *Period, inDoubt bool) sequence {
	m.mu.Lock()
	defer m.mu.Unlock()
	needed := m.latest
	if !inDoubt {
		needed = min(needed, p.first)
	}
	m.requestCheck(needed)
	return needed
}

// waitUntil calls holds, with m.mu held, after every change until it reports true.
func (m *Monitor) waitUntil(ctx context.Context, holds func() bool) error {
	for {
		m.mu.Lock()
		done := holds()
		changed := m.changed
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
	m.condition = condition
	m.period = &Period{monitor: m, confirmed: m.latest, failing: map[string]bool{}}
	m.period.ctx, m.period.end = context.WithCancel(m.ctx)
	m.firstCheck = time.Time{}
	m.notify()
}

func (m *Monitor) startUncheckedPeriod() {
	m.startPeriod(Condition{})
	m.period.first = m.latest + 1
}

func (m *Monitor) notify() {
	close(m.changed)
	m.changed = make(chan struct{})
}
