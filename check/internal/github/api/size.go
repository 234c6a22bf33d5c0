package api

import (
	"math"
	"time"
)

const (
	firstBatchSize = 50
	// Up to maxBatchSize light questions cost one point. Half as many again have been seen to fail.
	maxBatchSize = 100
	minBatchSize = 5
	// GitHub gives up on a query after ten seconds, and charges extra for it.
	quickAnswer = 3 * time.Second
	slowAnswer  = 7 * time.Second
	// noAnswer stands for the time of a query that failed.
	noAnswer time.Duration = math.MaxInt64
	// longestHold is the most quick answers that it can take for batches to grow again.
	longestHold = 32
)

// A batchSize is the weight that a batch may have. It doubles while GitHub
// answers quickly and halves when it is slow or fails. The more often that happens, the longer
// it stays small, so that a run does not keep hitting the same limit.
type batchSize struct {
	limit int
	// hold is how many quick answers must pass after a halving, and holdLeft how many still must.
	hold, holdLeft int
}

func newBatchSize() batchSize { return batchSize{limit: firstBatchSize} }

// adjustSize learns from the time that a batch took.
func (q *queue) adjustSize(weight int, took time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	s := &q.size
	switch {
	case took > slowAnswer:
		s.limit = max(min(s.limit, weight/2), minBatchSize)
		s.hold = min(2*s.hold+1, longestHold)
		s.holdLeft = s.hold
	case took > quickAnswer:
	case s.holdLeft > 0:
		s.holdLeft--
	case weight >= maxBatchSize:
		s.hold = 0
	default:
		s.limit = max(s.limit, min(2*weight, maxBatchSize))
	}
}
