package ratelimit

import "time"

const (
	// firstInterval is the guess after a host's first refusal. Few limits are
	// tighter, and a looser one is found within a dozen requests.
	firstInterval = 150 * time.Millisecond
	// shortestInterval is where a learned interval is forgotten.
	shortestInterval = 100 * time.Microsecond
	longestPause     = 10 * time.Second

	slowDown = 1.2
	// sharpSlowDown is for a host that has served only one request since it last refused.
	sharpSlowDown = 1.5
	// speedUp is the first step. Each further one in a row is larger.
	speedUp = 0.9

	// After slowing down, the pace is kept for so many requests and for a while.
	// Trying a faster one risks another pause, so the while grows with that pause.
	steadyRequests = 8
	steadyPauses   = 8
	shortestSteady = 2 * time.Second
	longestSteady  = 30 * time.Second

	// maxFutileSlowDowns in a row mean that the refusals are not about the pace.
	maxFutileSlowDowns = 6
)

// A pace learns how often a host will be asked. It slows down when the host
// refuses a request, and speeds up again while it serves them.
type pace struct {
	least       time.Duration // what the user or a known limit demands
	learned     time.Duration
	lastStart   time.Time
	pausedUntil time.Time

	// slowDowns tells a request that was sent at the present pace from one that was already in flight.
	slowDowns int
	// futile counts the refusals in a row that each came at a longer interval than lastRefused.
	futile      int
	lastRefused time.Duration
	// served counts the requests since the last slow-down, and lastServed is the interval at the last of them.
	served     int
	lastServed time.Duration
	// The pace is kept until steadyUntil, and until steadyFor requests have been served.
	steadyUntil time.Time
	steadyFor   int
	step        float64

	// backoff is the present pause of a host that has stopped serving altogether.
	// Its allowance is measured from one such stop to the next.
	backoff     time.Duration
	cycleStart  time.Time
	cycleServed int
}

// A sending is the state of the pace when a request was sent.
type sending struct {
	at        time.Time
	interval  time.Duration
	slowDowns int
}

// intervalFor gives a request that keeps being refused more room each time, so
// that it is not the one to find the limit again.
func (p *pace) intervalFor(refused int) time.Duration {
	return min(time.Duration(max(refused, 1))*p.learned, longestPause)
}

func (p *pace) nextStart(refused int) time.Time {
	if next := p.lastStart.Add(max(p.least, p.intervalFor(refused))); next.After(p.pausedUntil) {
		return next
	}
	return p.pausedUntil
}

// send takes the interval that the request has waited out, as the pace may have quickened meanwhile.
func (p *pace) send(waited time.Duration, refused int) sending {
	p.lastStart = time.Now()
	return sending{p.lastStart, max(waited, p.intervalFor(refused)), p.slowDowns}
}

func (p *pace) pause(wait time.Duration) {
	if until := time.Now().Add(wait); until.After(p.pausedUntil) {
		p.pausedUntil = until
	}
}

func (p *pace) recordServed(sent sending) {
	if p.backoff > 0 && sent.slowDowns == p.slowDowns {
		if p.cycleServed > 0 {
			p.learned = max(p.learned, min(sent.at.Sub(p.cycleStart)/time.Duration(p.cycleServed), longestPause))
		}
		p.backoff, p.cycleServed, p.steadyUntil, p.steadyFor = 0, 0, time.Time{}, 0
	}
	p.cycleServed++
	if p.cycleServed == 1 {
		p.cycleStart = sent.at
	}
	if sent.slowDowns != p.slowDowns {
		return
	}
	p.served, p.lastServed = p.served+1, sent.interval
	// A faster pace has to be served before the next is tried.
	if sent.interval == p.learned && p.served >= p.steadyFor && !time.Now().Before(p.steadyUntil) {
		p.step *= speedUp
		p.learned = scale(p.learned, p.step)
		if p.learned < shortestInterval {
			p.learned = 0
		}
	}
}

// recordRefused slows down after a refusal, which asked for a pause of that length.
func (p *pace) recordRefused(sent sending, pause time.Duration) {
	if sent.slowDowns != p.slowDowns || p.learned > 0 && p.served == 0 {
		return // It tells nothing of the present pace.
	}
	p.futile++
	if sent.interval <= p.lastRefused {
		p.futile = 0
	}
	p.lastRefused = sent.interval
	if p.learned == 0 || p.futile > maxFutileSlowDowns {
		p.learned, p.futile = max(firstInterval, scale(p.least, slowDown)), 0
		p.steadyUntil, p.steadyFor = time.Time{}, 0
	} else {
		factor := slowDown
		if p.served == 1 {
			factor = sharpSlowDown
		}
		slower := scale(max(p.learned, p.least), factor)
		knownToWork := min(p.lastServed, scale(p.learned, sharpSlowDown))
		p.learned = min(max(slower, knownToWork), longestPause)
		steady := min(max(steadyPauses*pause, shortestSteady), longestSteady)
		p.steadyUntil, p.steadyFor = time.Now().Add(steady), steadyRequests
	}
	p.slowDowns, p.served, p.lastServed, p.step = p.slowDowns+1, 0, 0, 1
}

// recordStopped pauses for longer each time that a request is refused again
// with nothing served in between.
func (p *pace) recordStopped(sent sending) {
	if sent.slowDowns == p.slowDowns {
		p.backoff = min(2*max(p.backoff, p.learned, firstInterval/2), longestPause)
		p.pause(p.backoff)
		p.slowDowns, p.served, p.step = p.slowDowns+1, 0, 1
	}
}

// forget is for when refusals have turned out to be about an address or a backend.
func (p *pace) forget() {
	p.learned, p.backoff, p.slowDowns = 0, 0, p.slowDowns+1
}

func scale(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
