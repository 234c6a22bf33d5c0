package ratelimit

import "time"

const (
	// firstInterval is the guess after a host's first refusal. Few limits are
	// tighter, and a looser one is found within a dozen requests.
	firstInterval = 150 * time.Millisecond
	// minInterval is where a learned interval is dropped altogether.
	minInterval = 100 * time.Microsecond
	// maxPause bounds an interval and a backoff. Only a server can ask for a longer wait.
	maxPause = 10 * time.Second

	// These are the factors by which the interval changes.
	slowDown = 1.2
	// sharpSlowDown is for a host that has served only one request since it last refused.
	sharpSlowDown = 1.5
	// speedUp is the first step. Each further one in a row is larger.
	speedUp = 0.9

	// After a slow-down, the interval is held for holdRequests, and for a time. Trying a shorter
	// one risks another pause, so that time is holdPauses times the last pause, within limits.
	holdRequests = 8
	holdPauses   = 8
	minHold      = 2 * time.Second
	maxHold      = 30 * time.Second

	// maxFutileSlowDowns in a row mean that the refusals are not about the rate.
	maxFutileSlowDowns = 6
)

// A pacer is an adaptive rate limiter. It lengthens the interval between requests
// when the host refuses one, and shortens it again while the host serves them.
type pacer struct {
	configured  time.Duration // the interval that the user or a known limit demands
	learned     time.Duration
	lastStart   time.Time
	pausedUntil time.Time

	// epoch counts the slow-downs. A reply to a request from an earlier epoch says nothing of the present interval.
	epoch int
	// futile counts the refusals in a row that each came at a longer interval than refusedInterval, the one before.
	futile          int
	refusedInterval time.Duration
	// served counts the requests of this epoch, and servedInterval is the interval at the last of them.
	served         int
	servedInterval time.Duration
	// The interval is held until holdUntil, and until holdFor requests have been served.
	holdUntil time.Time
	holdFor   int
	// step is the factor of the last speed-up.
	step float64

	// backoff is the present pause of a host that has stopped serving altogether, as one does that counts
	// requests in a fixed window. A cycle lasts from one such stop to the next, and shows the average rate.
	backoff     time.Duration
	cycleStart  time.Time
	cycleServed int
}

// A sendState is the state of the pacer when a request was sent.
type sendState struct {
	at       time.Time
	interval time.Duration
	epoch    int
}

// intervalFor makes a request wait longer each time that it has been refused, so
// that it is not the one to hit the limit again.
func (p *pacer) intervalFor(refusals int) time.Duration {
	return min(time.Duration(max(refusals, 1))*p.learned, maxPause)
}

func (p *pacer) nextStart(refusals int) time.Time {
	if next := p.lastStart.Add(max(p.configured, p.intervalFor(refusals))); next.After(p.pausedUntil) {
		return next
	}
	return p.pausedUntil
}

// recordSent takes the interval that the request has waited for, which may have been shortened meanwhile.
func (p *pacer) recordSent(waited time.Duration, refusals int) sendState {
	p.lastStart = time.Now()
	return sendState{p.lastStart, max(waited, p.intervalFor(refusals)), p.epoch}
}

func (p *pacer) pause(wait time.Duration) {
	if until := time.Now().Add(wait); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

func (p *pacer) recordServed(sent sendState) {
	isCurrent := sent.epoch == p.epoch
	if p.backoff > 0 && isCurrent {
		p.endCycle(sent.at)
	}
	p.cycleServed++
	if p.cycleServed == 1 {
		p.cycleStart = sent.at
	}
	if !isCurrent {
		return
	}
	p.served++
	p.servedInterval = sent.interval
	isHeld := p.served < p.holdFor || time.Now().Before(p.holdUntil)
	// Each interval has to be served before a shorter one is tried.
	if sent.interval == p.learned && !isHeld {
		p.step *= speedUp
		p.learned = scale(p.learned, p.step)
		if p.learned < minInterval {
			p.learned = 0
		}
	}
}

// endCycle slows down to the average rate of the cycle, when the host serves again after a stop.
func (p *pacer) endCycle(at time.Time) {
	if p.cycleServed > 0 {
		average := at.Sub(p.cycleStart) / time.Duration(p.cycleServed)
		p.learned = max(p.learned, min(average, maxPause))
	}
	p.backoff = 0
	p.cycleServed = 0
	p.hold(0, 0)
}

func (p *pacer) hold(duration time.Duration, requests int) {
	p.holdUntil = time.Now().Add(duration)
	p.holdFor = requests
}

// recordRefused slows down after a refusal, which asked for a pause of that length.
func (p *pacer) recordRefused(sent sendState, pause time.Duration) {
	isUntested := p.learned > 0 && p.served == 0
	if sent.epoch != p.epoch || isUntested {
		return // The refusal may still be the effect of an earlier rate.
	}
	p.futile++
	if sent.interval <= p.refusedInterval {
		p.futile = 0
	}
	p.refusedInterval = sent.interval
	if p.learned == 0 || p.futile > maxFutileSlowDowns {
		p.learned = max(firstInterval, scale(p.configured, slowDown))
		p.futile = 0
		p.hold(0, 0)
	} else {
		factor := slowDown
		if p.served == 1 {
			factor = sharpSlowDown
		}
		slower := scale(max(p.learned, p.configured), factor)
		knownToWork := min(p.servedInterval, scale(p.learned, sharpSlowDown))
		p.learned = min(max(slower, knownToWork), maxPause)
		p.hold(min(max(holdPauses*pause, minHold), maxHold), holdRequests)
	}
	p.servedInterval = 0
	p.startEpoch()
}

// recordStopped backs off exponentially while a request is refused again with nothing served in between.
func (p *pacer) recordStopped(sent sendState) {
	if sent.epoch == p.epoch {
		p.backoff = min(2*max(p.backoff, p.learned, firstInterval/2), maxPause)
		p.pause(p.backoff)
		p.startEpoch()
	}
}

func (p *pacer) startEpoch() {
	p.epoch++
	p.served = 0
	p.step = 1
}

// reset is for when refusals have turned out to be about one address or a flaky backend.
func (p *pacer) reset() {
	p.learned = 0
	p.backoff = 0
	p.epoch++
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
