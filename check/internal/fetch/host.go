package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	// A host is given up on after this many timeouts in a row for each of its
	// slots, so that one round of slow pages does not condemn the rest.
	timeoutRounds  = 2
	fewestTimeouts = 6
	// maxRefusals is how many requests in a row may end in 429 despite their retries.
	maxRefusals = 3
)

// A host is one server's queue, and what has been learned of its health.
type host struct {
	// visits limits the requests that start here, through all their retries. If
	// thousands took turns, each would meet a refusal before any gave up.
	visits      *semaphore.Weighted
	slots       *semaphore.Weighted
	pace        *rate.Limiter
	maxTimeouts int

	mu          sync.Mutex
	pausedUntil time.Time
	timeouts    int
	refusals    int
	givenUp     error
}

func newHost(limits Limits) *host {
	return &host{
		visits:      semaphore.NewWeighted(int64(limits.Concurrency)),
		slots:       semaphore.NewWeighted(int64(limits.Concurrency)),
		pace:        rate.NewLimiter(rate.Every(limits.Interval), 1),
		maxTimeouts: max(timeoutRounds*limits.Concurrency, fewestTimeouts),
	}
}

// acquire waits until a request may start. The global slot comes last and is
// never held through a wait, so a slow host holds up no other.
func (h *host) acquire(ctx context.Context, global *semaphore.Weighted) (release func(), err error) {
	if err := h.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := h.acquireGlobal(ctx, global); err != nil {
		h.slots.Release(1)
		return nil, err
	}
	return func() { global.Release(1); h.slots.Release(1) }, nil
}

func (h *host) acquireGlobal(ctx context.Context, global *semaphore.Weighted) error {
	for {
		if err := h.awaitTurn(ctx); err != nil {
			return err
		}
		if err := global.Acquire(ctx, 1); err != nil {
			return err
		}
		// The host may have asked for a pause in the meantime.
		if wait, givenUp := h.state(); wait <= 0 && givenUp == nil {
			return nil
		}
		global.Release(1)
	}
}

func (h *host) awaitTurn(ctx context.Context) error {
	wait, givenUp := h.state()
	if givenUp != nil {
		return givenUp
	}
	if wait > 0 {
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
	return h.pace.Wait(ctx)
}

func (h *host) state() (wait time.Duration, givenUp error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.pausedUntil), h.givenUp
}

func (h *host) pause(wait time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until := time.Now().Add(wait); until.After(h.pausedUntil) {
		h.pausedUntil = until
	}
}

// record notes how one attempt went.
func (h *host) record(resp *Response, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case errors.Is(err, errTimeout) || err == nil && resp.stalled:
		if h.timeouts++; h.timeouts == h.maxTimeouts {
			h.givenUp = fmt.Errorf("%w, time after time, so the host was given up on", errTimeout)
		}
	case errors.Is(err, errNoNetwork):
		h.givenUp = err
	case err == nil:
		h.timeouts = 0
		if resp.Status != http.StatusTooManyRequests {
			h.refusals = 0
		}
	}
}

// refused notes a request that ended in 429 after all its retries.
func (h *host) refused() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.refusals++; h.refusals == maxRefusals {
		h.givenUp = errRateLimited
	}
}

func (h *host) giveUp(reason error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.givenUp = reason
}
