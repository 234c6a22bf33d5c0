package ratelimit

import (
	"context"
	"math/rand/v2"
	"time"
)

// Sleep waits for d. If the context ends first, it returns that error.
func Sleep(ctx context.Context, d time.Duration) error {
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

// backoff doubles the first wait for each retry, counted from 0, up to the longest.
func backoff(first time.Duration, retry int, longest time.Duration) time.Duration {
	const maxDoublings = 16
	return min(first<<min(retry, maxDoublings), longest)
}

// BackOff sleeps before a retry, with jitter that keeps a host's links from all coming back at once.
func BackOff(ctx context.Context, retry int) error {
	ceiling := backoff(400*time.Millisecond, retry, 10*time.Second)
	return Sleep(ctx, ceiling/2+rand.N(ceiling/2)) //nolint:gosec // Jitter needs no secrecy.
}
