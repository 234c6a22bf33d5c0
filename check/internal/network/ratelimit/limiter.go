package ratelimit

import (
	"context"
	"maps"
	"math"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// minHostsToPrune is how many hosts a Limiter holds before it first prunes them.
	minHostsToPrune = 4096
	// forgetAfter is how long a host has to be idle for its state to be dropped.
	forgetAfter = 10 * time.Minute
)

// Options configure a Limiter. All must be set.
type Options struct {
	Policy
	// Limits returns those of a lower-case host name.
	Limits func(hostname string) Limits
	// Concurrency is how many requests may be in flight, to whichever hosts.
	Concurrency int
}

// A Limiter holds the state of the hosts that are in use, and of those that have refused
// or failed requests. It is safe for concurrent use.
type Limiter struct {
	opts       Options
	inFlight   *semaphore.Weighted
	rejections atomic.Int64

	mu      sync.Mutex
	hosts   map[hostKey]*host
	pruneAt int
}

// A hostKey has no scope for the host as a whole.
type hostKey struct{ name, scope string }

// New returns a Limiter that knows nothing of any host yet.
func New(opts Options) *Limiter {
	return &Limiter{opts: opts, inFlight: semaphore.NewWeighted(int64(opts.Concurrency)), hosts: map[hostKey]*host{}}
}

// ForgetHosts is for when their failures may have been the network's.
func (l *Limiter) ForgetHosts() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.hosts)
}

// Rejections counts the requests that circuit breakers have rejected so far.
func (l *Limiter) Rejections() int64 { return l.rejections.Load() }

// ReserveSlot waits until another request could be sent, or ctx ends. The slot stays unused until release is called.
func (l *Limiter) ReserveSlot(ctx context.Context) (release func()) {
	if l.inFlight.Acquire(ctx, 1) != nil {
		return func() {}
	}
	return func() { l.inFlight.Release(1) }
}

// Do calls send when the request may go, and again after each refusal that is worth waiting out.
// If it returns nil, the reply from the last call is the result.
func (l *Limiter) Do(ctx context.Context, req Request, send func() Reply) error {
	h := l.acquire(req.URL, "")
	defer l.release(h)
	next := func() (Reply, error) { return h.do(ctx, req, func() (Reply, error) { return send(), nil }) }

	// The scope and the quota come before the host, so that a request which waits for them holds none of its slots.
	if name := h.scopeOf(req.URL); name != "" {
		scope := l.acquire(req.URL, name)
		defer l.release(scope)
		next = func() (Reply, error) { return scope.do(ctx, req, h.senderForScope(ctx, req, send)) }
	}
	if req.Quota != nil {
		return req.Quota.do(ctx, next)
	}
	_, err := next()
	return err
}

// senderForScope keeps to the host's limits, but hides failures from it, as they count against the scope.
func (h *host) senderForScope(ctx context.Context, req Request, send func() Reply) sender {
	return func() (reply Reply, err error) {
		_, err = h.do(ctx, req, func() (Reply, error) {
			reply = send()
			if reply.Failure != nil {
				return Reply{}, nil
			}
			return reply, nil
		})
		return reply, err
	}
}

// acquire returns the state of a host or of its scope, which is not pruned until it is released.
func (l *Limiter) acquire(u *url.URL, scope string) *host {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := hostKey{strings.ToLower(u.Host), scope}
	h := l.hosts[key]
	if h == nil || h.isStale() {
		l.prune()
		h = l.newHost(strings.ToLower(u.Hostname()))
		if scope != "" {
			h.inFlight = semaphore.NewWeighted(math.MaxInt64) // The host itself takes the real slot.
		}
		l.hosts[key] = h
	}
	h.users++
	return h
}

func (l *Limiter) release(h *host) {
	l.mu.Lock()
	defer l.mu.Unlock()
	h.users--
	h.lastUsed = time.Now()
}

func (l *Limiter) prune() {
	if len(l.hosts) < max(l.pruneAt, minHostsToPrune) {
		return
	}
	maps.DeleteFunc(l.hosts, func(_ hostKey, h *host) bool {
		isUnremarkable := h.users == 0 && h.isInInitialState()
		return isUnremarkable || h.isStale()
	})
	l.pruneAt = 2 * len(l.hosts)
}

// isStale needs the Limiter's lock held.
func (h *host) isStale() bool { return h.users == 0 && time.Since(h.lastUsed) > forgetAfter }

// IsServing reports whether a host has answered a request, and has not failed for several addresses since.
// One address that fails says nothing of the host.
func (l *Limiter) IsServing(u *url.URL) bool {
	h := l.acquire(u, "")
	defer l.release(h)
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.served > 0 && len(h.breaker.addresses) <= 1
}
