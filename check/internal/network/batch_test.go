package network

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestBatchesAreFilledUpToTheirWeight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		start := time.Now()
		b := NewBatcher(BatchOptions[int]{
			Send:   func(_ context.Context, batch []int) { sent = append(sent, fmt.Sprint(batch, time.Since(start))) },
			Weight: func(item int) int { return item },
			Limits: func() (int, int) { return 5, 1 },
			Linger: time.Second,
		})
		var callers sync.WaitGroup
		for _, item := range []int{2, 3, 9, 4, 2} {
			callers.Go(func() { b.Do(t.Context(), item) })
			synctest.Wait()
		}
		callers.Wait()
		// An item that is too heavy goes alone, and the last batch has waited for more.
		if want := []string{"[2 3] 1s", "[9] 1s", "[4] 1s", "[2] 2s"}; !slices.Equal(sent, want) {
			t.Errorf("sent %q, want %q", sent, want)
		}
	})
}
