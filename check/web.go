package check

import (
	"context"
	"net/url"
	"time"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/platform"
	"github.com/linkvet/linkvet/check/internal/wayback"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
)

// A webChecker checks the targets that are not on GitHub, unless a redirect leads there.
type webChecker struct {
	pages     *web.Checker
	platforms *platform.Checker
	gitHub    gitHubChecker
	archive   *wayback.Archive
}

func (r *remoteChecks) newWebChecker(gitHub gitHubChecker) webChecker {
	return webChecker{
		pages:     web.New(r.client, r.opts.accepts),
		platforms: platform.New(r.client, r.opts.MaxWait),
		gitHub:    gitHub,
		archive:   wayback.New(r.client, r.opts.Warn),
	}
}

// check also reports whether a visitor without a GitHub token would have learned the same.
func (w webChecker) check(ctx context.Context, link *url.URL) (v verdict.Verdict, isPublic bool) {
	if v, ok := w.platforms.Check(ctx, link); ok {
		return v, true
	}
	v, handover := w.pages.Check(ctx, link)
	if handover == nil {
		return v, true
	}
	if address, ok := extract.ParseGitHub(fetch.Address(handover.To)); ok {
		// The link's date does not say where it redirected to on that day.
		v, isPublic = w.gitHub.check(ctx, address, time.Time{})
		return handover.Finish(v), isPublic
	}
	v, _ = w.platforms.Check(ctx, handover.To)
	return handover.Finish(v), true
}

// webQueueFor returns the queue in which a link waits, and how many of that queue are checked at once.
func (o *Options) webQueueFor(link *url.URL) (queue string, limit int) {
	api, ok := platform.APIFor(link)
	switch {
	case !ok:
		return link.Host, o.limits(link.Hostname()).Concurrency
	case api.BatchSize > 1: // A batch is for one site, and fills only if that many of its links are under way.
		return "batches for " + link.Host, api.BatchSize
	}
	return api.Host, o.limits(api.Host).Concurrency
}

// serviceLimits returns the limits that a service's host asks for.
func (o *Options) serviceLimits(hostname string) (fetch.Limits, bool) {
	if hostname == wayback.Host && o.Wayback {
		return wayback.Limits, true
	}
	return platform.LimitsOf(hostname)
}

// wantsCapture leaves out a missing line or comment, which a capture probably lacks too.
func wantsCapture(v verdict.Verdict) bool {
	pageIsGone := v.Status == verdict.Broken && v.Reason != verdict.LineOutOfRange && v.Reason != verdict.MissingComment
	return (pageIsGone || answersThoughDead(v) || v.Reason == verdict.NotListed) && v.Suggestion == ""
}

func answersThoughDead(v verdict.Verdict) bool {
	return v.Reason == verdict.Soft404 || v.Reason == verdict.Parked
}

// suggestCapture changes no status, so the Archive's failures cannot either. It calls done when it is.
func (r *remoteChecks) suggestCapture(ctx context.Context, t *target, done func()) {
	const queue = "captures from " + wayback.Host
	r.webWorkers.Add(queue, 1, func() {
		defer done()
		if present, err := r.presentCheckers(ctx); err == nil {
			t.Suggestion = present.web.findCapture(present.ctx, t) //nolint:contextcheck // It is ctx, ended early if the network fails.
		}
	})
}

func (w webChecker) findCapture(ctx context.Context, t *target) string {
	// YouTube, too, answers 200 for what it no longer lists.
	query := wayback.Query{Link: t.address, Date: t.date, AnswersToday: answersThoughDead(t.Verdict) || t.Reason == verdict.NotListed}
	// A domain is often parked for a while before it disappears.
	if t.onWeb != nil && (answersThoughDead(t.Verdict) || t.Reason == verdict.NoSuchHost || t.Reason == verdict.BadCertificate) {
		query.IsDead = w.pages.DeadPageTest(ctx, t.onWeb)
	}
	return w.archive.Find(ctx, query)
}
