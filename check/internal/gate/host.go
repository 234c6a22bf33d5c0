package gate

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/internal/pause"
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
	opts  *Options
	users int // guarded by the Table
	// places are held through all of a request's tries. If thousands took turns,
	// each would meet a refusal before any gave up.
	places *semaphore.Weighted
	// company is shared by the requests in flight, unless one takes all of it to go alone.
	company *semaphore.Weighted
	// turn is held by the request that starts next, until it has started.
	turn        *semaphore.Weighted
	concurrency int64

	mu         sync.Mutex
	pace       pace
	backend    backend
	refusals   refusals
	lastServed time.Time // when the request was sent
	timeouts   int
	givenUp    error
	// impatient holds the requests with NoWait that are under way.
	impatient map[*ticket]context.CancelCauseFunc
}

func newHost(opts *Options, limits Limits) *host {
	concurrency := int64(limits.Concurrency)
	return &host{
		opts: opts, concurrency: concurrency, pace: pace{least: limits.Interval},
		places: semaphore.NewWeighted(concurrency), company: semaphore.NewWeighted(concurrency),
		turn: semaphore.NewWeighted(1),
	}
}

// isAsGoodAsNew reports whether forgetting the host would change nothing that matters.
func (h *host) isAsGoodAsNew() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.givenUp == nil && len(h.refusals.givenUp) == 0 && h.pace.learned == 0 && time.Now().After(h.pace.nextStart(0))
}

// A ticket is one request's place at a host, and the refusals that it has met.
type ticket struct {
	section string
	noWait  bool
	refused int
	// servedBefore is how many requests the host had served at the last refusal.
	servedBefore int
	// singledOut counts the times that the request was refused even alone, while others were served.
	singledOut int
	// isLastTry is set when the host has gone on serving others during a wait that it asked of this request.
	isLastTry bool
}

func (h *host) pass(ctx context.Context, req Request, send func() Reply) error {
	// Sites often limit one part, such as /search.
	section, _, _ := strings.Cut(strings.TrimPrefix(req.URL.Path, "/"), "/")
	t := &ticket{section: section, noWait: req.NoWait}
	if req.NoWait {
		var stop func()
		ctx, stop = h.untilPaused(ctx, t)
		defer stop()
	}
	if h.places.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer h.places.Release(1)
	for {
		reply, next, err := h.try(ctx, t, send)
		if err == nil && next != stands {
			err = h.awaitNextTry(ctx, t, reply, next)
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if next == stands {
			return nil
		}
	}
}

// try sends the request once.
func (h *host) try(ctx context.Context, t *ticket, send func() Reply) (Reply, sequel, error) {
	company := int64(1)
	if t.refused >= refusalsToGoAlone {
		company = h.concurrency
	}
	if err := h.company.Acquire(ctx, company); err != nil {
		return Reply{}, stands, err
	}
	// The host is slowed down before this is given back, or the next in line would slip through.
	defer h.company.Release(company)
	sent, err := h.awaitTurn(ctx, t)
	if err != nil {
		return Reply{}, stands, err
	}
	reply := send()
	h.opts.InFlight.Release(1)
	return reply, h.record(t, sent, reply), nil
}

// awaitTurn ends with a slot among those in flight. That comes last and is never
// held through a wait, so a slow host holds up no other. The interval counts from
// then, since requests that had waited for a slot together would otherwise start together.
func (h *host) awaitTurn(ctx context.Context, t *ticket) (sending, error) {
	if err := h.turn.Acquire(ctx, 1); err != nil {
		return sending{}, err
	}
	defer h.turn.Release(1)
	h.mu.Lock()
	interval := h.pace.intervalFor(t.refused)
	h.mu.Unlock()
	for {
		wait, err := h.untilStart(t)
		if err == nil {
			err = pause.For(ctx, wait)
		}
		if err == nil {
			err = h.opts.InFlight.Acquire(ctx, 1)
		}
		if err != nil {
			return sending{}, err
		}
		// The host may have asked for a pause in the meantime.
		if wait, err := h.untilStart(t); wait <= 0 && err == nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.pace.send(interval, t.refused), nil
		}
		h.opts.InFlight.Release(1)
	}
}

// untilStart returns an error if the address is not to be asked for at all.
func (h *host) untilStart(t *ticket) (time.Duration, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.pace.nextStart(t.refused)), cmp.Or(h.givenUp, h.refusals.givenUp[t.section])
}

func (h *host) awaitNextTry(ctx context.Context, t *ticket, refusal Reply, next sequel) error {
	switch {
	case next == sitsOutItsWait:
		refusedAt := time.Now()
		if err := pause.For(ctx, longestPause); err != nil {
			return err
		}
		t.isLastTry = h.hasServedSince(refusedAt)
		if t.isLastTry {
			return nil
		}
		return pause.For(ctx, refusal.RetryAfter-longestPause)
	case refusal.RetryAfter > 0:
		return nil // The whole host is paused.
	}
	return pause.BeforeRetry(ctx, t.refused-1)
}

// hasServedSince goes by when requests were sent, since a refusal overtakes the replies that used up the limit.
func (h *host) hasServedSince(moment time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lastServed.After(moment)
}

// untilPaused returns a context that ends as soon as the host is paused for more than a moment.
func (h *host) untilPaused(ctx context.Context, t *ticket) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.impatient == nil {
		h.impatient = map[*ticket]context.CancelCauseFunc{}
	}
	h.impatient[t] = cancel
	h.turnAwayImpatient()
	return ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.impatient, t)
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
