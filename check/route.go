package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/git"
)

// A router sends each link to the rule or the checks that give its verdict.
type router struct {
	opts   *Options
	local  *localChecks
	remote *remote.Run
	// crawls means that the links come from a crawl.
	crawls  bool
	settled signal
	// results has those of the remote targets, so that each is checked once.
	results map[remote.Key]*result
	dates   *git.Dates
	// warnOfDates tells of the first missing date that mattered.
	warnOfDates sync.Once
}

// route gives the row its result, which may not be done yet.
func (r *router) route(ctx context.Context, next *row) {
	link := next.link
	next.result = r.opts.leftOut(link)
	if next.result != nil {
		return
	}
	if r.local.isFixture(link) {
		next.result = inFixture
		return
	}
	if r.crawls && isOwnNoFollow(link) {
		next.result = notFollowed
		return
	}
	if page, fragment, ok := strings.Cut(link.URL, "#"); ok && matchesAny(r.opts.IgnoreAnchors, link) {
		link = link.WithURL(cmp.Or(page, "#"))
		next.ignoredFragment = fragment
	}
	written := link.URL
	link, onDisk := r.local.Rewrite(link)
	next.remapped = link.URL != written
	if onDisk {
		next.result = r.local.start(link)
	} else if refused := r.opts.cannotBeAsked(link); refused != nil {
		next.result = refused
	} else if link.URL == "" {
		next.result = r.startUnplaced(link)
	} else {
		var undated error
		link.Date, undated = r.dateOf(ctx, link)
		next.link.Date = link.Date
		next.result = r.startRemote(link, undated)
	}
}

// dateOf asks git when a link was written, if its check depends on that. The error says why it has no date.
func (r *router) dateOf(ctx context.Context, link extract.Link) (time.Time, error) {
	if !link.Date.IsZero() || link.InDump || !r.remote.UsesDate(link) {
		return link.Date, nil
	}
	date, err := r.dates.OfLink(ctx, link.File, link.Line, link.Text)
	if err != nil && ctx.Err() == nil {
		return time.Time{}, fmt.Errorf("the links in %s, and in any other input like it, have no date, since %w", link.File, err)
	}
	return date, nil
}

// startRemote tells the user why the link is undated only if the check turns out to need a date.
func (r *router) startRemote(link extract.Link, undated error) *result {
	key := r.remote.KeyOf(link)
	if known := r.results[key]; known != nil {
		return known
	}
	started := new(result)
	r.results[key] = started
	r.remote.Check(link, func(v verdict.Verdict) {
		needsDate := v.Uncompared == verdict.LacksDate || r.opts.Wayback
		if undated != nil && needsDate {
			r.warnOfDates.Do(func() { r.opts.Warn(undated.Error()) })
		}
		started.Verdict = v
		r.settled.settle(started)
	})
	return started
}

// finding fits the target's verdict to the occurrence. A miss is softened
// where the occurrence may not have meant that target.
func (r *row) finding() Finding {
	if r.err != nil {
		return Finding{}
	}
	if r.result.placed != nil {
		r.link = *r.result.placed
	}
	v := r.result.Verdict
	if r.remapped {
		v.Suggestion = "" // It was made for another address.
	}
	for _, address := range []*string{&v.ResolvedURL, &v.Suggestion} {
		if r.ignoredFragment != "" && *address != "" && !strings.Contains(*address, "#") {
			*address += "#" + r.ignoredFragment
		}
	}
	isMiss := v.Status == verdict.Broken || v.Status == verdict.Suspect
	isWholeReference := r.link.Kind.IsReference() && !r.link.Truncated
	switch {
	case !isMiss || v.Reason == verdict.PrivateRepository:
	case r.link.IsBareReference() || isWholeReference:
		v = softenReference(r.link, v)
	case r.link.Truncated:
		v.Status = verdict.Unverified
		v.Reason = verdict.Truncated
		v.Suggestion = ""
		v.Detail = "the address may be cut off: " + v.Detail
	}
	return Finding{Link: r.link, Verdict: v}
}
