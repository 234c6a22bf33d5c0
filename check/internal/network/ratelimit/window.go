package ratelimit

import "time"

const (
	// maxHalvings keeps repeated refusals from bringing the rate to zero.
	maxHalvings = 4
	// recoveryTime without a refusal undoes one halving.
	recoveryTime = 5 * time.Minute
)

// Usage is an amount of an API's capacity. In a limit, a zero field is no limit.
type Usage struct {
	Requests int
	// Time is how long the replies take together.
	Time time.Duration
}

// A slidingWindow keeps the usage in any sixty seconds within a limit.
type slidingWindow struct {
	limit Usage
	// finished are the requests that ended in the last minute, oldest first, and took is the sum of their times.
	finished []finishedRequest
	took     time.Duration
	inFlight int
	// expected is how long a request in flight is assumed to take.
	expected time.Duration

	halvings      int
	recoveryStart time.Time
}

type finishedRequest struct {
	at   time.Time
	took time.Duration
}

// reserve counts a request as in flight, or else returns how long it has to wait.
func (w *slidingWindow) reserve() time.Duration {
	for len(w.finished) > 0 && time.Since(w.finished[0].at) >= time.Minute {
		w.took -= w.finished[0].took
		w.finished = w.finished[1:]
	}
	if w.isSlowed() && time.Since(w.recoveryStart) >= recoveryTime {
		w.halvings--
		w.recoveryStart = time.Now()
	}
	if len(w.finished) > 0 && w.isFull() {
		return time.Minute - time.Since(w.finished[0].at)
	}
	w.inFlight++
	return 0
}

// isFull reports whether one more request would exceed the limit.
func (w *slidingWindow) isFull() bool {
	requests := len(w.finished) + w.inFlight + 1
	took := w.took + time.Duration(w.inFlight+1)*w.expected
	areTooMany := w.limit.Requests > 0 && requests > w.limit.Requests>>w.halvings
	takeTooLong := w.limit.Time > 0 && took > w.limit.Time>>w.halvings
	return areTooMany || takeTooLong
}

func (w *slidingWindow) finish(took time.Duration) {
	w.inFlight--
	w.finished = append(w.finished, finishedRequest{time.Now(), took})
	w.took += took
	w.expected = max(took, (w.expected+took)/2)
}

// halveLimit follows a refusal that asked for a wait.
func (w *slidingWindow) halveLimit(wait time.Duration) {
	w.halvings = min(w.halvings+1, maxHalvings)
	w.recoveryStart = time.Now().Add(wait)
}

func (w *slidingWindow) isSlowed() bool { return w.halvings > 0 }
