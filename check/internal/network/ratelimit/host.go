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
	briefPause          = time.Second
	refusalsToSendAlone = 2
	maxScopes           = 16
)

// A host is the state of one server, or of one of its scopes. A request acquires
// its four semaphores in the order in which they are declared.
type host struct {
	name    string
	limiter *Limiter
	limits  Limits
	// users and lastUsed are guarded by the Limiter.
	users    int
	lastUsed time.Time

	// active is held through all of a request's tries. If thousands of requests
	// took turns instead, each would be refused before any gave up.
	active *semaphore.Weighted
	// slots are held by the requests in flight. One that is sent alone acquires them all.
	slots *semaphore.Weighted
	// starting is held by the request that starts next, while it waits out the interval.
	starting *semaphore.Weighted
	// inFlight is shared by all hosts.
	inFlight *semaphore.Weighted

	mu         sync.Mutex
	pacer      pacer
	flakiness  flakinessDetector
	breaker    breaker
	served     int
	lastServed time.Time // when the request was sent
	// refusedSince is the first refusal since the host last served a request,
	// and refusedSection is the section of the last one that was not retried.
	refusedSince   time.Time
	refusedSection string
	// scopes are the sections that were refused for good while another was served.
	scopes []string
	// noWaitRequests are those with [Request.NoWait] that have not ended.
	noWaitRequests map[*pendingRequest]context.CancelCauseFunc
}

func (l *Limiter) newHost(name string) *host {
	limits := l.opts.Limits(name)
	concurrency := int64(limits.Concurrency)
	return &host{
		name: name, limiter: l, limits: limits, pacer: pacer{configured: limits.Interval},
		active: semaphore.NewWeighted(concurrency), slots: semaphore.NewWeighted(concurrency),
		starting: semaphore.NewWeighted(1), inFlight: l.inFlight,
	}
}

// isInInitialState reports whether forgetting the host would change nothing that matters.
func (h *host) isInInitialState() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return !h.breaker.isOpen() && h.pacer.learned == 0 && time.Now().After(h.pacer.nextStart(0))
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

// A pendingRequest is a request on its way through a host's limits, with the refusals that it has met.
type pendingRequest struct {
	address, section string
	noWait           bool
	refusals         int
	// servedBefore is how many requests the host had served at the last refusal.
	servedBefore int
	// refusalsAlone counts the times that the request was refused even alone, while others were served.
	refusalsAlone int
	// isLastTry is set when the host has gone on serving others during a wait that it asked of this request.
	isLastTry bool
}

func (h *host) do(ctx context.Context, req Request, send sender) (Reply, error) {
	r := &pendingRequest{address: req.URL.RequestURI(), section: sectionOf(req.URL), noWait: req.NoWait}
	if req.NoWait {
		var stop func()
		ctx, stop = h.cancelOnPause(ctx, r)
		defer stop()
	}
	if h.active.Acquire(ctx, 1) != nil {
		return Reply{}, context.Cause(ctx)
	}
	defer h.active.Release(1)
	for {
		reply, next, err := h.try(ctx, r, send)
		if err == nil && next != done {
			err = h.awaitNextTry(ctx, r, reply, next)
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
func (h *host) try(ctx context.Context, r *pendingRequest, send sender) (Reply, retryDecision, error) {
	slots := h.slotsFor(r)
	if err := h.slots.Acquire(ctx, slots); err != nil {
		return Reply{}, done, err
	}
	// The host is slowed down before these are given back, or the next in line would slip through.
	defer h.slots.Release(slots)
	if err := h.admit(r); err != nil {
		h.limiter.rejections.Add(1)
		return Reply{}, done, err
	}
	sent, err := h.awaitStart(ctx, r)
	if err != nil {
		return Reply{}, done, err
	}
	reply, err := send()
	h.inFlight.Release(1)
	return reply, h.record(r, sent, reply), err
}

// slotsFor returns every slot for a request that was refused twice, to test for a limit on connections.
// It does so too while the breaker is open, so that each request waits for the outcome of the trial before it.
func (h *host) slotsFor(r *pendingRequest) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.refusals >= refusalsToSendAlone || h.breaker.isOpen() {
		return int64(h.limits.Concurrency)
	}
	return 1
}

func (h *host) admit(r *pendingRequest) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.breaker.admit(r)
}

// awaitStart waits out the interval, and acquires one of the slots that all hosts share. That is never
// held through a wait, so a paused host holds up no other. The interval counts from when the slot
// is acquired, since requests that had waited for a slot together would otherwise start together.
func (h *host) awaitStart(ctx context.Context, r *pendingRequest) (sendState, error) {
	if err := h.starting.Acquire(ctx, 1); err != nil {
		return sendState{}, err
	}
	defer h.starting.Release(1)
	h.mu.Lock()
	interval := h.pacer.intervalFor(r.refusals)
	h.mu.Unlock()
	for {
		if err := Sleep(ctx, h.untilStart(r)); err != nil {
			return sendState{}, err
		}
		if err := h.inFlight.Acquire(ctx, 1); err != nil {
			return sendState{}, err
		}
		// The host may have asked for a pause in the meantime.
		if h.untilStart(r) <= 0 {
			h.mu.Lock()
			defer h.mu.Unlock()
			return h.pacer.recordSent(interval, r.refusals), nil
		}
		h.inFlight.Release(1)
	}
}

func (h *host) untilStart(r *pendingRequest) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Until(h.pacer.nextStart(r.refusals))
}

func (h *host) awaitNextTry(ctx context.Context, r *pendingRequest, refusal Reply, next retryDecision) error {
	switch {
	case next == retryAfterDelay:
		refusedAt := time.Now()
		if err := Sleep(ctx, maxPause); err != nil {
			return err
		}
		r.isLastTry = h.hasServedSince(refusedAt)
		if r.isLastTry {
			return nil
		}
		return Sleep(ctx, refusal.RetryAfter-maxPause)
	case refusal.RetryAfter > 0:
		return nil // The whole host is paused.
	}
	return BackOff(ctx, r.refusals-1)
}

// hasServedSince goes by when requests were sent, since a refusal overtakes the replies that used up the limit.
func (h *host) hasServedSince(moment time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lastServed.After(moment)
}

// cancelOnPause returns a context that ends as soon as the host is paused for more than a moment.
func (h *host) cancelOnPause(ctx context.Context, r *pendingRequest) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.noWaitRequests == nil {
		h.noWaitRequests = map[*pendingRequest]context.CancelCauseFunc{}
	}
	h.noWaitRequests[r] = cancel
	h.cancelNoWaitRequests()
	return ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.noWaitRequests, r)
		cancel(nil)
	}
}

// cancelNoWaitRequests needs h.mu held.
func (h *host) cancelNoWaitRequests() {
	if time.Until(h.pacer.pausedUntil) > briefPause {
		for _, cancel := range h.noWaitRequests {
			cancel(errHostPaused)
		}
	}
}
