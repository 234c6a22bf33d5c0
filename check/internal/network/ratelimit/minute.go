package ratelimit

import "time"

const (
	// mostHalvings keeps a refused pace from coming to a stop.
	mostHalvings = 4
	// calmTime without a refusal undoes one halving.
	calmTime = 5 * time.Minute
)

// Use is an amount of a service's attention. In a limit, a zero field is no limit.
type Use struct {
	Requests int
	// Time is how long the replies take together.
	Time time.Duration
}

// A minute keeps what is used in any sixty seconds within a limit.
type minute struct {
	limit Use
	// finished are the requests that ended in the last minute, oldest first, and took is their sum.
	finished []finishedRequest
	took     time.Duration
	inFlight int
	// expected is how long a request in flight is taken to last.
	expected time.Duration

	halvings  int
	calmSince time.Time
}

type finishedRequest struct {
	at   time.Time
	took time.Duration
}

// start counts a request as in flight, or else returns how long it has to wait.
func (m *minute) start() time.Duration {
	for len(m.finished) > 0 && time.Since(m.finished[0].at) >= time.Minute {
		m.took, m.finished = m.took-m.finished[0].took, m.finished[1:]
	}
	if m.isSlowed() && time.Since(m.calmSince) >= calmTime {
		m.halvings, m.calmSince = m.halvings-1, time.Now()
	}
	use := Use{len(m.finished) + m.inFlight + 1, m.took + time.Duration(m.inFlight+1)*m.expected}
	isOver := m.limit.Requests > 0 && use.Requests > m.limit.Requests>>m.halvings ||
		m.limit.Time > 0 && use.Time > m.limit.Time>>m.halvings
	if isOver && len(m.finished) > 0 {
		return time.Minute - time.Since(m.finished[0].at)
	}
	m.inFlight++
	return 0
}

func (m *minute) finish(took time.Duration) {
	m.inFlight--
	m.finished, m.took = append(m.finished, finishedRequest{time.Now(), took}), m.took+took
	m.expected = max(took, (m.expected+took)/2)
}

// slowDown halves the limit, after a refusal that asked for a wait.
func (m *minute) slowDown(wait time.Duration) {
	m.halvings, m.calmSince = min(m.halvings+1, mostHalvings), time.Now().Add(wait)
}

func (m *minute) isSlowed() bool { return m.halvings > 0 }
