package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it as heap. A run that streams its
// findings keeps so little that it would otherwise collect every few files, which costs an eighth of its time.
var ballast []byte //nolint:unused // Being held is its use.

// tuneCollector also leaves less room for garbage than Go's default does, to keep the peak of a large run down.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(60)
		ballast = make([]byte, 32<<20)
	}
}
