package memo

import (
	"sync"
	"time"
)

// Recent is like [Map], but forgets the values that have gone unused for
// longest, so that its memory is bounded. Create one with [NewRecent].
type Recent[K comparable, V any] struct {
	budget int
	size   func(K, V) int

	mu      sync.Mutex
	running map[K]*entry[V]
	// When newer has filled half the budget it replaces older, which is forgotten.
	newer, older map[K]kept[V]
	newerSize    int
}

type kept[V any] struct {
	value   V
	expires time.Time // zero if it does not
}

// These stand in place of the size of a value that may soon be wrong, such as a transient failure.
const (
	// Discard does not keep the value.
	Discard = -1
	// Briefly keeps a small value for a minute.
	Briefly = -2
)

// NewRecent returns a Recent that keeps values whose sizes add up to about budget.
func NewRecent[K comparable, V any](budget int, size func(K, V) int) *Recent[K, V] {
	return &Recent[K, V]{budget: budget, size: size, running: map[K]*entry[V]{}, newer: map[K]kept[V]{}}
}

// Get returns the key's value, calling compute unless it is remembered or is being computed.
func (r *Recent[K, V]) Get(key K, compute func() V) V {
	r.mu.Lock()
	if value, ok := r.lookUp(key); ok {
		r.mu.Unlock()
		return value
	}
	e, asked := r.running[key]
	if !asked {
		e = &entry[V]{ready: make(chan struct{})}
		r.running[key] = e
	}
	r.mu.Unlock()
	if !asked {
		e.value = compute()
		r.mu.Lock()
		delete(r.running, key)
		r.keep(key, e.value)
		r.mu.Unlock()
		close(e.ready)
	}
	<-e.ready
	return e.value
}

// Peek returns the key's value if it is remembered. It never waits.
func (r *Recent[K, V]) Peek(key K) (V, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lookUp(key)
}

// Put remembers a value that was learned along the way.
func (r *Recent[K, V]) Put(key K, value V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.keep(key, value)
}

// Forget drops the key's value.
func (r *Recent[K, V]) Forget(key K) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.newer, key)
	delete(r.older, key)
}

func (r *Recent[K, V]) lookUp(key K) (V, bool) {
	found, ok := r.newer[key]
	if !ok {
		if found, ok = r.older[key]; ok && found.expires.IsZero() {
			r.keep(key, found.value)
		}
	}
	isFresh := found.expires.IsZero() || time.Now().Before(found.expires)
	return found.value, ok && isFresh
}

func (r *Recent[K, V]) keep(key K, value V) {
	const smallBytes = 1 << 10
	next := kept[V]{value: value}
	size := r.size(key, value)
	switch size {
	case Discard:
		return
	case Briefly:
		size = smallBytes
		next.expires = time.Now().Add(time.Minute)
	}
	if _, replaces := r.newer[key]; !replaces {
		if r.newerSize+size > r.budget/2 {
			r.older = r.newer
			r.newer = map[K]kept[V]{}
			r.newerSize = 0
		}
		r.newerSize += size
	}
	r.newer[key] = next
}
