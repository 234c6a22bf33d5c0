package health

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/network/ratelimit"
)

const (
	maxKnownGood = 16
	// minLimitingHosts hosts have to answer 429, besides GitHub's, before a proxy is suspected of it.
	minLimitingHosts = 2
	// settleTime is how long after the last request no other is taken to follow, as a redirect's would.
	settleTime = 100 * time.Millisecond
)

// An Exchange is what came of one of the run's own requests.
type Exchange struct {
	URL    *url.URL
	Status int // 0 if there was no reply
	// Verified means that the reply came over TLS, with a good certificate.
	Verified bool
	// Repeatable means that a plain GET of URL is the same request.
	Repeatable bool
	// NameIsMissing means that the resolver has denied the host's name.
	NameIsMissing bool
}

// evidence is what the run's own requests have shown of the network.
type evidence struct {
	inFlight int
	lastEnd  time.Time
	// These number the latest requests that gave a verified reply, a verified success, and anything unverified.
	lastVerified, lastGood, lastUnverified sequence
	// Since the last check there has been a reply over http, and a name has been denied.
	usedPlain, missedName bool
	// refusing has, by scheme, a few hosts outside GitHub that have refused a request since any host served one.
	refusing map[string][]string
	// knownGood are addresses that were served, the latest last. Each is fetched again for
	// at most one passed check, so no host is asked much more often than its links need.
	knownGood    []*url.URL
	hadKnownGood bool
}

// Use notes that a request to a public host begins. Call end with what came of it.
func (p *Period) Use() (end func(Exchange)) {
	m := p.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	m.latest++
	m.inFlight++
	m.requestCheck(p.first)
	return func(e Exchange) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.latest++
		m.inFlight--
		m.lastEnd = time.Now()
		if !p.HasEnded() {
			p.record(e)
		}
	}
}

// record needs the monitor's lock held.
func (p *Period) record(e Exchange) {
	m := p.monitor
	host, scheme := e.URL.Host, e.URL.Scheme
	if e.Verified {
		m.lastVerified = m.latest
	} else {
		m.lastUnverified = m.latest
	}
	m.countFailure(e.Status == 0 || e.Status >= http.StatusBadRequest)
	m.missedName = m.missedName || e.NameIsMissing
	if e.Status == 0 {
		return
	}
	delete(p.failing, host)
	m.usedPlain = m.usedPlain || scheme == "http"
	switch refusing := m.refusing[scheme]; {
	case !isRefusal(e.Status):
		delete(m.refusing, scheme)
	case len(refusing) < minLimitingHosts && !slices.Contains(refusing, host) && !strings.Contains(host, "github"):
		m.refusing[scheme] = append(refusing, host)
	}
	if e.Status/100 != 2 || host == KnownHost {
		return
	}
	if e.Verified {
		m.lastGood = m.latest
	}
	if e.Repeatable {
		others := slices.DeleteFunc(m.knownGood, func(u *url.URL) bool { return u.Host == host })
		m.knownGood = others[max(len(others)-maxKnownGood+1, 0):]
		m.knownGood = append(m.knownGood, e.URL)
		m.hadKnownGood = true
	}
}

// A checkStart is the state of the evidence when a check began.
type checkStart struct {
	at                     time.Time
	latest, lastUnverified sequence
	usedPlain, missedName  bool
}

func (m *Monitor) beginCheck() checkStart {
	m.mu.Lock()
	defer m.mu.Unlock()
	began := checkStart{time.Now(), m.latest, m.lastUnverified, m.usedPlain, m.missedName}
	m.usedPlain = false
	m.missedName = false
	return began
}

// isOnlyBusy tells a refusal by the known host from a proxy that has failed, which refuses other hosts too.
func (m *Monitor) isOnlyBusy(err error, scheme string) bool {
	wrong, answered := errors.AsType[*wrongAnswerError](err)
	if !answered || !isRefusal(wrong.status) {
		return false
	}
	_ = ratelimit.Sleep(m.ctx, pollInterval) // The refusals of other hosts may be just behind this one.
	m.mu.Lock()
	defer m.mu.Unlock()
	others := len(m.refusing[scheme])
	if wrong.status == http.StatusTooManyRequests {
		return others < minLimitingHosts
	}
	return others == 0
}

// doOtherHostsAnswer reports whether another host shows that the network works. Where something
// forges the known host's answers, it could forge any failure, so only a success will do.
func (m *Monitor) doOtherHostsAnswer(ctx context.Context, began checkStart, suspectsForgery bool) bool {
	for {
		m.mu.Lock()
		hasSucceeded := m.lastGood >= began.latest
		hasReplied := !suspectsForgery && m.lastVerified > began.lastUnverified
		isIdle := m.inFlight == 0 && time.Since(m.lastEnd) >= settleTime
		m.mu.Unlock()
		hasTimedOut := time.Since(began.at) >= m.opts.Timeout+settleTime
		if hasSucceeded || hasReplied {
			return true
		}
		if isIdle || hasTimedOut || ratelimit.Sleep(ctx, pollInterval) != nil {
			return m.refetchKnownGood(ctx)
		}
	}
}

// refetchKnownGood reports whether an address that was served still is.
// If each has passed a check and none is left to fetch, it assumes that the network is up.
func (m *Monitor) refetchKnownGood(ctx context.Context) bool {
	m.mu.Lock()
	if len(m.knownGood) == 0 {
		defer m.mu.Unlock()
		return m.hadKnownGood
	}
	known := m.knownGood[len(m.knownGood)-1]
	m.knownGood = m.knownGood[:len(m.knownGood)-1]
	m.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, m.opts.Timeout)
	defer cancel()
	answer, err := m.opts.Get(ctx, known)
	if err == nil && known.Scheme == "http" {
		err = m.verifyNotCatchAll(ctx, known, answer)
	}
	if err == nil && answer.isOK() {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.knownGood = slices.Insert(m.knownGood, 0, known)
	return false
}
