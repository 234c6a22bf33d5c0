package check

import (
	"github.com/linkvet/linkvet/check/internal/remote"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// startUnplaced is for a bare reference whose repository is unknown.
func (r *router) startUnplaced(link extract.Link) *result {
	canBeFound := link.Clues != nil && (link.Clues.Title != "" || r.opts.searchesFor(link))
	if !canBeFound {
		return resultOf(withBanner(link, verdict.For(verdict.NoRepository, "")))
	}
	started := new(result)
	settle := func(v verdict.Verdict) {
		started.Verdict = v
		r.settled.settle(started)
	}
	r.findSource(link, func(source remote.Source) {
		switch {
		case source.Why.Status != verdict.OK:
			settle(withBanner(link, source.Why))
		case source.Repo == "":
			settle(withBanner(link, verdict.For(verdict.NoRepository, source.Why.Detail)))
		default:
			placed := link.InRepository(source.Repo)
			started.placed = &placed
			if leftOut := r.opts.leftOut(placed); leftOut != nil {
				settle(leftOut.Verdict)
				return
			}
			r.remote.Check(placed, func(v verdict.Verdict) {
				v.AddDetail("the text is from " + source.Thread)
				settle(v)
			})
		}
	})
	return started
}

func (o *Options) searchesFor(link extract.Link) bool {
	return o.Search && len(link.Clues.Phrases()) > 0
}

// findSource tries the title of a public page, and then the words around the reference if the user allows that.
func (r *router) findSource(link extract.Link, done func(remote.Source)) {
	if link.Clues.Title == "" {
		r.remote.FindSource(link, done)
		return
	}
	r.remote.FindTitle(link.Clues, func(source remote.Source) {
		if source.Repo == "" && r.opts.searchesFor(link) {
			r.remote.FindSource(link, done)
		} else {
			done(source)
		}
	})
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
	onceExisted := v.Reason == verdict.Gone || v.Reason == verdict.TakenDown
	mayBeProse := link.IsBareReference() && !onceExisted
	if mayBeProse || v.Reason == verdict.MissingRepository {
		v.Status = verdict.Suspect
		v.Reason = verdict.UnmatchedReference
		v.Suggestion = ""
	}
	return v
}
