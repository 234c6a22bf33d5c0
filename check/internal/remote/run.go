package remote

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/verdict"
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

	// pending are the targets and searches that have been started, and whose result has not been delivered.
	pending            sync.WaitGroup
	started, delivered atomic.Int64
	checkingOnGitHub   atomic.Int64
	lastTitle          titleSearch

	mu       sync.Mutex
	current  *checkers
	lastTurn github.Turn
	tally    verdict.Tally
	// failures counts, by reason, the targets that a filter may have kept from their sites.
	failures map[verdict.Reason]int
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
		Service: s, ctx: ctx, failures: map[verdict.Reason]int{},
		webWorkers:    newScheduler(max(4*s.opts.Concurrency, minWebWorkers), reserveSlot),
		gitHubWorkers: newScheduler(2*gitHubChecksAtOnce, admitAll), // One queue can have half of the workers.
		confirmations: newScheduler(2, admitAll),
	}
	r.graceCtx, r.release = network.WithGracePeriod(ctx)
	return r
}

// Backlog returns how many targets wait for their verdict.
func (r *Run) Backlog() int { return int(r.started.Load() - r.delivered.Load()) }

func (r *Run) addPending() {
	r.pending.Add(1)
	r.started.Add(1)
}

// deliver ends what addPending began. By the time of the callback, Backlog has gone down.
func (r *Run) deliver(done func(verdict.Verdict), v verdict.Verdict) {
	r.opts.Progress(int(r.delivered.Add(1)), int(r.started.Load()))
	done(v)
	r.pending.Done()
}

// Wait returns when every verdict is in and in the cache, with the reasons why the run cannot be trusted.
func (r *Run) Wait() (errs []error) {
	r.pending.Wait()
	r.release()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.cancel()
		errs = r.judge()
	}
	return append(errs, r.cache.Flush())
}
