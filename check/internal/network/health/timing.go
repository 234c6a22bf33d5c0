package health

import (
	"context"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
)

const (
	// Tests come often at first, when a run may be about to end, and then settle
	// at a rate that the known host can bear for hours.
	shortestGap = 250 * time.Millisecond
	longestGap  = 2 * time.Second
	// lull is how long no work has been under way when nothing is gained by putting a test off.
	lull = 10 * time.Millisecond

	// A sick network is waited for for a tenth of the time that it has worked, within
	// these limits. One that has never worked is most likely absent, and gets firstPatience.
	shortestPatience = 30 * time.Second
	longestPatience  = 10 * time.Minute
	firstPatience    = 5 * time.Second
	recoveryGap      = time.Second
	// retryAfter is how long after giving up on the network it is tried again.
	retryAfter = time.Minute
)

// history is what the timing of tests goes by.
type history struct {
	firstTest, lastTest time.Time // when they started
	// workingSince is the first good test since the network was last given up on, which was at gaveUpAt.
	workingSince, gaveUpAt time.Time
	// failedInRow counts requests, and streaks the times that it has brought a test forward.
	failedInRow, streaks int
	isUrgent             bool
}

func (h *history) hasWorked() bool { return !h.workingSince.IsZero() }

// watchForBlip brings a test forward when many requests fail in a row, since a blip could be over by the
// next one. Links also die in rows, so each time takes a longer one. It needs m.mu held.
func (m *Monitor) watchForBlip(failed bool) {
	const shortestStreak, mostDoublings = 8, 3
	if !failed {
		m.failedInRow = 0
		return
	}
	m.failedInRow++
	if m.failedInRow == shortestStreak<<min(m.streaks, mostDoublings) {
		m.streaks, m.isUrgent = m.streaks+1, true
		m.test(m.used)
	}
}

// test sees to it that a test follows a use. It needs m.mu held.
func (m *Monitor) test(use mark) {
	m.wanted = max(m.wanted, use)
	if !m.isTesting && m.isTestWanted() {
		m.isTesting = true
		m.running.Go(m.testWhileWanted)
	}
}

// isTestWanted needs m.mu held.
func (m *Monitor) isTestWanted() bool {
	return m.period != nil && m.wanted > m.period.confirmed && m.condition.Down == nil && m.ctx.Err() == nil
}

func (m *Monitor) testWhileWanted() {
	for {
		use, due := m.awaitNextTest()
		if !due {
			return
		}
		start, before := time.Now(), m.Condition()
		if now := m.examine(m.ctx, before); m.isWorse(now, before) {
			m.awaitRecovery(start, now)
		} else {
			m.confirm(use, start, now)
		}
	}
}

// awaitNextTest returns the last use that the test will follow. If none is wanted, the testing is over for now.
func (m *Monitor) awaitNextTest() (use mark, due bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.isTestWanted() {
		gap := min(max(m.lastTest.Sub(m.firstTest)/4, shortestGap), longestGap)
		isIdle := m.working <= 0 && time.Since(m.idleSince) >= lull
		if m.firstTest.IsZero() || m.isUrgent || isIdle || time.Since(m.lastTest) >= gap {
			m.isUrgent = false
			return m.used, true
		}
		m.mu.Unlock()
		_ = ratelimit.Sleep(m.ctx, lull) // The loop ends with the context.
		m.mu.Lock()
	}
	m.isTesting = false
	return 0, false
}

// isWorse reports whether what has been learned since the last test may be wrong.
func (m *Monitor) isWorse(now, before Condition) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return now.Down != nil || now.recovered || now.PlainDown != nil && before.PlainDown == nil ||
		now.Barred && !before.Barred || now.Restricted && !before.Restricted && m.hasWorked()
}

func (m *Monitor) confirm(use mark, start time.Time, now Condition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.firstTest.IsZero() {
		m.firstTest = start
	}
	if m.workingSince.IsZero() {
		m.workingSince = start
	}
	m.lastTest = start
	m.period.confirmed = max(m.period.confirmed, use)
	m.condition = now
	m.notify()
}

// awaitRecovery ends the period. It starts the next when the network works
// again, or with the network as it is when patience has run out.
func (m *Monitor) awaitRecovery(sickSince time.Time, now Condition) {
	m.mu.Lock()
	m.period.end()
	m.period, m.lastUnverified = nil, m.used // What was verified before is no witness of what follows.
	m.notify()
	wasOpen := m.hasWorked() && !m.condition.Restricted
	deadline := sickSince.Add(firstPatience)
	if m.hasWorked() {
		deadline = time.Now().Add(min(max(time.Since(m.workingSince)/10, shortestPatience), longestPatience))
	}
	m.mu.Unlock()

	isWorthWaiting := func() bool {
		return (now.Down != nil || now.PlainDown != nil || now.Restricted && wasOpen) && time.Now().Before(deadline)
	}
	if isWorthWaiting() {
		m.opts.Waiting(deadline)
	}
	ctx, cancel := context.WithDeadline(m.ctx, deadline)
	defer cancel()
	for isWorthWaiting() && ratelimit.Sleep(ctx, recoveryGap) == nil {
		if found := m.examine(ctx, now); ctx.Err() == nil { // A test that was cut short has found nothing.
			now = found
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Down != nil {
		m.workingSince = time.Time{}
		m.gaveUpAt = time.Now()
	}
	m.startPeriod(now)
}
