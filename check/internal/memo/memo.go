// Package memo remembers answers, so that no question is asked twice in a run.
package memo

import "sync"

// A Map computes each key's value once. Callers that want a value while it is
// being computed wait for it. The zero Map is ready to use.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	value V
	ready chan struct{}
}

// Get returns the key's value, calling compute if nobody has asked before.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	e, asked := m.entries[key]
	if !asked {
		if m.entries == nil {
			m.entries = map[K]*entry[V]{}
		}
		e = &entry[V]{ready: make(chan struct{})}
		m.entries[key] = e
	}
	m.mu.Unlock()
	if !asked {
		e.value = compute()
		close(e.ready)
	}
	<-e.ready
	return e.value
}
