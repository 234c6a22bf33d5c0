//go:build unix

package network

import (
	"math"
	"syscall"
)

// affordableConcurrency returns how many requests can be in flight within the
// limit on open files. A request needs two sockets while it looks up its host.
func affordableConcurrency() int {
	const forFiles, perRequest = 96, connectionsPerSlot + 1
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return max((int(min(limit.Cur, math.MaxInt32))-forFiles)/perRequest, 1)
}
