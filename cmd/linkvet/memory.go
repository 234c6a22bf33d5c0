package main

import (
	"os"
	"runtime/debug"
)

// heapFloor is never touched, so it takes no memory. It only counts as heap.
var heapFloor []byte //nolint:unused // Being held is its use.

// tuneCollector suits both ends of the scale. A million findings are all live
// to the end, and the default would leave as much again for garbage; the floor
// keeps a small run from collecting every few files.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		heapFloor = make([]byte, 32<<20)
		debug.SetGCPercent(40)
	}
}
