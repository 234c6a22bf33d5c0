package ratelimit

import (
	"net/http"
	"time"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// maxTries is how often an address is asked for while it is refused. Only a
	// host that names its waits, or has plainly run out of allowance, gets more.
	maxTries      = 5
	maxWaits      = 10
	maxSingledOut = 3
	// strangerPatience is how long a host that has never served may refuse everything.
	strangerPatience = 20 * time.Second

	// The breaker opens after this many failed addresses for each of the host's
	// slots, since a few pages that hang end up holding all the slots.
	failuresPerSlot = 2
	fewestFailures  = 6
	// failuresPastPatience open it on a host whose refusals have already been waited out.
	failuresPastPatience = 3
)

// A retryDecision is what follows a reply.
type retryDecision uint8

const (
	done retryDecision = iota
	retry
	// retryAfterDelay leaves the rest of the host going.
	retryAfterDelay
)

func retryIf(isWorthIt bool) retryDecision {
	if isWorthIt {
		return retry
	}
	return done
}

// record learns from a reply.
func (h *host) record(t *ticket, sent sending, reply Reply) retryDecision {
	h.mu.Lock()
	defer h.mu.Unlock()
	threshold := max(failuresPerSlot*h.limits.Concurrency, fewestFailures)
	switch {
	case reply.Failure == nil:
		if reply.Status != 0 {
			h.breaker = breaker{}
			h.recordServed(t, sent)
		}
	case IsRefusal(reply.Status):
		if h.refusedSince.IsZero() {
			h.refusedSince = time.Now()
		}
		if h.isPastPatience(reply.RetryAfter) {
			threshold = failuresPastPatience
		} else if next := h.recordRefusal(t, sent, reply); next != done || t.noWait {
			return next
		}
		h.refusedSection = t.section
		h.breaker.recordFailure(t, &RejectedError{*reply.Failure}, threshold)
	// A host that has failed from the start is no outage to wait out, and quick failures cost little.
	case h.served > 0 || reply.Failure.Reason == verdict.Timeout:
		h.breaker.recordFailure(t, &RejectedError{*reply.Failure}, threshold)
		if h.breaker.isOpen() {
			h.pace.pause(Backoff(time.Second, h.breaker.trials, longestPause) - reply.Took)
		}
	}
	return done
}

// The methods below need h.mu held.

func (h *host) recordServed(t *ticket, sent sending) {
	h.backend.recordServed(sent)
	h.pace.recordServed(sent)
	h.served++
	h.lastServed = sent.at
	h.refusedSince = time.Time{}
	if h.refusedSection != "" && h.refusedSection != t.section {
		h.scopes = append(h.scopes[max(len(h.scopes)-maxScopes+1, 0):], h.refusedSection)
	}
	h.refusedSection = ""
}

// isPastPatience reports whether the host would have refused everything for too long by the end
// of a wait. A limit that is counted by the minute needs more than a minute to show its end.
func (h *host) isPastPatience(wait time.Duration) bool {
	patience := h.opts.MaxWait + h.opts.MaxWait/2
	if h.served == 0 && wait == 0 {
		patience = min(h.opts.MaxWait, strangerPatience)
	}
	return wait > h.opts.MaxWait || time.Since(h.refusedSince)+wait > patience
}

func (h *host) recordRefusal(t *ticket, sent sending, reply Reply) retryDecision {
	wait := reply.RetryAfter
	isLimit := reply.Status == http.StatusTooManyRequests
	othersServed := t.refused > 0 && t.servedBefore != h.served
	if othersServed && t.refused >= refusalsToGoAlone {
		t.singledOut++
	}
	hasStopped := t.refused > 0 && !othersServed && (isLimit || t.singledOut == 0)
	t.refused++
	t.servedBefore = h.served

	switch {
	case wait > longestPause && t.refused > 1:
		// So long a pause is not made twice for one address. If the limit is the
		// host's, the next new address is refused too, and pauses it.
		if t.refused > maxWaits || t.isLastTry {
			return done
		}
		return retryAfterDelay
	case !isLimit && wait == 0 && h.backend.explains(sent):
		h.pace.forget()
		return retryIf(!t.noWait && t.refused < maxTries)
	case hasStopped && wait == 0:
		h.pace.recordStopped(sent)
	case t.singledOut == 0:
		h.pace.recordRefused(sent, wait)
	}
	h.pace.pause(wait)
	h.turnAwayImpatient()

	isAddressDown := t.singledOut > 0 && !isLimit && t.refused >= maxTries
	switch {
	case t.noWait:
		return done
	case t.singledOut >= maxSingledOut || isAddressDown:
		h.pace.forget()
		return done
	case wait > 0:
		return retryIf(t.refused <= maxWaits)
	}
	return retryIf(t.refused < maxTries || isLimit && h.served > 0)
}
