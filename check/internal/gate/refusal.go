package gate

import (
	"cmp"
	"maps"
	"net/http"
	"time"
)

const (
	// maxTries is how often an address is asked for while it is refused. Only a
	// host that names its waits, or has plainly run out of allowance, gets more.
	maxTries      = 5
	maxWaits      = 10
	maxSingledOut = 3
	// strangerPatience is how long a host that has never served may refuse everything.
	strangerPatience = 20 * time.Second

	// Once patience has run out, giving up takes this many new addresses that are
	// refused too. Unless the refusals were in as many sections of the site, only
	// their sections are given up on.
	maxLinksLost = 3
)

// refusals are a host's 429s and 503s since it last served a request.
type refusals struct {
	served    int // in all
	since     time.Time
	sections  map[string]error
	reason    error // for the latest refusal
	linksLost int
	givenUp   map[string]error // by section
}

// A sequel is what follows a reply.
type sequel uint8

const (
	stands sequel = iota
	triesAgain
	// sitsOutItsWait leaves the rest of the host going.
	sitsOutItsWait
)

func againIf(worthIt bool) sequel {
	if worthIt {
		return triesAgain
	}
	return stands
}

// record learns from a reply.
func (h *host) record(t *ticket, sent sending, reply Reply) sequel {
	h.mu.Lock()
	defer h.mu.Unlock()
	if reply.TimedOut {
		h.timeouts++
		if h.timeouts == max(timeoutRounds*int(h.concurrency), fewestTimeouts) {
			h.givenUp = errKeepsTimingOut
		}
	} else if reply.Status != 0 {
		h.timeouts = 0
	}
	switch {
	case reply.Status == 0 || reply.IsFinal:
	case IsRefusal(reply.Status):
		return h.recordRefusal(t, sent, reply)
	default:
		h.backend.recordServed(sent)
		h.pace.recordServed(sent)
		h.lastServed = sent.at
		h.refusals = refusals{served: h.refusals.served + 1, givenUp: h.refusals.givenUp}
	}
	return stands
}

// recordRefusal needs h.mu held.
func (h *host) recordRefusal(t *ticket, sent sending, reply Reply) sequel {
	wait, isLimit, r := reply.RetryAfter, reply.Status == http.StatusTooManyRequests, &h.refusals
	r.add(t.section, isLimit)
	othersServed := t.refused > 0 && t.servedBefore != r.served
	if othersServed && t.refused >= refusalsToGoAlone {
		t.singledOut++
	}
	hasStopped := t.refused > 0 && !othersServed && (isLimit || t.singledOut == 0)
	t.refused, t.servedBefore = t.refused+1, r.served

	switch {
	case wait > h.opts.MaxWait || time.Since(r.since) > r.patience(h.opts.MaxWait, wait > 0):
		if t.refused == 1 {
			h.givenUp = cmp.Or(h.givenUp, r.loseLink())
		}
		return stands
	case wait > longestPause && t.refused > 1:
		// So long a pause is not made twice for one address. If the limit is the
		// host's, the next new address is refused too, and pauses it.
		if t.refused > maxWaits || t.isLastTry {
			return stands
		}
		return sitsOutItsWait
	case !isLimit && wait == 0 && h.backend.explains(sent):
		h.pace.forget()
		return againIf(!t.noWait && t.refused < maxTries)
	case hasStopped && wait == 0:
		h.pace.recordStopped(sent)
	case t.singledOut == 0:
		h.pace.recordRefused(sent, wait)
	}
	h.pace.pause(wait)
	h.turnAwayImpatient()

	switch {
	case t.noWait:
		return stands
	case t.singledOut >= maxSingledOut || t.singledOut > 0 && !isLimit && t.refused >= maxTries:
		h.pace.forget()
		return stands
	case wait > 0:
		return againIf(t.refused <= maxWaits)
	}
	return againIf(t.refused < maxTries || isLimit && r.served > 0)
}

// patience returns how long the host may refuse everything. A limit that is
// counted by the minute needs more than a minute to show its end.
func (r *refusals) patience(maxWait time.Duration, namesWaits bool) time.Duration {
	if r.served == 0 && !namesWaits {
		return min(maxWait, strangerPatience)
	}
	return maxWait + maxWait/2
}

func (r *refusals) add(section string, isLimit bool) {
	if r.sections == nil {
		r.since, r.sections = time.Now(), map[string]error{}
	}
	r.reason = errRateLimited
	if !isLimit {
		r.reason = errUnavailable
	}
	if len(r.sections) < maxLinksLost {
		r.sections[section] = r.reason
	}
}

// loseLink returns the reason to give the whole host up, if there is one now.
func (r *refusals) loseLink() error {
	r.linksLost++
	if r.linksLost < maxLinksLost {
		return nil
	}
	if len(r.sections) == maxLinksLost {
		return r.reason
	}
	maps.Copy(r.sections, r.givenUp)
	*r = refusals{served: r.served, givenUp: r.sections}
	return nil
}
