package remote

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A Run checks the targets of one stream of links.
type Run struct {
	*Service
	ctx context.Context
	// graceCtx ends a moment after ctx, so that a last health check can confirm what an interrupted run has learned.
	graceCtx context.Context
	release  context.CancelFunc

	// Each run has its own queues, so that it never waits behind another's backlog.
	// GitHub's checks mostly wait for a batch, so they have workers of their own.
	webWorkers, gitHubWorkers *scheduler
	// confirmations hold the targets that wait for a health check, which would otherwise cost a goroutine each.
	confirmations *scheduler

	// pending and backlog both count the targets and searches whose result has not been delivered.
	pending sync.WaitGroup
	backlog atomic.Int64
	// started and checking count the targets for the progress line.
	started, checking, checkingOnGitHub atomic.Int64
	unchecked                           uncheckedTally
	lastTitle                           titleSearch

	mu       sync.Mutex
	current  *checkers
	lastTurn github.Turn
	// crawls is set by a crawl, and crawled has its hosts once they are known.
	crawls  bool
	crawled []string
}

// Start begins a run, which ends early if ctx does. Call Wait on the result.
func (s *Service) Start(ctx context.Context) *Run {
	s.client.RetryIfDownFor(0)
	// Starting more checks than can send would only let their connections go stale between requests.
	reserveSlot := func() func() { return s.client.ReserveSlot(ctx) }
	r := &Run{
		Service: s, ctx: ctx,
		webWorkers:    newScheduler(max(4*s.opts.Client.Concurrency, minWebWorkers), reserveSlot),
		gitHubWorkers: newScheduler(2*gitHubChecksAtOnce, admitAll), // One queue can have half of the workers.
		confirmations: newScheduler(2, admitAll),
	}
	r.graceCtx, r.release = network.WithGracePeriod(ctx)
	return r
}

// Backlog returns how many targets wait for their verdict.
func (r *Run) Backlog() int { return int(r.backlog.Load()) }

func (r *Run) addPending() {
	r.pending.Add(1)
	r.backlog.Add(1)
}

// deliver ends what addPending began. By the time of the callback, Backlog has gone down.
func (r *Run) deliver(callback func()) {
	r.backlog.Add(-1)
	callback()
	r.pending.Done()
}

// Check has done called with the verdict on a link, at once or from another goroutine.
func (r *Run) Check(link extract.Link, done func(verdict.Verdict)) {
	r.start(link, func(secure verdict.Verdict) {
		if !mayBeHTTP(link) || !isWorthHTTP(secure) {
			done(secure)
			return
		}
		// A browser falls back on http for an address that was written without a scheme.
		r.start(link.WithURL("http"+strings.TrimPrefix(link.URL, "https")), func(plain verdict.Verdict) {
			if isWorthHTTP(plain) {
				done(secure)
			} else {
				done(plain)
			}
		})
	})
}

func (r *Run) start(link extract.Link, done func(verdict.Verdict)) {
	t, err := newTarget(link, done)
	if err != nil {
		done(network.Explain(err))
		return
	}
	r.addPending()
	if cached, ok := r.cache.Get(t.address); ok && r.suitsCache(t, cached) {
		t.Verdict = cached
		r.settle(t)
		return
	}

	r.started.Add(1)
	if t.onGitHub != nil && r.opts.GitHub.Compare(*t.onGitHub) {
		// Under one lock, so that no citation is queued behind one that waits for it.
		r.mu.Lock()
		defer r.mu.Unlock()
		r.lastTurn = r.lastTurn.Next()
		t.turn = r.lastTurn
	}
	r.enqueue(t)
}

func (r *Run) enqueue(t *target) {
	r.checking.Add(1)
	if t.onGitHub != nil {
		r.checkingOnGitHub.Add(1)
	}
	workers, queue, limit := r.queueFor(t)
	if t.isPostponed {
		workers.Postpone(queue, limit, func() { r.check(t) })
	} else {
		workers.Add(queue, limit, func() { r.check(t) })
	}
}

// queueFor also returns how many of that queue's targets are checked at once.
func (r *Run) queueFor(t *target) (workers *scheduler, queue string, limit int) {
	if t.onGitHub != nil {
		return r.gitHubWorkers, "", gitHubChecksAtOnce
	}
	queue, limit = web.QueueFor(t.onWeb, func(hostname string) int { return r.limitsOf(hostname).Concurrency })
	return r.webWorkers, queue, limit
}

