package health

import "time"

const (
	// Probes come often at first, when a run may be about to end, and then settle
	// at a rate that the known host can bear for hours. Doubt halves the gap.
	shortestGap = 500 * time.Millisecond
	longestGap  = 4 * time.Second

	// patience is how long a sick network is waited for. One that has never
	// worked is most likely absent, and gets firstPatience.
	patience      = 30 * time.Second
	firstPatience = 5 * time.Second
	recoveryGap   = time.Second
)

// history is what the timing of probes goes by.
type history struct {
	firstProbe, lastProbe time.Time // when they started
	lastTook              time.Duration
	hasWorked             bool
}

// isFresh reports whether the last probe began only a few round trips ago. At
// the end of a run it then also vouches for successes that came after it, as
// waiting for another would tell little more. It never vouches for a failure.
func (h *history) isFresh() bool {
	const roundTrips = 5
	return h.hasWorked && time.Since(h.lastProbe) <= min(roundTrips*h.lastTook, time.Second)
}

// A failureStreak weighs failures with little else between them. That
// is how a blip begins, which could be over before the next probe is due.
type failureStreak struct {
	weight        int64
	callsForProbe bool
	lastCall      time.Time
}

// add is told how many uses there have been since the last failure.
func (s *failureStreak) add(usesBetween Mark) {
	// A failure can take several uses, and those of parallel checks come in bursts.
	const usesPerFailure, suspicious = 5, 16
	s.weight = min(max(s.weight-int64(usesBetween), 0)+usesPerFailure, 2*suspicious) //nolint:gosec // No run has that many uses.
	// A list of mostly dead links must not flood the known host with probes.
	if s.weight >= suspicious && time.Since(s.lastCall) >= longestGap {
		s.callsForProbe, s.lastCall = true, time.Now()
	}
}

// untilNextProbe needs m.mu held.
func (m *Monitor) untilNextProbe() time.Duration {
	if m.finishing || m.failures.callsForProbe || m.firstProbe.IsZero() {
		return 0
	}
	gap := min(max(m.lastProbe.Sub(m.firstProbe)/2, shortestGap), longestGap)
	if m.doubted > m.period.confirmed {
		gap /= 2
	}
	return time.Until(m.lastProbe.Add(gap))
}

func (m *Monitor) probeWhileInUse() {
	for {
		mark, due := m.awaitNextProbe()
		if !due {
			return
		}
		start := time.Now()
		if before, now := m.Condition(), m.probe(m.ctx); now.isWorseThan(before) {
			m.awaitRecovery(start, now)
		} else {
			m.confirm(mark, start, now)
		}
	}
}

// awaitNextProbe returns the last use that the probe will follow. If there is
// nothing to confirm, the probing is over until the next use.
func (m *Monitor) awaitNextProbe() (mark Mark, due bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.hasUnconfirmed() && m.ctx.Err() == nil {
		wait, changed := m.untilNextProbe(), m.changed
		if wait <= 0 {
			m.finishing, m.failures.callsForProbe = false, false
			return m.used, true
		}
		m.mu.Unlock()
		m.sleep(wait, changed)
		m.mu.Lock()
	}
	m.probing, m.finishing = false, false
	return 0, false
}

func (m *Monitor) confirm(mark Mark, start time.Time, now Condition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.firstProbe.IsZero() {
		m.firstProbe = start
	}
	m.lastProbe, m.lastTook, m.hasWorked = start, time.Since(start), true
	m.period.confirmed, m.condition.Restricted = max(m.period.confirmed, mark), now.Restricted
	if m.finishing && m.doubted <= mark && m.isFresh() {
		m.period.confirmed = m.used
	}
	m.notify()
}

// awaitRecovery ends the period. It starts the next when the network works
// again, or with the network as it is when patience has run out.
func (m *Monitor) awaitRecovery(sickSince time.Time, now Condition) {
	m.mu.Lock()
	m.period.end()
	m.period = nil
	m.notify()
	deadline, hasWorked := sickSince.Add(firstPatience), m.hasWorked
	if hasWorked {
		deadline = sickSince.Add(patience)
	}
	m.mu.Unlock()

	isWorthWaiting := func() bool {
		return (now.Down != nil || now.PlainDown != nil || now.Restricted && hasWorked) && time.Now().Before(deadline) && m.ctx.Err() == nil
	}
	if isWorthWaiting() {
		m.waiting(deadline)
	}
	for isWorthWaiting() {
		m.sleep(recoveryGap, nil)
		now = m.probe(m.ctx)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.startPeriod(now)
}

func (m *Monitor) sleep(wait time.Duration, interrupt <-chan struct{}) {
	select {
	case <-time.After(wait):
	case <-interrupt:
	case <-m.ctx.Done():
	}
}
