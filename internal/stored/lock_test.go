package stored_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/linkvet/linkvet/internal/stored"
	"github.com/linkvet/linkvet/internal/testkit"
)

func TestLockHasOneHolderAndLeavesNoFile(t *testing.T) {
	testkit.InProject(t, nil)
	var holders atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 10 {
				unlock, err := stored.Lock(t.Context(), "a")
				if err != nil {
					t.Error(err)
					return
				}
				if holders.Add(1) > 1 {
					t.Error("two hold the lock")
				}
				time.Sleep(time.Millisecond)
				holders.Add(-1)
				unlock()
			}
		})
	}
	group.Wait()
	testkit.Equal(t, testkit.Listing(t), nil)
}

func TestLockHarmsNoFileOfThatName(t *testing.T) {
	testkit.InProject(t, testkit.Files{"yarn.lock": "precious"})
	unlock, err := stored.Lock(t.Context(), "yarn")
	testkit.Must(t, err)
	unlock()
	testkit.Equal(t, testkit.ReadFile(t, "yarn.lock"), "precious")

	testkit.Symlink(t, "elsewhere", "a.lock")
	_, err = stored.Lock(t.Context(), "a")
	testkit.Fails(t, err, "not a regular file")
	testkit.Equal(t, testkit.Listing(t), []string{"a.lock", "yarn.lock"})
}
