package api

import "time"

const (
	firstBatchSize = 50
	// Up to maxBatchSize light questions cost one point. Half as many again have been seen to fail.
	maxBatchSize = 100
	minBatchSize = 5
	// GitHub gives up on a query after ten seconds, and charges extra for it.
	quickAnswer = 3 * time.Second
	slowAnswer  = 7 * time.Second
	// longestHold is the most quick answers that it can take for batches to grow again.
	longestHold = 32
)

// A batchSize is the weight that a batch may have. It doubles while GitHub
// answers quickly and halves on trouble. The more often that happens, the longer
// it stays small, so that a run does not keep hitting the same limit.
type batchSize struct {
	limit int
	// hold is how many quick answers must pass after trouble, and holdLeft how many still must.
	hold, holdLeft int
}

func newBatchSize() batchSize { return batchSize{limit: firstBatchSize} }

func (s *batchSize) noteAnswer(weight int, took time.Duration) {
	switch {
	case took > slowAnswer:
		s.noteTrouble(weight)
	case took > quickAnswer:
	case s.holdLeft > 0:
		s.holdLeft--
	case weight >= maxBatchSize:
		s.hold = 0
	default:
		s.limit = max(s.limit, min(2*weight, maxBatchSize))
	}
}

func (s *batchSize) noteTrouble(weight int) {
	s.limit = max(min(s.limit, weight/2), minBatchSize)
	s.hold = min(2*s.hold+1, longestHold)
	s.holdLeft = s.hold
}
