//go:build unix

package network

import (
	"math"
	"syscall"
)

// maxSockets returns how many sockets the limit on open files leaves room for.
func maxSockets() int {
	const forFiles = 96
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32)) - forFiles
}
