package ratelimit

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// clockSlack is added to a wait, since APIs give their times in whole seconds.
	clockSlack      = time.Second
	maxQuotaBackoff = 15 * time.Minute
)

// ErrQuotaSpent means that a request got no answer, because its quota resets too late to wait for.
var ErrQuotaSpent = &RejectedError{verdict.For(verdict.RateLimited, "the service takes no more requests for now")}

// OverQuota is an API's refusal to answer for a while. The zero value is no refusal.
type OverQuota struct {
	Wait time.Duration
	// TooFast means that the rate of requests was refused, and that some of the quota is left.
	TooFast bool
}

// QuotaOptions are what an API documents of one of its limits.
type QuotaOptions struct {
	// Service names the API to the user, as in "GitHub".
	Service     string
	Concurrency int
	PerMinute   Usage
}

// A Pause is a time in which a quota allows no request.
type Pause struct {
	Until   time.Time
	TooFast bool
}

// A Quota keeps requests within an API's limits, and waits when the API
// says so. It is safe for concurrent use.
type Quota struct {
	opts   QuotaOptions
	policy Policy
	// slots keep further requests back until those in flight have shown whether the quota is spent.
	slots *semaphore.Weighted

	mu          sync.Mutex
	window      slidingWindow
	pause       Pause
	isAnnounced bool
	waits       waitHistory
}

// A waitHistory has the waits that an API has asked for since its last answer.
type waitHistory struct {
	count int
	// past is the sum of all but the latest.
	past, latest time.Duration
}

// NewQuota returns a Quota of which nothing is used.
func (l *Limiter) NewQuota(opts QuotaOptions) *Quota {
	return &Quota{
		opts: opts, policy: l.opts.Policy,
		slots: semaphore.NewWeighted(int64(opts.Concurrency)), window: slidingWindow{limit: opts.PerMinute},
	}
}

// Spent returns the latest pause, and reports whether requests fail rather than wait for its end.
func (q *Quota) Spent() (Pause, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.pause, q.isSpent()
}

func (q *Quota) isSpent() bool {
	left := time.Until(q.pause.Until)
	// An API that asks for one short wait after another could keep a run from ever ending.
	hasWaitedInVain := q.waits.past/2 >= q.policy.MaxWait
	isNotWorthWaiting := left > q.policy.MaxWait || hasWaitedInVain
	return left > 0 && isNotWorthWaiting
}

// PauseFor holds requests back, for an API that asks for that along with an answer.
func (q *Quota) PauseFor(wait time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.extendPause(OverQuota{Wait: wait})
}

func (q *Quota) extendPause(over OverQuota) {
	if until := time.Now().Add(over.Wait); over.Wait > 0 && until.After(q.pause.Until) {
		q.pause = Pause{until, over.TooFast}
	}
}

// do calls send until the reply is no refusal by the quota.
func (q *Quota) do(ctx context.Context, send sender) error {
	for {
		slots := q.slotsNeeded()
		if err := q.slots.Acquire(ctx, slots); err != nil {
			return err
		}
		var reply Reply
		err := q.wait(ctx)
		if err == nil {
			reply, err = send()
			q.record(reply)
		}
		q.slots.Release(slots)
		if err != nil || reply.OverQuota.Wait == 0 {
			return err
		}
	}
}

// slotsNeeded has requests go one at a time after their rate was refused.
func (q *Quota) slotsNeeded() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.window.isSlowed() {
		return int64(q.opts.Concurrency)
	}
	return 1
}

func (q *Quota) wait(ctx context.Context) error {
	for {
		delay, err := q.reserve()
		if err != nil || delay == 0 {
			return err
		}
		if err := Sleep(ctx, delay); err != nil {
			return err
		}
	}
}

// reserve counts a request as begun, or else returns how long it has to wait.
func (q *Quota) reserve() (time.Duration, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.isSpent() {
		return 0, ErrQuotaSpent
	}
	if left := time.Until(q.pause.Until); left > 0 {
		if !q.isAnnounced {
			q.isAnnounced = true
			q.announce(q.pause)
		}
		return left + clockSlack, nil
	}
	delay := q.window.reserve()
	if delay > maxPause {
		q.announce(Pause{time.Now().Add(delay), true})
	}
	return delay, nil
}

func (q *Quota) announce(pause Pause) {
	what := q.opts.Service + "'s quota"
	if pause.TooFast {
		what = q.opts.Service + " to allow more requests"
	}
	q.policy.Announce(what, pause.Until)
}

func (q *Quota) record(reply Reply) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.window.finish(reply.Took)
	over := reply.OverQuota
	if over.Wait == 0 {
		q.waits = waitHistory{}
		return
	}
	// Requests that were in flight together meet the same refusal, which counts once.
	if time.Now().After(q.pause.Until) {
		over.Wait = max(over.Wait, backoff(time.Second, q.waits.count, maxQuotaBackoff))
		q.waits = waitHistory{count: q.waits.count + 1, past: q.waits.past + q.waits.latest, latest: over.Wait}
		q.isAnnounced = false
		if over.TooFast {
			q.window.halveLimit(over.Wait)
		}
	}
	q.extendPause(over)
}
