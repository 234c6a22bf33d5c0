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
	maxWitnesses = 16
	// fewestLimiting hosts have to answer 429, besides GitHub's, before a proxy is suspected of it.
	fewestLimiting = 2
	// quiet is how long after the last request no other is taken to follow, as a redirect's would.
	quiet = 100 * time.Millisecond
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
	underWay int
	lastEnd  time.Time
	// These are the latest uses that gave a verified reply, a verified success, and anything unverified.
	lastVerified, lastGood, lastUnverified mark
	// Since the last test there has been a reply over http, and a name has been denied.
	usedPlain, missedName bool
	// refusing has, by scheme, a few hosts outside GitHub that have refused a request since any host served one.
	refusing map[string][]string
	// witnesses are addresses that were served, the latest last. Each is good for
	// one test, so no host is asked much more often than its links need.
	witnesses  []*url.URL
	hadWitness bool
}

// Use notes that a request to a public host begins. Call end with what came of it.
func (p *Period) Use() (end func(Exchange)) {
	m := p.monitor
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used++
	m.underWay++
	m.test(p.first)
	return func(e Exchange) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.used++
		m.underWay, m.lastEnd = m.underWay-1, time.Now()
		if !p.HasEnded() {
			p.record(e)
		}
	}
}

// record needs the monitor's lock held.
func (p *Period) record(e Exchange) {
	m, host, scheme := p.monitor, e.URL.Host, e.URL.Scheme
	if e.Verified {
		m.lastVerified = m.used
	} else {
		m.lastUnverified = m.used
	}
	m.watchForBlip(e.Status == 0 || e.Status >= http.StatusBadRequest)
	m.missedName = m.missedName || e.NameIsMissing
	if e.Status == 0 {
		return
	}
	delete(p.failing, host)
	m.usedPlain = m.usedPlain || scheme == "http"
	switch refusing := m.refusing[scheme]; {
	case !isRefusal(e.Status):
		delete(m.refusing, scheme)
	case len(refusing) < fewestLimiting && !slices.Contains(refusing, host) && !strings.Contains(host, "github"):
		m.refusing[scheme] = append(refusing, host)
	}
	if e.Status/100 != 2 || host == KnownHost {
		return
	}
	if e.Verified {
		m.lastGood = m.used
	}
	if e.Repeatable {
		others := slices.DeleteFunc(m.witnesses, func(u *url.URL) bool { return u.Host == host })
		m.witnesses = others[max(len(others)-maxWitnesses+1, 0):]
		m.witnesses, m.hadWitness = append(m.witnesses, e.URL), true
	}
}

// A testStart is what a test has to account for.
type testStart struct {
	at                    time.Time
	used, lastUnverified  mark
	usedPlain, missedName bool
}

func (m *Monitor) beginTest() testStart {
	m.mu.Lock()
	defer m.mu.Unlock()
	began := testStart{time.Now(), m.used, m.lastUnverified, m.usedPlain, m.missedName}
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
	_ = ratelimit.Sleep(m.ctx, lull) // The refusals of other hosts may be just behind this one.
	m.mu.Lock()
	defer m.mu.Unlock()
	others := len(m.refusing[scheme])
	return others == 0 || wrong.status == http.StatusTooManyRequests && others < fewestLimiting
}

// isWitnessed reports whether another host shows that the network works. Where something
// forges the known host's answers, it could forge any failure, so only a success will do.
func (m *Monitor) isWitnessed(ctx context.Context, began testStart, suspectsForgery bool) bool {
	for {
		m.mu.Lock()
		witnessed := m.lastGood >= began.used || !suspectsForgery && m.lastVerified > began.lastUnverified
		isOver := m.underWay == 0 && time.Since(m.lastEnd) >= quiet || time.Since(began.at) >= m.opts.Timeout+quiet
		m.mu.Unlock()
		if witnessed {
			return true
		}
		if isOver || ratelimit.Sleep(ctx, lull) != nil {
			return m.askWitness(ctx)
		}
	}
}

// askWitness asks again for an address that was served. Once all have vouched for the network, their word stands.
func (m *Monitor) askWitness(ctx context.Context) bool {
	m.mu.Lock()
	if len(m.witnesses) == 0 {
		defer m.mu.Unlock()
		return m.hadWitness
	}
	witness := m.witnesses[len(m.witnesses)-1]
	m.witnesses = m.witnesses[:len(m.witnesses)-1]
	m.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, m.opts.Timeout)
	defer cancel()
	answer, err := m.opts.Ask(ctx, witness)
	if err == nil && answer.isOK() && (witness.Scheme == "https" || m.tellsPagesApart(ctx, witness, answer) == nil) {
		return true
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.witnesses = slices.Insert(m.witnesses, 0, witness)
	return false
}
