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
	"net/url"
	"sync"
	"time"
)

// MaxAttempts is how often work is tried before it fails with [ErrUnstable].
const MaxAttempts = 4

// ErrUnstable means that the network failed each time that some work was done.
var ErrUnstable = errors.New("the network failed each time that the link was checked")

// Options configure a Monitor. All must be set.
type Options struct {
	// Get sends one GET over a new connection, outside every queue. Its error is in words for the user.
	Get func(context.Context, *url.URL) (Answer, error)
	// IsMissing reports whether the resolver says that a name does not exist.
	IsMissing func(ctx context.Context, hostname string) bool
	// Timeout is as long as any request may take.
	Timeout time.Duration
	// Waiting is told until when a faulty network will be waited for, once some work waits for it.
	Waiting func(until time.Time)
	// NewPeriod is called before each period begins.
	NewPeriod func()
}

// A Monitor is safe for concurrent use.
type Monitor struct {
	opts    Options
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu        sync.Mutex
	period    *Period // it has ended while the network is being waited for
	condition Condition
	// working counts the work under way, and idleSince is when the last of it ended.
	working   int
	idleSince time.Time
	checkHistory
	evidence
}

// NewMonitor returns a Monitor that presumes a healthy network. Call Close when done with it.
func NewMonitor(opts Options) *Monitor {
	m := &Monitor{opts: opts, evidence: evidence{refusing: map[string][]string{}}}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.startPeriod(Condition{}, nil)
	return m
}

// Close ends the health checks.
func (m *Monitor) Close() {
	m.stop()
	m.running.Wait()
}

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

// Try calls work once, and asks for the health check that its outcome needs. It does not wait for that check.
func (m *Monitor) Try(ctx context.Context, work Work) (Attempt, error) {
	m.RetryIfDownFor(retryAfter)
	period, err := m.Period(ctx)
	if err != nil {
		return Attempt{}, err
	}
	m.addWork(1)
	inDoubt := work(period)
	m.addWork(-1)
	if ctx.Err() != nil {
		return Attempt{}, ctx.Err() // Work that was cut short may have mistaken that for an answer.
	}
	return period.endAttempt(inDoubt), nil
}

func (m *Monitor) addWork(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.working += n
	m.idleSince = time.Now()
}

// Period returns the present period. If one has just ended, it waits until the
// network has recovered or has been given up on.
func (m *Monitor) Period(ctx context.Context) (*Period, error) {
	for {
		if err := cmp.Or(ctx.Err(), m.ctx.Err()); err != nil {
			return nil, err
		}
		m.mu.Lock()
		period := m.period
		if !period.HasEnded() {
			m.mu.Unlock()
			return period, nil
		}
		until := period.unannouncedWait
		period.unannouncedWait = time.Time{}
		m.mu.Unlock()

		if !until.IsZero() {
			m.opts.Waiting(until)
		}
		select {
		case <-period.replaced:
		case <-ctx.Done():
		case <-m.ctx.Done():
		}
	}
}

// Condition returns what is known of the network now.
func (m *Monitor) Condition() Condition {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.condition
}

// RetryIfDownFor gives the network a new chance, if it was given up on at least that long ago.
func (m *Monitor) RetryIfDownFor(least time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.condition.Down != nil && time.Since(m.gaveUpAt) >= least {
		m.period.end()
		m.startPeriod(Condition{}, nil)
	}
}
