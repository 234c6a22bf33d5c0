package ratelimit

import (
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
	// fewestHostsToPrune is how large the table grows before it is first pruned.
	fewestHostsToPrune = 4096
	// What was learned of a host is forgotten when it has been idle for this long.
	forgetAfter = 10 * time.Minute
)

// Options configure a Table. All must be set.
type Options struct {
	// Limits returns those of a lower-case host name.
	Limits func(hostname string) Limits
	// InFlight has a slot for each request that may be under way, to whichever host.
	InFlight *semaphore.Weighted
	// MaxWait is the longest pause that a host can ask for.
	MaxWait time.Duration
	// Rejections counts the requests that open breakers have rejected.
	Rejections *atomic.Int64
}

// A Table holds the gates of the hosts that are in use, and of those of which
// something has been learned. It is safe for concurrent use.
type Table struct {
	opts Options

	mu      sync.Mutex
	hosts   map[hostKey]*host
	pruneAt int
}

// A hostKey has no scope for the host as a whole.
type hostKey struct{ name, scope string }

// NewTable returns a Table that knows nothing of any host yet.
func NewTable(opts Options) *Table { return &Table{opts: opts, hosts: map[hostKey]*host{}} }

func (t *Table) use(u *url.URL, scope string) *host {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := hostKey{strings.ToLower(u.Host), scope}
	h := t.hosts[key]
	if h == nil || h.isStale() {
		t.prune()
		opts := t.opts
		if scope != "" {
			opts.InFlight = semaphore.NewWeighted(math.MaxInt64) // The host's own gate takes the slot.
		}
		h = newHost(opts, opts.Limits(strings.ToLower(u.Hostname())))
		t.hosts[key] = h
	}
	h.users++
	return h
}

func (t *Table) release(h *host) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h.users--
	h.lastUsed = time.Now()
}

func (t *Table) prune() {
	if len(t.hosts) >= max(t.pruneAt, fewestHostsToPrune) {
		maps.DeleteFunc(t.hosts, func(_ hostKey, h *host) bool { return h.isStale() || h.users == 0 && h.isAsGoodAsNew() })
		t.pruneAt = 2 * len(t.hosts)
	}
}

// isStale needs the Table's lock held.
func (h *host) isStale() bool { return h.users == 0 && time.Since(h.lastUsed) > forgetAfter }
