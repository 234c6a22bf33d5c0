package remote

import (
	"context"
	"net/url"
	"strings"

	"github.com/linkvet/linkvet/check/internal/github"
	"github.com/linkvet/linkvet/check/internal/network"
	"github.com/linkvet/linkvet/check/internal/web"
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

	gitHub *github.Checker
	web    *web.Checker
}

func (r *Run) checkersFor(period *network.Period) *checkers {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Work that is late for its period is done again, whichever checkers it gets.
	isLate := r.current != nil && period.HasEnded()
	isCurrent := r.current != nil && r.current.period == period
	if isCurrent || isLate {
		return r.current
	}
	var store *network.Store
	if r.crawls {
		store = network.NewStore(r.isCrawled)
	}
	r.current = &checkers{
		period: period,
		gitHub: github.New(r.client, github.Options{
			Token: r.opts.Token, Settings: r.opts.GitHub, Facts: r.cache, Warn: r.opts.Warn,
			Remaining: func() int { return int(r.checkingOnGitHub.Load()) },
		}),
		web: web.New(r.client, web.Options{Store: store, Accepts: r.accepts, Warn: r.opts.Warn}),
	}
	r.current.ctx, r.current.cancel = period.Bind(r.ctx)
	return r.current
}

// check gives the target its verdict. A page that redirects to GitHub or to a platform is handed over to that checker.
func (c *checkers) check(t *target) {
	if t.onGitHub != nil {
		t.Verdict, t.isPrivate = c.gitHub.Check(c.ctx, *t.onGitHub, t.date, t.turn)
		if t.Status != verdict.Broken && strings.Contains(t.onGitHub.Fragment, ":~:text=") {
			t.Note(verdict.AnchorNotChecked, "the words of a text fragment are not looked for on GitHub")
		}
		return
	}
	t.Verdict = c.web.Check(c.ctx, t.onWeb, func(to *url.URL) verdict.Verdict {
		// The link's date does not say where it redirected to on that day.
		next := &target{onGitHub: ghlink.Of(network.Address(to)), onWeb: to}
		c.check(next)
		t.isPrivate = next.isPrivate
		return next.Verdict
	})
}
