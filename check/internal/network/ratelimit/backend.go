package ratelimit

import "time"

const (
	// A pace that has served this many requests in a row is within any limit, or nearly.
	servedToTrust = 2
	// A bad backend seldom gets this many requests in a row, while a limit refuses them all.
	refusedToDoubt = 6
)

// A backend tells a server that fails some share of its requests from one that
// limits them. Both answer 503, but only a limit relents at a slower pace.
type backend struct {
	// isBad lasts until so much is refused that it must be a limit after all.
	isBad bool
	// trusted is the shortest learned interval at which the host has kept serving.
	trusted                   time.Duration
	servedInRow, refusedInRow int
}

func (b *backend) recordServed(sent sending) {
	b.refusedInRow = 0
	if sent.interval == 0 {
		return
	}
	b.servedInRow++
	if b.servedInRow >= servedToTrust && (b.trusted == 0 || sent.interval < b.trusted) {
		b.trusted = sent.interval
	}
}

// explains takes note of a 503, and reports whether it is to be put down to a bad backend.
func (b *backend) explains(sent sending) bool {
	b.servedInRow, b.refusedInRow = 0, b.refusedInRow+1
	switch {
	case b.refusedInRow >= refusedToDoubt:
		b.isBad, b.trusted = false, 0
	case b.trusted > 0 && sent.interval > 2*b.trusted && b.refusedInRow == 1:
		b.isBad = true
	}
	return b.isBad
}
