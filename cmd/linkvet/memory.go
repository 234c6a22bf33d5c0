package main

import (
	"os"
	"runtime/debug"
)

// heapFloor is never touched, so it takes no memory. It only counts as heap.
var heapFloor []byte //nolint:unused // Being held is its use.

// tuneCollector suits both ends of the scale. A run that streams its findings
// has a tiny heap, and without the floor would collect every few files. A run
// that holds a million for an HTML report would, by default, leave as much again for garbage.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		heapFloor = make([]byte, 32<<20)
		debug.SetGCPercent(40)
	}
}
