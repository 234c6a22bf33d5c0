package check

import (
	"cmp"
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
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
		link, next.ignoredFragment = link.WithURL(cmp.Or(page, "#")), fragment
	}
	written := link.URL
	link, onDisk := r.local.rewrite(link)
	next.remapped = link.URL != written
	if onDisk {
		next.result = r.local.start(link)
	} else if refused := r.opts.cannotBeAsked(link); refused != nil {
		next.result = refused
	} else if link.URL == "" {
		next.result = r.startUnplaced(ctx, link)
	} else {
		next.result = r.startRemote(ctx, link)
	}
}

func (r *router) startRemote(ctx context.Context, link extract.Link) *result {
	key := r.remote.KeyOf(link)
	if known := r.results[key]; known != nil {
		return known
	}
	started := new(result)
	r.results[key] = started
	r.remote.Check(ctx, link, func(v verdict.Verdict) {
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
	switch {
	case v.Status != verdict.Broken && v.Status != verdict.Suspect || v.Reason == verdict.PrivateRepository:
	case r.link.IsBareReference() || r.link.Kind.IsReference() && !r.link.Truncated:
		v = softenReference(r.link, v)
	case r.link.Truncated:
		v.Status, v.Reason, v.Suggestion = verdict.Unverified, verdict.Truncated, ""
		v.Detail = "the address may be cut off: " + v.Detail
	}
	return Finding{Link: r.link, Verdict: v}
}
