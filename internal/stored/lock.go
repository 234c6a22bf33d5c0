package stored

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/linkvet/linkvet/internal/paths"
)

const (
	lockPatience   = 2 * time.Minute
	lockRetryDelay = 10 * time.Millisecond
)

// Lock makes processes that change one file take turns. It uses a second file,
// NAME.lock, which is gone again when the last of them has unlocked.
func Lock(ctx context.Context, name string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience, errors.New("another run has held the lock for too long"))
	defer cancel()
	lockName := paths.Real(name) + ".lock"
	for {
		if info, err := os.Lstat(lockName); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("locking %s: %s is not a regular file", name, lockName)
		}
		lock := flock.New(lockName)
		if _, err := lock.TryLockContext(ctx, lockRetryDelay); err != nil {
			return nil, fmt.Errorf("locking %s: %w", name, cmp.Or(context.Cause(ctx), err))
		}
		// The last holder may have removed the file after this process opened it.
		held, err := lock.Stat()
		if err != nil {
			return nil, errors.Join(fmt.Errorf("locking %s: %w", name, err), lock.Close())
		}
		if named, err := os.Lstat(lockName); err == nil && os.SameFile(held, named) {
			return func() { release(lock, named.Size() == 0) }, nil
		}
		lock.Close()
	}
}

// release keeps a file that has content, as that is someone else's: yarn.lock, say.
func release(lock *flock.Flock, isEmpty bool) {
	// Unix must remove the file while it holds the lock. Windows can do so only once nobody has it open.
	removeLater := isEmpty && os.Remove(lock.Path()) != nil
	lock.Close()
	if removeLater {
		os.Remove(lock.Path())
	}
}
