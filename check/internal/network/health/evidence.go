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

// signs are what some requests have shown.
type signs struct {
	// replied and succeeded count only what came over verified TLS.
	replied, succeeded bool
	// usedPlain means that there was a reply over http, and missedName that a name was denied.
	usedPlain, missedName bool
}

// evidence is what the run's own requests have shown of the network.
type evidence struct {
	inFlight int
	lastEnd  time.Time
	// latest is from the last request to end, and recent from those since a check last began.
	latest, recent signs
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
	m.inFlight++
	m.latest.succeeded = false // This request may fare otherwise.
	p.latest = p.next
	if p.first == nil {
		p.first = p.next
		p.want(p.first)
	}
	return func(e Exchange) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.inFlight--
		m.lastEnd = time.Now()
		p.latest = p.next
		if !p.HasEnded() {
			p.record(e)
		}
	}
}

// record needs the monitor's lock held.
func (p *Period) record(e Exchange) {
	m := p.monitor
	host, scheme := e.URL.Host, e.URL.Scheme
	isServedByOther := e.Status/100 == 2 && host != KnownHost
	m.latest = signs{replied: e.Verified, succeeded: e.Verified && isServedByOther}
	m.recent.replied = m.recent.replied || m.latest.replied
	m.recent.succeeded = m.recent.succeeded || m.latest.succeeded
	m.recent.missedName = m.recent.missedName || e.NameIsMissing
	m.countFailure(e.Status == 0 || e.Status >= http.StatusBadRequest)
	if e.Status == 0 {
		return
	}
	delete(p.failing, host)
	m.recent.usedPlain = m.recent.usedPlain || scheme == "http"
	switch refusing := m.refusing[scheme]; {
	case !isRefusal(e.Status):
		delete(m.refusing, scheme)
	case len(refusing) < minLimitingHosts && !slices.Contains(refusing, host) && !strings.Contains(host, "github"):
		m.refusing[scheme] = append(refusing, host)
	}
	if isServedByOther && e.Repeatable {
		others := slices.DeleteFunc(m.knownGood, func(u *url.URL) bool { return u.Host == host })
		m.knownGood = others[max(len(others)-maxKnownGood+1, 0):]
		m.knownGood = append(m.knownGood, e.URL)
		m.hadKnownGood = true
	}
}

// takeSigns returns those since the last check began.
func (m *Monitor) takeSigns() signs {
	m.mu.Lock()
	defer m.mu.Unlock()
	taken := m.recent
	m.recent = m.latest
	return taken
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
func (m *Monitor) doOtherHostsAnswer(ctx context.Context, began time.Time, suspectsForgery bool) bool {
	for {
		m.mu.Lock()
		recent := m.recent
		isIdle := m.inFlight == 0 && time.Since(m.lastEnd) >= settleTime
		m.mu.Unlock()
		if believesReply := recent.replied && !suspectsForgery; recent.succeeded || believesReply {
			return true
		}
		hasTimedOut := time.Since(began) >= m.opts.Timeout+settleTime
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
