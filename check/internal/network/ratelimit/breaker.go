package ratelimit

import "time"

const (
	// maxSections that have failed mean that the whole host is failing.
	maxSections = 3
	// trialInterval is the longest that an open breaker rejects every request.
	trialInterval = time.Minute
)

// A breaker is a circuit breaker. It opens when enough distinct addresses fail in
// a row, and any answer closes it. While it is open it alternates between rejecting
// a batch of requests and letting one through as a trial. The batches double, so
// a dead host costs few trials however many links it has.
type breaker struct {
	// addresses and sections have failed since the last answer.
	addresses, sections map[string]bool
	// rejection is nil while the breaker is closed.
	rejection *RejectedError

	batch, leftInBatch int
	trials             int
	lastTrial          time.Time
}

func (b *breaker) isOpen() bool { return b.rejection != nil }

// recordFailure opens the breaker if threshold addresses have now failed.
func (b *breaker) recordFailure(r *pendingRequest, rejection *RejectedError, threshold int) {
	if b.addresses == nil {
		b.addresses = map[string]bool{}
		b.sections = map[string]bool{}
	}
	b.addresses[r.address] = true
	b.sections[r.section] = true
	if !b.isOpen() && len(b.addresses) < threshold {
		return
	}
	if !b.isOpen() {
		b.batch = (threshold + 1) / 2
		b.leftInBatch = b.batch
		b.lastTrial = time.Now()
	}
	b.rejection = rejection
}

// admit returns an error if the request is not to be sent.
func (b *breaker) admit(r *pendingRequest) error {
	isSectionUntried := !b.sections[r.section] && len(b.sections) < maxSections
	if !b.isOpen() || isSectionUntried {
		return nil
	}
	if b.leftInBatch > 0 && time.Since(b.lastTrial) < trialInterval {
		b.leftInBatch--
		return b.rejection
	}
	if b.leftInBatch == 0 {
		b.batch *= 2
		b.leftInBatch = b.batch
	}
	b.trials++
	b.lastTrial = time.Now()
	return nil
}
