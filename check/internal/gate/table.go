package gate

import (
	"maps"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// fewestHostsToPrune is how large the table grows before it is first pruned.
const fewestHostsToPrune = 4096

// Options configure a Table. All must be set.
type Options struct {
	// Limits returns those of a lower-case host name.
	Limits func(hostname string) Limits
	// InFlight has a slot for each request that may be under way, to whichever host.
	InFlight *semaphore.Weighted
	// MaxWait is the longest pause that a host can ask for.
	MaxWait time.Duration
}

// A Table holds the gates of the hosts that are in use, and of those of which
// something has been learned. It is safe for concurrent use.
type Table struct {
	opts Options

	mu      sync.Mutex
	byName  map[string]*host
	pruneAt int
}

// NewTable returns a Table that knows nothing of any host yet.
func NewTable(opts Options) *Table { return &Table{opts: opts, byName: map[string]*host{}} }

func (t *Table) use(u *url.URL) *host {
	t.mu.Lock()
	defer t.mu.Unlock()
	name := strings.ToLower(u.Host)
	h := t.byName[name]
	if h == nil {
		t.prune()
		h = newHost(&t.opts, t.opts.Limits(strings.ToLower(u.Hostname())))
		t.byName[name] = h
	}
	h.users++
	return h
}

func (t *Table) release(h *host) {
	t.mu.Lock()
	defer t.mu.Unlock()
	h.users--
}

func (t *Table) prune() {
	if len(t.byName) >= max(t.pruneAt, fewestHostsToPrune) {
		maps.DeleteFunc(t.byName, func(_ string, h *host) bool { return h.users == 0 && h.isAsGoodAsNew() })
		t.pruneAt = 2 * len(t.byName)
	}
}
