package safefile_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/linkvet/linkvet/cmd/linkvet/internal/clitest"
	"github.com/linkvet/linkvet/cmd/linkvet/internal/safefile"
)

func TestLockHasOneHolderAndLeavesNoFile(t *testing.T) {
	clitest.InProject(t, nil)
	var holders atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 10 {
				unlock, err := safefile.Lock(t.Context(), "a")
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
	clitest.Equal(t, clitest.Listing(t), nil)
}

func TestLockHarmsNoFileOfThatName(t *testing.T) {
	clitest.InProject(t, clitest.Files{"yarn.lock": "precious"})
	unlock, err := safefile.Lock(t.Context(), "yarn")
	clitest.Must(t, err)
	unlock()
	clitest.Equal(t, clitest.ReadFile(t, "yarn.lock"), "precious")

	clitest.Symlink(t, "elsewhere", "a.lock")
	_, err = safefile.Lock(t.Context(), "a")
	clitest.Fails(t, err, "not a regular file")
	clitest.Equal(t, clitest.Listing(t), []string{"a.lock", "yarn.lock"})
}
