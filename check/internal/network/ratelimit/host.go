package ratelimit

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// briefPause is as long as a request with NoWait waits for a host that has refused one.
	briefPause        = time.Second
	refusalsToGoAlone = 2
	maxScopes         = 16
)

// A host is the queue of one server or of one of its scopes, and what has been learned of it.
type host struct {
	opts   Options
	limits Limits
	// users and lastUsed are guarded by the Table.
	users    int
	lastUsed time.Time
	// places are held through all of a request's tries. If thousands took turns,
	// each would meet a refusal before any gave up.
	places *semaphore.Weighted
	// slots are held by the requests in flight. One that is sent alone acquires them all.
	slots *semaphore.Weighted
	// turn is held by the request that starts next, until it has started.
	turn *semaphore.Weighted

	mu         sync.Mutex
	pace       pace
	backend    backend
	breaker    breaker
	served     int
	lastServed time.Time // when the request was sent
	// refusedSince is the first refusal since the host last served a request,
	// and refusedSection is that of the last one which was not retried.
	refusedSince   time.Time
	refusedSection string
	// scopes are the sections that were refused for good while another was served.
	scopes []string
	// impatient holds the requests with NoWait that are under way.
	impatient map[*ticket]context.CancelCauseFunc
}

func newHost(opts Options, limits Limits) *host {
	concurrency := int64(limits.Concurrency)
	return &host{
		opts: opts, limits: limits, pace: pace{least: limits.Interval},
		places: semaphore.NewWeighted(concurrency), slots: semaphore.NewWeighted(concurrency),
		turn: semaphore.NewWeighted(1),
	}
}

// isAsGoodAsNew reports whether forgetting the host would change nothing that matters.
func (h *host) isAsGoodAsNew() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.breaker.isOpen() && h.pace.learned == 0 && time.Now().After(h.pace.nextStart(0))
}

// sectionOf returns the first segment of the path, such as "/search".
func sectionOf(u *url.URL) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	return "/" + first
}

// scopeOf returns the scope that an address is in, or "".
func (h *host) scopeOf(u *url.URL) (scope string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.limits.ScopeOf != nil {
		scope = h.limits.ScopeOf(u.Path)
	}
	if scope == "" && slices.Contains(h.scopes, sectionOf(u)) {
		return sectionOf(u)
	}
	return scope
}

// A ticket is one request's place at a host, and the refusals that it has met.
type ticket struct {
	address, section string
	noWait           bool
	refused          int
	// servedBefore is how many requests the host had served at the last refusal.
	servedBefore int
	// singledOut counts the times that the request was refused even alone, while others were served.
	singledOut int
	// isLastTry is set when the host has gone on serving others during a wait that it asked of this request.
	isLastTry bool
}

func (h *host) pass(ctx context.Context, req Request, send sender) (Reply, error) {
	t := &ticket{address: req.URL.RequestURI(), section: sectionOf(req.URL), noWait: req.NoWait}
	if req.NoWait {
		var stop func()
		ctx, stop = h.untilPaused(ctx, t)
		defer stop()
	}
	if h.places.Acquire(ctx, 1) != nil {
		return Reply{}, context.Cause(ctx)
	}
	defer h.places.Release(1)
	for {
		reply, next, err := h.try(ctx, t, send)
		if err == nil && next != done {
			err = h.awaitNextTry(ctx, t, reply, next)
		}
		if err != nil {
			return Reply{}, cmp.Or(context.Cause(ctx), err)
		}
		if next == done {
			return reply, nil
		}
	}
}

// try sends the request once.
func (h *host) try(ctx context.Context, t *ticket, send sender) (Reply, retryDecision, error) {
	slots := h.slotsFor(t)
	if err := h.slots.Acquire(ctx, slots); err != nil {
		return Reply{}, done, err
	}
	// The host is slowed down before these are given back, or the next in line would slip through.
	defer h.slots.Release(slots)
	if err := h.admit(t); err != nil {
		h.opts.Rejections.Add(1)
		return Reply{}, done, err
	}
	sent, err := h.awaitTurn(ctx, t)
	if err != nil {
		return Reply{}, done, err
	}
	reply, err := send()
	h.opts.InFlight.Release(1)
	return reply, h.record(t, sent, reply), err
}

// slotsFor also sends requests alone while the breaker is open, so that each waits for the trial before it.
func (h *host) slotsFor(t *ticket) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.refused >= refusalsToGoAlone || h.breaker.isOpen() {
		return int64(h.limits.Concurrency)
	}
	return 1
}

func (h *host) admit(t *ticket) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.breaker.admit(t)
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
		if err := Sleep(ctx, h.untilStart(t)); err != nil {
			return sending{}, err
		}
		if err := h.opts.InFlight.Acquire(ctx, 1); err != nil {
			return sending{}, err
		}
		// The host may have asked for a pause in the meantime.
		if h.untilStart(t) <= 0 {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.pace.send(interval, t.refused), nil
		}
		h.opts.InFlight.Release(1)
	}
}

func (h *host) untilStart(t *ticket) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.pace.nextStart(t.refused))
}

func (h *host) awaitNextTry(ctx context.Context, t *ticket, refusal Reply, next retryDecision) error {
	switch {
	case next == retryAfterDelay:
		refusedAt := time.Now()
		if err := Sleep(ctx, longestPause); err != nil {
			return err
		}
		t.isLastTry = h.hasServedSince(refusedAt)
		if t.isLastTry {
			return nil
		}
		return Sleep(ctx, refusal.RetryAfter-longestPause)
	case refusal.RetryAfter > 0:
		return nil // The whole host is paused.
	}
	return BeforeRetry(ctx, t.refused-1)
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
