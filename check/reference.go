package check

import (
	"context"

	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// startUnplaced is for a bare reference whose repository is unknown.
func (r *router) startUnplaced(ctx context.Context, link extract.Link) *result {
	if link.Clues == nil || link.Clues.Title == "" && !r.opts.searchesFor(link) {
		return resultOf(r.opts.unplaced(link, ""))
	}
	started := new(result)
	settle := func(v verdict.Verdict) {
		started.Verdict = v
		r.settled.settle(started)
	}
	r.findSource(ctx, link, func(source remote.Source) {
		switch {
		case source.Why.Status != verdict.OK:
			settle(withBanner(link, source.Why))
		case source.Repo == "":
			settle(r.opts.unplaced(link, source.Why.Detail))
		default:
			placed := link.InRepository(source.Repo)
			started.placed = &placed
			if leftOut := r.opts.leftOut(placed); leftOut != nil {
				settle(leftOut.Verdict)
				return
			}
			r.remote.Check(ctx, placed, func(v verdict.Verdict) {
				v.AddDetail("the text is from " + source.Thread)
				settle(v)
			})
		}
	})
	return started
}

func (o *Options) searchesFor(link extract.Link) bool { return o.Search && len(link.Clues.Phrases) > 0 }

// findSource tries the title of a public page, and then the words around the reference if the user allows that.
func (r *router) findSource(ctx context.Context, link extract.Link, done func(remote.Source)) {
	if link.Clues.Title == "" {
		r.remote.FindSource(ctx, link, done)
		return
	}
	r.remote.FindTitle(ctx, link.Clues, &r.titles, func(source remote.Source) {
		if source.Repo == "" && r.opts.searchesFor(link) {
			r.remote.FindSource(ctx, link, done)
		} else {
			done(source)
		}
	})
}

// Remedy says how to give a repository to a reference that has none, in the way that fits its input.
func (o *Options) Remedy(link extract.Link) string {
	remedy := "name the repository with --repo OWNER/NAME or --repo-map"
	if link.Record != "" {
		remedy = "name the field that has the repository with --repo-field, or pass --repo OWNER/NAME"
	}
	if !o.Search {
		remedy += ", or have GitHub find it with --search"
	}
	return remedy
}

// unplaced is the verdict on such a reference. searched says what a search has found, if one was made.
func (o *Options) unplaced(link extract.Link, searched string) verdict.Verdict {
	v := withBanner(link, verdict.For(verdict.NoRepository, searched))
	v.AddDetail(o.Remedy(link))
	return v
}

// withBanner adds what GitHub's banner on a scraped page says.
func withBanner(link extract.Link, v verdict.Verdict) verdict.Verdict {
	if link.Clues != nil && link.Clues.Archived {
		v.ArchivedAt = link.Clues.ArchivedAt
		v.AddDetail("the page says that its repository " + ghlink.Archive{Archived: true, Day: v.ArchivedAt}.String())
	}
	return v
}

// softenReference allows for text that only looks like a reference: "case #2" is no
// issue, and TCP/IP#2 names no repository.
func softenReference(link extract.Link, v verdict.Verdict) verdict.Verdict {
	if v.Reason == verdict.MissingRepository ||
		link.IsBareReference() && v.Reason != verdict.Gone && v.Reason != verdict.TakenDown {
		v.Status, v.Reason, v.Suggestion = verdict.Suspect, verdict.UnmatchedReference, ""
	}
	return v
}
