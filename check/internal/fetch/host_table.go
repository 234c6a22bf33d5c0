package fetch

import (
	"maps"
	"net/url"
	"strings"
	"sync"

	"github.com/linkvet/linkvet/check/internal/health"
)

// fewestHostsToPrune is how large the table grows before it is first pruned.
const fewestHostsToPrune = 4096

// A hostTable holds the hosts that are in use, and those of which something has been learned.
type hostTable struct {
	limits func(hostname string) Limits

	mu sync.Mutex
	// period is when the hosts were met. What a sick network showed of them ends with it.
	period  *health.Period
	byName  map[string]*host
	pruneAt int
}

func (t *hostTable) use(period *health.Period, u *url.URL) *host {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.period != period {
		t.period, t.byName = period, map[string]*host{}
	}
	name := strings.ToLower(u.Host)
	h := t.byName[name]
	if h == nil {
		t.prune()
		h = newHost(period, t.limits(strings.ToLower(u.Hostname())))
		t.byName[name] = h
	}
	h.users++
	return h
}

func (t *hostTable) release(h *host) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h.users--
}

func (t *hostTable) prune() {
	if len(t.byName) >= max(t.pruneAt, fewestHostsToPrune) {
		maps.DeleteFunc(t.byName, func(_ string, h *host) bool { return h.users == 0 && h.isAsGoodAsNew() })
		t.pruneAt = 2 * len(t.byName)
	}
}
