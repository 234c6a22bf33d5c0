package memo_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/linkvet/linkvet/check/internal/memo"
)

func TestRecentKeepsWhatIsInUse(t *testing.T) {
	recent := memo.NewRecent(10, func(int, int) int { return 1 })
	computed := 0
	for key := 1; key <= 100; key++ {
		recent.Put(key, key)
		recent.Get(0, func() int { computed++; return 0 })
	}
	kept := 0
	for key := 1; key <= 90; key++ {
		if _, ok := recent.Peek(key); ok {
			kept++
		}
	}
	if computed != 1 || kept != 0 {
		t.Errorf("the key in use was computed %d times, and %d old keys were kept", computed, kept)
	}
}

func TestRecentSharesADiscardedValueOnlyWhileItIsComputed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		recent := memo.NewRecent(10, func(string, int) int { return memo.Discard })
		computed := 0
		compute := func() int { time.Sleep(time.Second); computed++; return computed }
		var group sync.WaitGroup
		for range 5 {
			group.Go(func() { recent.Get("key", compute) })
		}
		group.Wait()
		if got := recent.Get("key", compute); got != 2 {
			t.Errorf("computed %d times, want 2", got)
		}
	})
}