// check makes one attempt at a verdict, and passes the target on to its next step.
func (r *Run) check(t *target) {
	var postpone, inDoubt bool
	attempt, err := r.client.Try(r.ctx, func(period *network.Period) bool {
		rejections := r.client.Rejections()
		c := r.checkersFor(period)
		if t.foundHostDown {
			c.web.ForgetFailure(t.onWeb)
		}
		c.check(t)
		// A target that may have met an open circuit breaker gets a second turn, when its host may have recovered.
		postpone = !t.isPostponed && t.Reason.IsTransient() && r.client.Rejections() > rejections
		inDoubt = !postpone && isInDoubt(t.Verdict, t.address)
		return inDoubt
	})
	if t.onGitHub != nil {
		t.turn.End()
		r.checkingOnGitHub.Add(-1)
	}
	r.countChecked()
	t.foundHostDown = t.mayHaveMetOutage() && !r.client.IsServing(t.onWeb)
	switch {
	case err != nil:
		r.fail(t, err)
	case postpone:
		t.isPostponed = true
		r.enqueue(t)
	case attempt.IsConfirmed():
		r.accept(t)
	case inDoubt:
		r.confirmations.Add("the next health check", 1, func() { r.confirm(t, attempt) })
	default:
		r.confirmations.Add("the first health check", 1, func() { r.confirm(t, attempt) })
	}
}

// confirm waits for a health check. If that fails, the target is checked again.
func (r *Run) confirm(t *target, attempt network.Attempt) {
	t.attempts++
	switch {
	case attempt.Wait(r.graceCtx):
		r.accept(t)
	case t.attempts < network.MaxAttempts:
		r.enqueue(t)
	default:
		r.fail(t, cmp.Or(r.ctx.Err(), network.ErrUnstable))
	}
}

// accept takes a verdict that was reached on a healthy network.
func (r *Run) accept(t *target) {
	if t.foundHostDown {
		r.retryIfHostRecovers(t)
		return
	}
	if r.suitsCache(t, t.Verdict) && !r.usedCredentials(t) {
		r.cache.Put(t.address, t.Verdict)
	}
	r.settle(t)
}

// retryIfHostRecovers waits for the host's other links. A host that serves none of them costs no further request.
func (r *Run) retryIfHostRecovers(t *target) {
	t.isPostponed = true
	workers, queue, limit := r.queueFor(t)
	workers.Postpone(queue, limit, func() {
		if r.client.IsServing(t.onWeb) {
			r.enqueue(t)
		} else {
			r.settle(t)
		}
	})
}

func (r *Run) fail(t *target, err error) {
	t.Verdict = network.Explain(err)
	r.settle(t)
}

func (r *Run) countChecked() {
	checking := r.checking.Add(-1)
	started := r.started.Load()
	r.opts.Progress(int(max(started-checking, 0)), int(started))
}

// settle makes the verdict final, after a replacement for a dead link has been looked for.
func (r *Run) settle(t *target) {
	r.unchecked.add(t, r.client.Condition().Down != nil)
	if r.opts.Search && wantsCommit(t) {
		r.findCommit(t, func() { r.finish(t) })
	} else {
		r.finish(t)
	}
}

func (r *Run) finish(t *target) {
	done := func() { t.done(t.Verdict) }
	if !r.opts.Wayback || !web.WantsCapture(t.Verdict) {
		r.deliver(done)
		return
	}
	// A capture changes no status, so the Archive's failures cannot either.
	r.webWorkers.Add("captures from the Internet Archive", 1, func() {
		if period, err := r.client.Period(r.ctx); err == nil {
			c := r.checkersFor(period)
			t.Suggestion = c.web.FindCapture(c.ctx, t.address, t.date, t.Verdict)
		}
		r.deliver(done)
	})
}

// Wait returns when every verdict is in and in the cache, with the reasons why the run cannot be trusted.
func (r *Run) Wait() (errs []error) {
	r.pending.Wait()
	r.release()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.cancel()
		errs = r.unchecked.judge(r.gitHubLimit(), r.opts.Warn)
	}
	return append(errs, r.cache.Flush())
}
