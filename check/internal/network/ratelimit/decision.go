package ratelimit

import (
	"net/http"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// maxTries is how often an address is asked for while it is refused. A host that
	// sends Retry-After gets maxWaits, and one that answers 429 after serving others is retried up to MaxWait.
	maxTries         = 5
	maxWaits         = 10
	maxRefusalsAlone = 3
	// maxWaitIfNeverServed is how long a host that has never served may refuse everything.
	maxWaitIfNeverServed = 20 * time.Second

	// The breaker opens after this many failed addresses for each of the host's
	// slots, since a few pages that hang end up holding all the slots.
	failuresPerSlot = 2
	minFailures     = 6
	// failuresAfterMaxWait open it on a host whose refusals have already been waited out.
	failuresAfterMaxWait = 3
)

// A retryDecision is what follows a reply.
type retryDecision uint8

const (
	done retryDecision = iota
	retry
	// retryAfterDelay makes only this request wait, while the host's others go on.
	retryAfterDelay
)

func retryIf(isWorthIt bool) retryDecision {
	if isWorthIt {
		return retry
	}
	return done
}

// record updates the host's state with a reply, and decides what becomes of the request.
func (h *host) record(r *pendingRequest, sent sendState, reply Reply) retryDecision {
	h.mu.Lock()
	defer h.mu.Unlock()
	threshold := max(failuresPerSlot*h.limits.Concurrency, minFailures)
	switch {
	case reply.Failure == nil:
		if reply.Status != 0 {
			h.breaker = breaker{}
			h.recordServed(r, sent)
		}
	case IsRefusal(reply.Status):
		if h.refusedSince.IsZero() {
			h.refusedSince = time.Now()
		}
		if h.exceedsMaxWait(reply.RetryAfter) {
			threshold = failuresAfterMaxWait
		} else if next := h.recordRefusal(r, sent, reply); next != done || r.noWait {
			return next
		}
		h.refusedSection = r.section
		h.breaker.recordFailure(r, &RejectedError{*reply.Failure}, threshold)
	// Quick failures of a host that has never served open no breaker: it is most likely dead, and they cost no wait.
	case h.served > 0 || reply.Failure.Reason == verdict.Timeout:
		h.breaker.recordFailure(r, &RejectedError{*reply.Failure}, threshold)
		if h.breaker.isOpen() {
			h.pacer.pause(backoff(time.Second, h.breaker.trials, maxPause) - reply.Took)
		}
	}
	return done
}

// The methods below need h.mu held.

func (h *host) recordServed(r *pendingRequest, sent sendState) {
	h.flakiness.recordServed(sent)
	h.pacer.recordServed(sent)
	h.served++
	h.lastServed = sent.at
	h.refusedSince = time.Time{}
	if h.refusedSection != "" && h.refusedSection != r.section {
		h.scopes = append(h.scopes[max(len(h.scopes)-maxScopes+1, 0):], h.refusedSection)
	}
	h.refusedSection = ""
}

// exceedsMaxWait reports whether the host would have refused everything for too long by the end
// of a wait. It allows half as much again as MaxWait, as a limit per minute takes over a minute to show its end.
func (h *host) exceedsMaxWait(wait time.Duration) bool {
	maxWait := h.limiter.opts.MaxWait
	limit := maxWait + maxWait/2
	if h.served == 0 && wait == 0 {
		limit = min(maxWait, maxWaitIfNeverServed)
	}
	return wait > maxWait || time.Since(h.refusedSince)+wait > limit
}

func (h *host) recordRefusal(r *pendingRequest, sent sendState, reply Reply) retryDecision {
	wait := reply.RetryAfter
	isLimit := reply.Status == http.StatusTooManyRequests
	othersServed := r.refusals > 0 && r.servedBefore != h.served
	if othersServed && r.refusals >= refusalsToSendAlone {
		r.refusalsAlone++
	}
	mayBeHostWide := isLimit || r.refusalsAlone == 0
	hasStopped := r.refusals > 0 && !othersServed && mayBeHostWide
	r.refusals++
	r.servedBefore = h.served

	switch {
	case wait > maxPause && r.refusals > 1:
		// So long a pause is not made twice for one address. If the limit is the
		// host's, the next new address is refused too, and pauses it.
		if r.refusals > maxWaits || r.isLastTry {
			return done
		}
		h.announceWait(wait)
		return retryAfterDelay
	case !isLimit && wait == 0 && h.flakiness.recordUnavailable(sent):
		h.pacer.reset()
		return retryIf(!r.noWait && r.refusals < maxTries)
	case hasStopped && wait == 0:
		h.pacer.recordStopped(sent)
	case r.refusalsAlone == 0:
		h.pacer.recordRefused(sent, wait)
	}
	h.pacer.pause(wait)
	h.cancelNoWaitRequests()
	if wait > maxPause && !r.noWait {
		h.announceWait(wait)
	}

	isAddressDown := r.refusalsAlone > 0 && !isLimit && r.refusals >= maxTries
	switch {
	case r.noWait:
		return done
	case r.refusalsAlone >= maxRefusalsAlone || isAddressDown:
		h.pacer.reset()
		return done
	case wait > 0:
		return retryIf(r.refusals <= maxWaits)
	}
	isLimitThatEnds := isLimit && h.served > 0
	return retryIf(r.refusals < maxTries || isLimitThatEnds)
}

func (h *host) announceWait(wait time.Duration) {
	h.limiter.opts.Announce(h.name+" to allow more requests", time.Now().Add(wait))
}
