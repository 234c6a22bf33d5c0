package remote

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/health"
	"github.com/linkvet/linkvet/check/internal/wayback"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A Run checks the targets of one stream of links. All its calls must have the same context.
type Run struct {
	*Service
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
	s.client.Health.Retry()
	return &Run{Service: s, unchecked: uncheckedTally{outages: map[service]outage{}}}
}

// Check has done called with the verdict on a link, at once or from another goroutine.
func (r *Run) Check(ctx context.Context, link extract.Link, done func(verdict.Verdict)) {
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
		done(fetch.Explain(err))
		return
	}
	r.unsettled.Add(1)
	if cached, ok := r.cache.Get(t.address); ok && r.suitsCache(t) {
		t.Verdict = cached
		r.settle(ctx, t)
		return
	}

	r.started.Add(1)
	r.checking.Add(1)
	task := func(freeWorker func()) { r.check(ctx, t, freeWorker) }
	if t.onGitHub != nil {
		r.checkingOnGitHub.Add(1)
		r.gitHubWorkers.Add("", gitHubChecksAtOnce, task)
	} else {
		queue, limit := r.queueFor(t.onWeb)
		r.webWorkers.Add(queue, limit, task)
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
	err := r.client.Health.Run(ctx, func(period *health.Period) bool {
		defer endCheck()
		r.checkersFor(ctx, period).check(t)
		return isInDoubt(t.Verdict, t.address)
	})
	endCheck()
	if err != nil {
		t.Verdict = fetch.Explain(err)
	} else if r.suitsCache(t) && !r.wasUnlocked(t) {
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
	r.unchecked.add(t, r.client.Health.Condition().Down != nil)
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
		if period, err := r.client.Health.Period(ctx); err == nil {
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
