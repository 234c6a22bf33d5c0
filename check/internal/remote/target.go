package remote

import (
	"cmp"
	"net/http"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// A target is a remote address on its way to a verdict. It has either onGitHub or onWeb.
type target struct {
	verdict.Verdict
	address  string
	date     time.Time
	onGitHub *ghlink.Address
	onWeb    *url.URL
	turn     github.Turn
	// isPrivate means that a visitor without the token would not have learned the same.
	isPrivate bool
	// isPostponed means that the target has been given its one second turn.
	isPostponed bool
	// foundHostDown means that the check failed while its host was serving nothing.
	foundHostDown bool
	// attempts counts those that had to wait for a health check.
	attempts int
	done     func(verdict.Verdict)
}

func (r *Run) start(link extract.Link, done func(verdict.Verdict)) {
	t := &target{address: link.URL, date: link.Date, onGitHub: link.GitHub, done: done}
	if t.onGitHub == nil {
		var err error
		if t.onWeb, err = network.Parse(link.URL); err != nil {
			done(network.Explain(err))
			return
		}
	}
	r.addPending()
	if cached, ok := r.cache.Get(t.address); ok && r.suitsCache(t, cached) {
		t.Verdict = cached
		r.settle(t)
		return
	}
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
	hasFailedFirstTurn := t.onWeb != nil && t.Reason.IsUnreachable() && !t.isPostponed
	t.foundHostDown = hasFailedFirstTurn && !r.client.IsServing(t.onWeb)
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

// settle makes the verdict final, after a replacement for a dead link has been looked for.
func (r *Run) settle(t *target) {
	r.count(t)
	if r.opts.Search && wantsCommit(t) {
		r.gitHubWorkers.Add(searchQueue, 1, func() {
			r.findCommit(t)
			r.finish(t)
		})
	} else {
		r.finish(t)
	}
}

func (r *Run) finish(t *target) {
	if !r.opts.Wayback || !web.WantsCapture(t.Verdict) {
		r.deliver(t.done, t.Verdict)
		return
	}
	// A capture changes no status, so the Archive's failures cannot either.
	r.webWorkers.Add("captures from the Internet Archive", 1, func() {
		if period, err := r.client.Period(r.ctx); err == nil {
			c := r.checkersFor(period)
			t.Suggestion = c.web.FindCapture(c.ctx, t.address, t.date, t.Verdict)
		}
		r.deliver(t.done, t.Verdict)
	})
}

// isInDoubt reports whether a verdict could be the work of a faulty network.
func isInDoubt(v verdict.Verdict, asked string) bool {
	return !v.Status.Works() || v.HTTPStatus >= http.StatusBadRequest ||
		address.IsPlainHTTP(asked) || address.IsPlainHTTP(v.ResolvedURL)
}

// suitsCache reports whether another run, with other settings, would give the target the same verdict.
func (s *Service) suitsCache(t *target, v verdict.Verdict) bool {
	if t.onGitHub != nil {
		return !s.opts.GitHub.ApplyTo(*t.onGitHub, v)
	}
	return s.headersFor(t.onWeb) == nil
}

// usedCredentials reports whether the token or one of the user's headers may have shaped the target's verdict.
func (s *Service) usedCredentials(t *target) bool {
	for host := range github.Limits {
		if s.client.HasSentHeaders(host) {
			return true
		}
	}
	isAskedWithHeaders := t.onWeb != nil && s.client.HasSentHeaders(t.onWeb.Hostname())
	return t.isPrivate || isAskedWithHeaders || s.client.HasSentHeaders(address.Hostname(t.ResolvedURL))
}
