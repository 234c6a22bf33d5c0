package health

import (
	"cmp"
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
		m.period.want(m.period.next)
	}
}

// watch makes the checks that a period wants, until one fails.
func (m *Monitor) watch(p *Period) {
	for {
		select {
		case <-p.isNextWanted:
		case <-p.ctx.Done():
			return
		}
		for !m.isCheckDue() && p.ctx.Err() == nil {
			time.Sleep(pollInterval)
		}
		start := time.Now()
		current := p.takeNextCheck()
		now := m.runCheck(m.ctx, m.Condition())
		if m.ctx.Err() != nil {
			return // A check that Close has cut short has found nothing.
		}
		if !m.accept(start, now) {
			m.awaitRecovery(p, start, now)
			return
		}
		close(current)
	}
}

func (m *Monitor) isCheckDue() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	gap := min(max(m.lastCheck.Sub(m.firstCheck)/4, minCheckInterval), maxCheckInterval)
	isIdle := m.working <= 0 && time.Since(m.idleSince) >= pollInterval
	return m.firstCheck.IsZero() || m.isUrgent || isIdle || time.Since(m.lastCheck) >= gap
}

func (p *Period) takeNextCheck() check {
	p.monitor.mu.Lock()
	defer p.monitor.mu.Unlock()
	current := p.next
	p.next = make(check)
	p.isNextWanted = make(chan struct{}, 1)
	p.monitor.isUrgent = false
	return current
}

// accept records what a check has found, unless it means that what was learned since the last one may be wrong.
func (m *Monitor) accept(start time.Time, now Condition) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	before := m.condition
	lostHTTP := now.PlainDown != nil && before.PlainDown == nil
	becameIntercepted := now.Intercepted && !before.Intercepted
	becameRestricted := now.Restricted && !before.Restricted && m.hasWorked()
	if now.Down != nil || now.recovered || lostHTTP || becameIntercepted || becameRestricted {
		return false
	}
	m.firstCheck = cmp.Or(m.firstCheck, start)
	m.workingSince = cmp.Or(m.workingSince, start)
	m.lastCheck = start
	m.condition = now
	return true
}

// awaitRecovery ends the period. It starts the next when the network works
// again, or with the network as it is when the wait is over.
func (m *Monitor) awaitRecovery(p *Period, faultySince time.Time, now Condition) {
	defer close(p.replaced)
	m.mu.Lock()
	p.end()
	m.latest = signs{} // Replies from before say nothing of the network from now on.
	wasOpen := m.hasWorked() && !m.condition.Restricted
	deadline := faultySince.Add(firstRecoveryWait)
	if m.hasWorked() {
		deadline = time.Now().Add(min(max(time.Since(m.workingSince)/10, minRecoveryWait), maxRecoveryWait))
	}
	isWorthWaiting := func() bool {
		becameRestricted := now.Restricted && wasOpen
		isFaulty := now.Down != nil || now.PlainDown != nil || becameRestricted
		return isFaulty && time.Now().Before(deadline)
	}
	if isWorthWaiting() {
		p.unannouncedWait = deadline
	}
	m.mu.Unlock()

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
	m.startPeriod(now, passedCheck())
}
