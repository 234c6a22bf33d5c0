// Package pause waits in a way that a context can end.
package pause

import (
	"context"
	"math/rand/v2"
	"time"
)

// For waits for d. If the context ends first, it returns that error.
func For(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// BeforeRetry waits twice as long before each further retry, counted from 0. Its
// jitter keeps a host's links from all coming back at once.
func BeforeRetry(ctx context.Context, retry int) error {
	const first, longest, mostDoublings = 400 * time.Millisecond, 10 * time.Second, 8
	ceiling := min(first<<min(retry, mostDoublings), longest)
	return For(ctx, ceiling/2+rand.N(ceiling/2)) //nolint:gosec // Jitter needs no secrecy.
}
