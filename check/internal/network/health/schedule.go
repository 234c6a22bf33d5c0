package health

import (
	"context"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
)

const (
	// Checks come often at first, when a run may be about to end, and then settle
	// at a rate that the known host can bear for hours.
	minCheckInterval = 250 * time.Millisecond
	maxCheckInterval = 2 * time.Second
	// pollInterval is how often the monitor looks whether a check is due. Once no work
	// has run for this long, nothing is gained by putting a check off.
	pollInterval = 10 * time.Millisecond

	// A faulty network is waited for for a tenth of the time that it has worked, within
	// these limits. One that has never worked is most likely absent, and gets firstRecoveryWait.
	minRecoveryWait   = 30 * time.Second
	maxRecoveryWait   = 10 * time.Minute
	firstRecoveryWait = 5 * time.Second
	recoveryInterval  = time.Second
	// retryAfter is how long after giving up on the network it is tried again.
	retryAfter = time.Minute
)

// checkHistory is what the timing of checks goes by.
type checkHistory struct {
	firstCheck, lastCheck time.Time // when they started
	// workingSince is the first good check since the network was last given up on, which was at gaveUpAt.
	workingSince, gaveUpAt time.Time
	// failedInRow counts requests, and streaks the times that it has brought a check forward.
	failedInRow, streaks int
	isUrgent             bool
}

func (h *checkHistory) hasWorked() bool { return !h.workingSince.IsZero() }

// countFailure brings a check forward when many requests fail in a row, since a brief outage could be over
// by the next one. Dead links also come in rows, so the streak doubles each time. It needs m.mu held.
func (m *Monitor) countFailure(failed bool) {
	const minStreak, maxDoublings = 8, 3
	if !failed {
		m.failedInRow = 0
		return
	}
	m.failedInRow++
	if m.failedInRow == minStreak<<min(m.streaks, maxDoublings) {
		m.streaks++
		m.isUrgent = true
		m.requestCheck(m.latest)
	}
}

// requestCheck makes sure that a check comes after a sequence number. It needs m.mu held.
func (m *Monitor) requestCheck(upTo sequence) {
	m.wanted = max(m.wanted, upTo)
	if !m.isChecking && m.isCheckWanted() {
		m.isChecking = true
		m.running.Go(m.checkWhileWanted)
	}
}

// isCheckWanted needs m.mu held.
func (m *Monitor) isCheckWanted() bool {
	return m.period != nil && m.wanted > m.period.confirmed && m.condition.Down == nil && m.ctx.Err() == nil
}

func (m *Monitor) checkWhileWanted() {
	for {
		upTo, due := m.awaitNextCheck()
		if !due {
			return
		}
		start := time.Now()
		before := m.Condition()
		switch now := m.runCheck(m.ctx, before); {
		case m.ctx.Err() != nil: // A check that Close has cut short has found nothing.
		case m.isWorse(now, before):
			m.awaitRecovery(start, now)
		default:
			m.confirm(upTo, start, now)
		}
	}
}

// awaitNextCheck returns the last sequence number that the check will confirm, or false if no check is wanted.
func (m *Monitor) awaitNextCheck() (upTo sequence, due bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.isCheckWanted() {
		gap := min(max(m.lastCheck.Sub(m.firstCheck)/4, minCheckInterval), maxCheckInterval)
		isIdle := m.working <= 0 && time.Since(m.idleSince) >= pollInterval
		if m.firstCheck.IsZero() || m.isUrgent || isIdle || time.Since(m.lastCheck) >= gap {
			m.isUrgent = false
			return m.latest, true
		}
		m.mu.Unlock()
		_ = ratelimit.Sleep(m.ctx, pollInterval) // The loop ends with the context.
		m.mu.Lock()
	}
	m.isChecking = false
	return 0, false
}

// isWorse reports whether what has been learned since the last check may be wrong.
func (m *Monitor) isWorse(now, before Condition) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	lostHTTP := now.PlainDown != nil && before.PlainDown == nil
	becameIntercepted := now.Intercepted && !before.Intercepted
	becameRestricted := now.Restricted && !before.Restricted && m.hasWorked()
	return now.Down != nil || now.recovered || lostHTTP || becameIntercepted || becameRestricted
}

func (m *Monitor) confirm(upTo sequence, start time.Time, now Condition) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.firstCheck.IsZero() {
		m.firstCheck = start
	}
	if m.workingSince.IsZero() {
		m.workingSince = start
	}
	m.lastCheck = start
	m.period.confirmed = max(m.period.confirmed, upTo)
	m.condition = now
	m.notify()
}

// awaitRecovery ends the period. It starts the next when the network works
// again, or with the network as it is when the wait is over.
func (m *Monitor) awaitRecovery(faultySince time.Time, now Condition) {
	m.mu.Lock()
	m.period.end()
	m.period = nil
	m.lastUnverified = m.latest // Replies that were verified before say nothing of the network from now on.
	m.notify()
	wasOpen := m.hasWorked() && !m.condition.Restricted
	deadline := faultySince.Add(firstRecoveryWait)
	if m.hasWorked() {
		deadline = time.Now().Add(min(max(time.Since(m.workingSince)/10, minRecoveryWait), maxRecoveryWait))
	}
	m.mu.Unlock()

	isWorthWaiting := func() bool {
		becameRestricted := now.Restricted && wasOpen
		isFaulty := now.Down != nil || now.PlainDown != nil || becameRestricted
		return isFaulty && time.Now().Before(deadline)
	}
	if isWorthWaiting() {
		m.opts.Waiting(deadline)
	}
	ctx, cancel := context.WithDeadline(m.ctx, deadline)
	defer cancel()
	for isWorthWaiting() && ratelimit.Sleep(ctx, recoveryInterval) == nil {
		if found := m.runCheck(ctx, now); ctx.Err() == nil { // A check that was cut short has found nothing.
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
