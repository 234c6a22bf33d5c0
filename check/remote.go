package check

import (
	"context"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/health"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// remoteChecks checks one stream's targets on the network, each once.
type remoteChecks struct {
	*Checker
	settled signal
	// crawls is set before the first link, if the links come from a crawl.
	crawls bool
	// results belongs to the goroutine that routes the links.
	results map[targetKey]*result

	// unsettled counts the targets that are being checked or confirmed.
	unsettled sync.WaitGroup
	// unconfirmed holds the checked targets until the network is known to have been sound.
	unconfirmed chan *target
	// started and checking count the targets for the progress line.
	started, checking, checkingOnGitHub atomic.Int64
	inputEnded                          atomic.Bool
	unchecked                           uncheckedTally

	mu      sync.Mutex
	present *checkers
}

// A targetKey has a date only where the verdict depends on one.
type targetKey struct {
	address string
	date    int64 // Unix seconds
}

// A target is a remote address on its way to a verdict. It has either onGitHub or onWeb.
type target struct {
	*result
	address   string
	date      time.Time
	onGitHub  *extract.GitHubAddress
	onWeb     *url.URL
	cacheable bool
	isPublic  bool

	// period and mark say which probe of the network has to confirm the verdict.
	period *health.Period
	mark   health.Mark
	tries  int
}

func (t *target) hasPublicName() bool {
	return t.onWeb == nil || !fetch.IsPrivateHost(t.onWeb.Hostname())
}

func (c *Checker) startRemoteChecks(ctx context.Context, settled signal) *remoteChecks {
	c.client.Health.Retry()
	r := &remoteChecks{Checker: c, settled: settled, results: map[targetKey]*result{}}
	r.unchecked.outages = map[service]outage{}
	// There is room for every target that can be unsettled, so no check waits to hand one over.
	r.unconfirmed = make(chan *target, maxRowsAhead+2*rowsInTransit)
	go r.confirmAll(ctx)
	return r
}

// start returns where the verdict on the link will be.
func (r *remoteChecks) start(ctx context.Context, link extract.Link) *result {
	key := targetKey{address: link.URL}
	if !link.Date.IsZero() && r.dependsOnDate(link.URL) {
		key.date = link.Date.Unix()
	}
	if known := r.results[key]; known != nil {
		return known
	}
	t, err := r.newTarget(link)
	if err != nil {
		r.results[key] = resultOf(fetch.Explain(err))
		return r.results[key]
	}
	r.results[key] = t.result
	r.unsettled.Add(1)
	if cached, ok := r.cache.Get(t.address); ok && t.cacheable {
		t.Verdict = cached
		r.settle(ctx, t)
	} else {
		r.started.Add(1)
		r.schedule(ctx, t)
	}
	return t.result
}

func (r *remoteChecks) dependsOnDate(address string) bool {
	return r.opts.Wayback || r.opts.gitHubDependsOnDate(address)
}

func (r *remoteChecks) newTarget(link extract.Link) (t *target, err error) {
	t = &target{result: new(result), address: link.URL, date: link.Date}
	if address, ok := extract.ParseGitHub(link.URL); ok {
		t.onGitHub, t.cacheable = &address, r.opts.isCacheableOnGitHub(address)
		return t, nil
	}
	if t.onWeb, err = fetch.Parse(link.URL); err != nil {
		return nil, err
	}
	// What a header has unlocked is not what a run without it would find.
	t.cacheable = r.opts.headersFor(t.onWeb) == nil
	return t, nil
}

func (r *remoteChecks) schedule(ctx context.Context, t *target) {
	r.checking.Add(1)
	task := func() { r.check(ctx, t) }
	if t.onGitHub != nil {
		r.checkingOnGitHub.Add(1)
		r.gitHubWorkers.Add("", gitHubChecksAtOnce, task)
	} else {
		queue, limit := r.opts.webQueueFor(t.onWeb)
		r.webWorkers.Add(queue, limit, task)
	}
}

func (r *remoteChecks) check(ctx context.Context, t *target) {
	defer r.endCheck(t.onGitHub != nil)
	present, err := r.presentCheckers(ctx)
	if err == nil {
		t.Verdict, t.isPublic = present.check(t)
	}
	switch {
	case err != nil || ctx.Err() != nil:
		// A check that was cut short may have mistaken that for an answer.
		r.interrupt(ctx, t)
	case present.period.HasEnded():
		r.checkAgain(ctx, t)
	default:
		if !isAlive(t.Status) {
			r.client.Health.Doubt()
		}
		t.period, t.mark = present.period, r.client.Health.Mark()
		r.unconfirmed <- t
	}
}

func isAlive(status verdict.Status) bool {
	return status == verdict.OK || status == verdict.Moved || status == verdict.Archived
}

func (r *remoteChecks) endCheck(onGitHub bool) {
	if onGitHub {
		r.checkingOnGitHub.Add(-1)
	}
	checking := r.checking.Add(-1)
	started := r.started.Load()
	r.opts.Progress(int(max(started-checking, 0)), int(started))
	if checking == 0 && r.inputEnded.Load() {
		r.client.Health.Finish()
	}
}

func (r *remoteChecks) endOfInput() {
	if r.inputEnded.Store(true); r.checking.Load() == 0 {
		r.client.Health.Finish()
	}
}

// settle makes the verdict final, after a capture has been looked for if it calls for one.
func (r *remoteChecks) settle(ctx context.Context, t *target) {
	r.unchecked.add(t, r.client.NoNetwork())
	finish := func() {
		r.settled.settle(t.result)
		r.unsettled.Done()
	}
	if r.opts.Wayback && wantsCapture(t.Verdict) {
		r.suggestCapture(ctx, t, finish)
	} else {
		finish()
	}
}

// wait returns when every verdict is in, with the reasons why the run cannot be trusted.
func (r *remoteChecks) wait() []error {
	r.unsettled.Wait()
	close(r.unconfirmed)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.present == nil {
		return nil
	}
	r.present.cancel()
	return r.unchecked.judge(r.present, r.opts.Warn)
}
