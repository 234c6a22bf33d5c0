package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// heapFloor is never touched, so it takes no memory. It only counts as heap.
var heapFloor []byte //nolint:unused // Being held is its use.

// tuneCollector suits both ends of the scale. A short run ends before its first collection. A long one
// that streams its findings has a tiny heap, and without the floor would collect every few files. One
// that holds a million for an HTML report would, by default, leave as much again for garbage.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const firstPercent, laterPercent = 1200, 40 // The first is of 4 MiB, and so leaves 16 MiB above the floor.
	debug.SetGCPercent(firstPercent)
	heapFloor = make([]byte, 32<<20)
	afterFirstCollection := func(percent int) { debug.SetGCPercent(percent) }
	runtime.AddCleanup(new(*byte), afterFirstCollection, laterPercent)
}
