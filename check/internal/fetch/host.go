package fetch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/health"
)

const (
	// A host is given up on after this many timeouts in a row for each of its
	// slots, so that one round of slow pages does not condemn the rest.
	timeoutRounds  = 2
	fewestTimeouts = 6
	// briefPause is as long as a request with NoWait waits for a host that has refused one.
	briefPause        = time.Second
	refusalsToGoAlone = 2
)

// A host is one server's queue, and what has been learned of it.
type host struct {
	period *health.Period
	users  int // guarded by the hostTable
	// visits limits the requests that start here, through all their retries. If
	// thousands took turns, each would meet a refusal before any gave up.
	visits *semaphore.Weighted
	slots  *semaphore.Weighted
	// turn is held by the request that starts next, until it has started.
	turn        *semaphore.Weighted
	concurrency int64
	maxTimeouts int
	// failsOnSoundNetwork says that the network was probed after the host began to fail.
	failsOnSoundNetwork atomic.Bool

	mu         sync.Mutex
	pace       pace
	refusals   refusals
	lastServed time.Time // when the request was sent
	timeouts   int
	givenUp    error
	// impatient holds the requests with NoWait that are under way.
	impatient map[context.Context]context.CancelCauseFunc
}

func newHost(period *health.Period, limits Limits) *host {
	return &host{
		period:      period,
		visits:      semaphore.NewWeighted(int64(limits.Concurrency)),
		slots:       semaphore.NewWeighted(int64(limits.Concurrency)),
		turn:        semaphore.NewWeighted(1),
		concurrency: int64(limits.Concurrency),
		maxTimeouts: max(timeoutRounds*limits.Concurrency, fewestTimeouts),
		pace:        pace{least: limits.Interval},
	}
}

// isAsGoodAsNew reports whether forgetting the host would change nothing that matters.
func (h *host) isAsGoodAsNew() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.givenUp == nil && len(h.refusals.givenUp) == 0 && h.pace.learned == 0 && time.Now().After(h.pace.nextStart(0))
}

// A claim is one attempt's place in a host's queue.
type claim struct {
	section string
	refused int // how often the address has been
}

// slotsFor has a request that keeps being refused go alone, in case the limit is on connections.
func (h *host) slotsFor(c claim) int64 {
	if c.refused >= refusalsToGoAlone {
		return h.concurrency
	}
	return 1
}

// start waits until a request may be sent, and takes the slots that finish
// gives back. The global one comes last and is never held through a wait, so a
// slow host holds up no other.
func (h *host) start(ctx context.Context, global *semaphore.Weighted, c claim) (sent sending, err error) {
	if _, err := h.untilStart(c); err != nil {
		return sent, err
	}
	if err := h.slots.Acquire(ctx, h.slotsFor(c)); err != nil {
		return sent, err
	}
	if sent, err = h.awaitTurn(ctx, global, c); err != nil {
		h.slots.Release(h.slotsFor(c))
	}
	return sent, err
}

func (h *host) finish(global *semaphore.Weighted, c claim) {
	global.Release(1)
	h.slots.Release(h.slotsFor(c))
}

// awaitTurn counts the interval from when a request has its global slot, since
// requests that had waited for one together would otherwise start together.
func (h *host) awaitTurn(ctx context.Context, global *semaphore.Weighted, c claim) (sending, error) {
	if err := h.turn.Acquire(ctx, 1); err != nil {
		return sending{}, err
	}
	defer h.turn.Release(1)
	h.mu.Lock()
	interval := h.pace.intervalFor(c.refused)
	h.mu.Unlock()
	for {
		wait, err := h.untilStart(c)
		if err == nil {
			err = Sleep(ctx, wait)
		}
		if err == nil {
			err = global.Acquire(ctx, 1)
		}
		if err != nil {
			return sending{}, err
		}
		// The host may have asked for a pause in the meantime.
		if wait, err := h.untilStart(c); wait <= 0 && err == nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.pace.send(interval, c.refused), nil
		}
		global.Release(1)
	}
}

// untilStart returns an error if the address is not to be asked for at all.
func (h *host) untilStart(c claim) (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch reason := h.refusals.givenUp[c.section]; {
	case h.givenUp != nil:
		return 0, h.givenUp
	case reason != nil:
		return 0, reason
	}
	return time.Until(h.pace.nextStart(c.refused)), nil
}

// untilPaused returns a context that ends as soon as the host is paused for more than a moment.
func (h *host) untilPaused(ctx context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.impatient == nil {
		h.impatient = map[context.Context]context.CancelCauseFunc{}
	}
	h.impatient[ctx] = cancel
	h.turnAwayImpatient()
	return ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.impatient, ctx)
		cancel(nil)
	}
}

// turnAwayImpatient needs h.mu held.
func (h *host) turnAwayImpatient() {
	if time.Until(h.pace.pausedUntil) > briefPause {
		for _, cancel := range h.impatient {
			cancel(errNotWaitedFor)
		}
	}
}

// recordTimeouts counts the attempts in a row that ran out of time.
func (h *host) recordTimeouts(resp *Response, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case errors.Is(err, errTimeout) || err == nil && resp.stalled:
		if h.timeouts++; h.timeouts == h.maxTimeouts {
			h.givenUp = errKeepsTimingOut
		}
	case err == nil:
		h.timeouts = 0
	}
}
