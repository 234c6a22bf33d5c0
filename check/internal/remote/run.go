package remote

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web/wayback"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A Run checks the targets of one stream of links. All its calls must have the same context.
type Run struct {
	*Service
	// Each run has its own queues, so that it never waits behind another's backlog.
	// GitHub's checks mostly wait for a batch, so they have workers of their own.
	webWorkers, gitHubWorkers *scheduler
	startWebWorkers           sync.Once

	unsettled sync.WaitGroup
	unchecked uncheckedTally
	// started and checking count the targets for the progress line.
	started, checking, checkingOnGitHub atomic.Int64

	mu      sync.Mutex
	present *checkers
	// crawls is set by a crawl, and crawled has its hosts once they are known.
	crawls  bool
	crawled []string
}

// Start begins a run. Call Wait on the result.
func (s *Service) Start() *Run {
	s.client.Retry()
	// One queue can have half of a scheduler's workers.
	return &Run{Service: s, gitHubWorkers: newScheduler(2*gitHubChecksAtOnce, func() {})}
}

// Check has done called with the verdict on a link, at once or from another goroutine.
func (r *Run) Check(ctx context.Context, link extract.Link, done func(verdict.Verdict)) {
	r.startWebWorkers.Do(func() {
		// Starting more checks than can send would only let their connections go stale between requests.
		admit := func() { r.client.AwaitFreeSlot(ctx) }
		r.webWorkers = newScheduler(max(4*r.opts.Client.Concurrency, fewestWebWorkers), admit)
	})
	r.start(ctx, link, func(secure verdict.Verdict) {
		if !mayBeHTTP(link) || !isWorthHTTP(secure) {
			done(secure)
			return
		}
		// A browser falls back on http for an address that was written without a scheme.
		r.start(ctx, link.WithURL("http"+strings.TrimPrefix(link.URL, "https")), func(plain verdict.Verdict) {
			if isWorthHTTP(plain) {
				done(secure)
			} else {
				done(plain)
			}
		})
	})
}

func (r *Run) start(ctx context.Context, link extract.Link, done func(verdict.Verdict)) {
	t, err := newTarget(link, done)
	if err != nil {
		done(network.Explain(err))
		return
	}
	r.unsettled.Add(1)
	if cached, ok := r.cache.Get(t.address); ok && r.suitsCache(t) {
		t.Verdict = cached
		r.settle(ctx, t)
		return
	}

	r.started.Add(1)
	r.enqueue(ctx, t)
}

func (r *Run) enqueue(ctx context.Context, t *target) {
	r.checking.Add(1)
	workers, queue, limit := r.gitHubWorkers, "", gitHubChecksAtOnce
	if t.onGitHub != nil {
		r.checkingOnGitHub.Add(1)
	} else {
		workers = r.webWorkers
		queue, limit = r.queueFor(t.onWeb)
	}
	task := func(freeWorker func()) { r.check(ctx, t, freeWorker) }
	if t.isPostponed {
		workers.Postpone(queue, limit, task)
	} else {
		workers.Add(queue, limit, task)
	}
}

// check lets the next target have the worker while this one waits to be confirmed.
func (r *Run) check(ctx context.Context, t *target, freeWorker func()) {
	endCheck := sync.OnceFunc(func() {
		if t.onGitHub != nil {
			r.checkingOnGitHub.Add(-1)
		}
		r.countChecked()
		freeWorker()
	})
	var postpone bool
	err := r.client.Run(ctx, func(period *network.Period) bool {
		defer endCheck()
		rejections := r.client.Rejections()
		r.checkersFor(ctx, period).check(t)
		// A target that may have met an open circuit breaker gets a second turn, when its host may have recovered.
		postpone = !t.isPostponed && network.IsTransient(t.Reason) && r.client.Rejections() > rejections
		return !postpone && isInDoubt(t.Verdict, t.address)
	})
	endCheck()
	switch {
	case err != nil:
		t.Verdict = network.Explain(err)
	case postpone:
		t.isPostponed = true
		r.enqueue(ctx, t)
		return
	case r.suitsCache(t) && !r.usedCredentials(t):
		r.cache.Put(t.address, t.Verdict) //nolint:contextcheck // An interrupted run saves the cache too.
	}
	r.settle(ctx, t)
}

func (r *Run) countChecked() {
	checking := r.checking.Add(-1)
	started := r.started.Load()
	r.opts.Progress(int(max(started-checking, 0)), int(started))
}

// settle makes the verdict final, after a replacement for a dead link has been looked for.
func (r *Run) settle(ctx context.Context, t *target) {
	r.unchecked.add(t, r.client.Condition().Down != nil)
	if r.opts.Search && wantsCommit(t) {
		r.findCommit(ctx, t, func() { r.finish(ctx, t) })
	} else {
		r.finish(ctx, t)
	}
}

func (r *Run) finish(ctx context.Context, t *target) {
	deliver := func() {
		t.done(t.Verdict)
		r.unsettled.Done()
	}
	if !r.opts.Wayback || !wantsCapture(t.Verdict) {
		deliver()
		return
	}
	// A capture changes no status, so the Archive's failures cannot either.
	r.webWorkers.Add("captures from "+wayback.Host, 1, func(func()) {
		defer deliver()
		if period, err := r.client.Period(ctx); err == nil {
			t.Suggestion = r.checkersFor(ctx, period).findCapture(t)
		}
	})
}

// Wait returns when every verdict is in and in the cache, with the reasons why the run cannot be trusted.
func (r *Run) Wait() (errs []error) {
	r.unsettled.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.present != nil {
		r.present.cancel()
		errs = r.unchecked.judge(r.gitHubLimit(), r.opts.Warn)
	}
	return append(errs, r.cache.Flush())
}
