package check

import (
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/extract"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// startUnplaced is for a bare reference whose repository is unknown.
func (r *router) startUnplaced(link extract.Link) *result {
	started := new(result)
	settle := func(v verdict.Verdict) {
		started.Verdict = v
		r.settled.settle(started)
	}
	r.remote.FindSource(link, func(source verdict.Verdict) {
		switch {
		case source.Status != verdict.OK:
			settle(withBanner(link, source))
		case source.Repo == "":
			settle(withBanner(link, verdict.For(verdict.NoRepository, source.Detail)))
		default:
			placed := link.InRepository(source.Repo)
			started.placed = &placed
			if leftOut := r.opts.leftOut(placed); leftOut != nil {
				settle(leftOut.Verdict)
				return
			}
			r.remote.Check(placed, func(v verdict.Verdict) {
				v.AddDetail("the text is from " + source.ResolvedURL)
				settle(v)
			})
		}
	})
	return started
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
