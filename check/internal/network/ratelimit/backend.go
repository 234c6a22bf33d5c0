package ratelimit

import "time"

const (
	// An interval at which this many requests in a row were served is within any rate limit, or nearly.
	servedToTrust = 2
	// A flaky backend seldom gets this many requests in a row, while a rate limit refuses them all.
	refusedToDoubt = 6
)

// A flakinessDetector tells a server that fails a random share of its requests from one that
// limits their rate. Both answer 503, but only a rate limit stops doing so when requests slow down.
type flakinessDetector struct {
	// isFlaky lasts until so much is refused that it must be a rate limit after all.
	isFlaky bool
	// safeInterval is the shortest learned interval at which the host has kept serving.
	safeInterval              time.Duration
	servedInRow, refusedInRow int
}

func (d *flakinessDetector) recordServed(sent sendState) {
	d.refusedInRow = 0
	if sent.interval == 0 {
		return
	}
	d.servedInRow++
	isShortest := d.safeInterval == 0 || sent.interval < d.safeInterval
	if d.servedInRow >= servedToTrust && isShortest {
		d.safeInterval = sent.interval
	}
}

// recordUnavailable takes note of a 503, and reports whether it comes from a flaky backend.
func (d *flakinessDetector) recordUnavailable(sent sendState) (isFlaky bool) {
	d.servedInRow = 0
	d.refusedInRow++
	wasWellWithinLimit := d.safeInterval > 0 && sent.interval > 2*d.safeInterval
	switch {
	case d.refusedInRow >= refusedToDoubt:
		d.isFlaky = false
		d.safeInterval = 0
	case d.refusedInRow == 1 && wasWellWithinLimit:
		d.isFlaky = true
	}
	return d.isFlaky
}
