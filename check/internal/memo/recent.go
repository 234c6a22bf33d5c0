package memo

import "sync"

// Recent is like [Map], but forgets the values that have gone unused for
// longest, so that its memory is bounded. Create one with [NewRecent].
type Recent[K comparable, V any] struct {
	budget int
	size   func(K, V) int

	mu      sync.Mutex
	running map[K]*entry[V]
	// When newer has filled half the budget it replaces older, which is forgotten.
	newer, older map[K]V
	newerSize    int
}

// Discard is the size of a value that is not worth keeping, such as a passing failure.
const Discard = -1

// NewRecent returns a Recent that keeps values whose sizes add up to about budget.
func NewRecent[K comparable, V any](budget int, size func(K, V) int) *Recent[K, V] {
	return &Recent[K, V]{budget: budget, size: size, running: map[K]*entry[V]{}, newer: map[K]V{}}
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

func (r *Recent[K, V]) lookUp(key K) (V, bool) {
	value, ok := r.newer[key]
	if !ok {
		if value, ok = r.older[key]; ok {
			r.keep(key, value)
		}
	}
	return value, ok
}

func (r *Recent[K, V]) keep(key K, value V) {
	size := r.size(key, value)
	if size == Discard {
		return
	}
	if _, replaces := r.newer[key]; !replaces {
		if r.newerSize+size > r.budget/2 {
			r.older, r.newer, r.newerSize = r.newer, map[K]V{}, 0
		}
		r.newerSize += size
	}
	r.newer[key] = value
}
