package ratelimit

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/linkvet/linkvet/check/verdict"
)

const (
	// clockSlack is added to a wait, since services give their times in whole seconds.
	clockSlack     = time.Second
	longestBackoff = 15 * time.Minute
)

// ErrNoAllowance means that a request was not answered, as its allowance comes back too late to wait for.
var ErrNoAllowance = &RejectedError{verdict.For(verdict.RateLimited, "the service takes no more requests for now")}

// Limited is a service's word that an allowance has nothing left for a while. The zero value is no such word.
type Limited struct {
	Wait time.Duration
	// TooFast means that it is the pace which was refused, and that no quota is spent.
	TooFast bool
}

// Terms are what a service declares of one of its limits.
type Terms struct {
	Concurrency int
	PerMinute   Use
	// Waiting, if set, is told once of each such wait.
	Waiting func(Closure)
}

// A Closure is a time in which an allowance has nothing to give.
type Closure struct {
	Until   time.Time
	TooFast bool
}

// An Allowance keeps requests to a service's terms, and waits when the service
// says so. It is safe for concurrent use.
type Allowance struct {
	terms   Terms
	maxWait time.Duration
	// turns hold requests back until they can know whether the allowance is spent.
	turns *semaphore.Weighted

	mu        sync.Mutex
	minute    minute
	closure   Closure
	announced bool
	waits     waits
}

// waits are those that a service has asked for since its last answer.
type waits struct {
	count        int
	past, latest time.Duration
}

// NewAllowance returns an Allowance of which nothing is used. It waits up to maxWait for more.
func NewAllowance(terms Terms, maxWait time.Duration) *Allowance {
	return &Allowance{
		terms: terms, maxWait: maxWait,
		turns: semaphore.NewWeighted(int64(terms.Concurrency)), minute: minute{limit: terms.PerMinute},
	}
}

// Closed reports whether the allowance has nothing left and is not to be waited
// for. That is also so once waiting has proved useless, or a run might never end.
func (a *Allowance) Closed() (Closure, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.closure, a.isClosed()
}

func (a *Allowance) isClosed() bool {
	left := time.Until(a.closure.Until)
	return left > 0 && (left > a.maxWait || a.waits.past/2 >= a.maxWait)
}

// Pause holds requests back, for a service that asks for that along with an answer.
func (a *Allowance) Pause(wait time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.closeFor(Limited{Wait: wait})
}

func (a *Allowance) closeFor(l Limited) {
	if until := time.Now().Add(l.Wait); l.Wait > 0 && until.After(a.closure.Until) {
		a.closure = Closure{until, l.TooFast}
	}
}

// pass calls send until the allowance does not refuse it.
func (a *Allowance) pass(ctx context.Context, send sender) error {
	for {
		turns := a.turnsNeeded()
		if err := a.turns.Acquire(ctx, turns); err != nil {
			return err
		}
		var reply Reply
		err := a.await(ctx)
		if err == nil {
			reply, err = send()
			a.record(reply)
		}
		a.turns.Release(turns)
		if err != nil || reply.Limited.Wait == 0 {
			return err
		}
	}
}

// turnsNeeded has requests go one at a time after the pace was refused.
func (a *Allowance) turnsNeeded() int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.minute.isSlowed() {
		return int64(a.terms.Concurrency)
	}
	return 1
}

func (a *Allowance) await(ctx context.Context) error {
	for {
		wait, err := a.start()
		if err != nil || wait == 0 {
			return err
		}
		if err := Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// start counts a request as begun, or else returns how long it has to wait.
func (a *Allowance) start() (time.Duration, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	left := time.Until(a.closure.Until)
	switch {
	case a.isClosed():
		return 0, ErrNoAllowance
	case left <= 0:
		return a.minute.start(), nil
	case !a.announced && a.terms.Waiting != nil:
		a.announced = true
		a.terms.Waiting(a.closure)
	}
	return left + clockSlack, nil
}

func (a *Allowance) record(reply Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.minute.finish(reply.Took)
	limited := reply.Limited
	if limited.Wait == 0 {
		a.waits = waits{}
		return
	}
	// Requests that were in flight together meet the same refusal.
	if time.Now().After(a.closure.Until) {
		limited.Wait = max(limited.Wait, Backoff(time.Second, a.waits.count, longestBackoff))
		a.waits = waits{count: a.waits.count + 1, past: a.waits.past + a.waits.latest, latest: limited.Wait}
		a.announced = false
		if limited.TooFast {
			a.minute.slowDown(limited.Wait)
		}
	}
	a.closeFor(limited)
}
