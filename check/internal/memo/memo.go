// Package memo remembers answers, so that no question is asked twice in a run.
package memo

import "sync"

// A Map computes each key's value once. Callers that want a value while it is
// being computed wait for it. The zero Map is ready to use.
type Map[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

// Get returns the key's value, calling compute if nobody has asked before.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	value, ok := m.values[key]
	if !ok {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
