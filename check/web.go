package check

import (
	"context"
	"net/url"

	"github.com/linkvet/linkvet/check/internal/fetch"
	"github.com/linkvet/linkvet/check/internal/wayback"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/verdict"
)

// A webChecker checks the targets that are not on GitHub.
type webChecker struct {
	pages   *web.Checker
	archive *wayback.Archive
}

func (r *remoteChecks) newWebChecker(gitHub gitHubChecker) webChecker {
	return webChecker{
		pages:   &web.Checker{Client: r.client, NeedsAnchors: func(string) bool { return true }, Accepts: r.opts.accepts, GitHub: gitHub.Check},
		archive: wayback.New(r.client, r.opts.Warn),
	}
}

func (w webChecker) check(ctx context.Context, link *url.URL) verdict.Verdict {
	return w.pages.Check(ctx, link)
}

// webQueueFor returns the queue in which a link waits, and how many of that queue are checked at once.
func (o *Options) webQueueFor(link *url.URL) (queue string, limit int) {
	return link.Host, o.limits(link.Hostname()).Concurrency
}

// serviceLimits returns the limits that a service's host asks for.
func (o *Options) serviceLimits(hostname string) (fetch.Limits, bool) {
	return wayback.Limits, hostname == wayback.Host && o.Wayback
}

// wantsCapture leaves out a missing line or comment, which the latest capture lacks too.
func wantsCapture(v verdict.Verdict) bool {
	pageIsGone := v.Status == verdict.Broken && v.Reason != verdict.LineOutOfRange && v.Reason != verdict.MissingComment
	return (pageIsGone || v.Reason == verdict.Soft404) && v.Suggestion == ""
}

// suggestCapture changes no status, so the Archive's failures cannot either. It calls done when it is.
func (r *remoteChecks) suggestCapture(ctx context.Context, t *target, done func()) {
	const queue = "captures from " + wayback.Host
	r.webWorkers.Add(queue, 1, func() {
		defer done()
		if present, err := r.presentCheckers(ctx); err == nil {
			t.Suggestion = present.web.archive.Latest(present.ctx, t.address)
		}
	})
}
