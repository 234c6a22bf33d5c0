package remote

import (
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
	"github.com/linkvet/linkvet/check/internal/web/platform"
	"github.com/linkvet/linkvet/check/internal/web/wayback"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// checkers remember what they have fetched, so they last for one period of the
// network's health. What a faulty network has told them is dropped with them.
type checkers struct {
	period *network.Period
	// ctx ends with the run or the period. What one check fetches, others wait for, so none may have its own.
	ctx    context.Context
	cancel context.CancelFunc

	gitHub    *github.Checker
	platforms *platform.Checker
	pages     *web.Checker
	archive   *wayback.Archive
}

func (r *Run) checkersFor(ctx context.Context, period *network.Period) *checkers {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Work that is late for its period is done again, whichever checkers it gets.
	if r.present != nil && (r.present.period == period || period.HasEnded()) {
		return r.present
	}
	var store *network.Store
	if r.crawls {
		store = network.NewStore(r.isCrawled)
	}
	r.present = &checkers{
		period: period,
		gitHub: github.New(r.client, github.Options{
			Token: r.opts.Token, Citations: r.opts.Citations, Warn: r.opts.Warn,
			Remaining: func() int { return int(r.checkingOnGitHub.Load()) },
		}),
		platforms: platform.New(r.client),
		pages:     web.New(r.client, store, r.opts.Hosts.accepts),
		archive:   wayback.New(r.client, r.opts.Warn),
	}
	r.present.ctx, r.present.cancel = period.Bind(ctx)
	return r.present
}

// check gives the target its verdict. A page that redirects to GitHub or to a platform is handed over to that checker.
func (c *checkers) check(t *target) {
	if t.onGitHub != nil {
		t.Verdict, t.isPrivate = c.gitHub.Check(c.ctx, *t.onGitHub, t.date)
		if t.Status != verdict.Broken && strings.Contains(t.onGitHub.Fragment, ":~:text=") {
			t.Note(verdict.AnchorNotChecked, "the words of a text fragment are not looked for on GitHub")
		}
		return
	}
	var isOnPlatform bool
	t.Verdict, isOnPlatform = c.platforms.Check(c.ctx, t.onWeb)
	if isOnPlatform {
		return
	}
	var handover *web.Handover
	t.Verdict, handover = c.pages.Check(c.ctx, t.onWeb)
	if handover == nil {
		return
	}
	// The link's date does not say where it redirected to on that day.
	next := &target{onGitHub: ghlink.Of(network.Address(handover.To)), onWeb: handover.To}
	c.check(next)
	t.Verdict, t.isPrivate = handover.Finish(next.Verdict), next.isPrivate
}

// wantsCapture leaves out a missing line or comment, which a capture probably lacks too.
func wantsCapture(v verdict.Verdict) bool {
	pageIsGone := v.Status == verdict.Broken && v.Reason != verdict.LineOutOfRange && v.Reason != verdict.MissingComment
	return (pageIsGone || answersThoughDead(v) || v.Reason == verdict.NotListed) && v.Suggestion == ""
}

func answersThoughDead(v verdict.Verdict) bool {
	return v.Reason == verdict.Soft404 || v.Reason == verdict.Parked
}

func (c *checkers) findCapture(t *target) string {
	// YouTube, too, answers 200 for what it no longer lists.
	query := wayback.Query{
		Link: t.address, Date: t.date, AnswersToday: answersThoughDead(t.Verdict) || t.Reason == verdict.NotListed,
	}
	// A domain is often parked for a while before it disappears.
	if t.onWeb != nil &&
		(answersThoughDead(t.Verdict) || t.Reason == verdict.NoSuchHost || t.Reason == verdict.BadCertificate) {
		query.IsDead = c.pages.DeadPageTest(c.ctx, t.onWeb)
	}
	return c.archive.Find(c.ctx, query)
}
