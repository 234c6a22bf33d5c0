package fetch

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strings"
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

// waits are the refusals that one address of a visit has met.
type waits struct {
	refused int
	// servedBefore is how many requests the host had served at the last refusal.
	servedBefore int
	// singledOut counts the times that the address was refused even alone, while others were served.
	singledOut int
	// isLastTry is set when the host has gone on serving others during a wait that it asked of this address.
	isLastTry bool
}

func asksToSlowDown(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// sectionOf returns the first segment of a path. Sites often limit one part, such as /search.
func sectionOf(u *url.URL) string {
	section, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	return section
}

func (h *host) recordServed(sent sending) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pace.recordServed(sent)
	h.lastServed = sent.at
	h.refusals = refusals{served: h.refusals.served + 1, givenUp: h.refusals.givenUp}
}

// recordRefusal slows the host down, and reports whether the visit should try again.
func (v *visit) recordRefusal(h *host, sent sending, resp *Response) (again bool) {
	wait, named := RetryAfter(resp.Header)
	h.mu.Lock()
	defer h.mu.Unlock()
	r := &h.refusals
	r.add(resp)
	othersServed := v.refused > 0 && v.servedBefore != r.served
	if othersServed && v.refused >= refusalsToGoAlone {
		v.singledOut++
	}
	isLimit := resp.Status == http.StatusTooManyRequests
	hasStopped := v.refused > 0 && !othersServed && (isLimit || v.singledOut == 0)
	v.refused, v.servedBefore = v.refused+1, r.served

	if wait > v.opts.MaxWait || time.Since(r.since) > r.patience(v.opts.MaxWait, named) {
		if v.refused == 1 {
			h.givenUp = cmp.Or(h.givenUp, r.loseLink())
		}
		return false
	}
	if wait > longestPause && v.refused > 1 {
		// So long a pause is not made twice for one address. If the limit is the
		// host's, the next new address is refused too, and pauses it.
		resp.ownWait = wait
		return v.refused <= maxWaits && !v.isLastTry
	}
	if hasStopped && !named {
		h.pace.recordStopped(sent)
	} else if v.singledOut == 0 {
		h.pace.recordRefused(sent, wait)
	}
	h.pace.pause(wait)
	h.turnAwayImpatient()

	switch {
	case v.req.NoWait:
		return false
	case v.singledOut >= maxSingledOut || v.singledOut > 0 && !isLimit && v.refused >= maxTries:
		h.pace.forget()
		return false
	case named:
		return v.refused <= maxWaits
	}
	return v.refused < maxTries || isLimit && r.served > 0
}

// hasServedSince goes by when requests were sent, since a refusal overtakes the replies that used up the limit.
func (h *host) hasServedSince(moment time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.lastServed.After(moment)
}

// patience returns how long the host may refuse everything. A limit that is
// counted by the minute needs more than a minute to show its end.
func (r *refusals) patience(maxWait time.Duration, namesWaits bool) time.Duration {
	if r.served == 0 && !namesWaits {
		return min(maxWait, strangerPatience)
	}
	return maxWait + maxWait/2
}

func (r *refusals) add(resp *Response) {
	if r.sections == nil {
		r.since, r.sections = time.Now(), map[string]error{}
	}
	r.reason = errRateLimited
	if resp.Status == http.StatusServiceUnavailable {
		r.reason = errUnavailable
	}
	if len(r.sections) < maxLinksLost {
		r.sections[sectionOf(resp.URL)] = r.reason
	}
}

// loseLink returns the reason to give the whole host up, if there is one now.
func (r *refusals) loseLink() error {
	if r.linksLost++; r.linksLost < maxLinksLost {
		return nil
	}
	if len(r.sections) == maxLinksLost {
		return r.reason
	}
	maps.Copy(r.sections, r.givenUp)
	*r = refusals{served: r.served, givenUp: r.sections}
	return nil
}
