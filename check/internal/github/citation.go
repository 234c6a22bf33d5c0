package github

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// noteCitation adds drift and a pinned address to the verdict on cited lines. It changes no status.
func (l *link) noteCitation(ctx context.Context, v *verdict.Verdict, at location, cited ghlink.LineRange) {
	repo := l.repository(ctx)
	needsRepair := l.opts.Repair && v.Status == verdict.Broken
	mayPin := l.Kind == ghlink.File && (l.opts.Pin || needsRepair)
	isWanted := l.opts.Drift || mayPin
	switch {
	case !isWanted || repo.problem != nil || v.Reason == verdict.MissingRevision:
	case repo.private:
		v.Uncompared = verdict.LacksText
	case l.Kind == ghlink.File && (at.commit == "" || l.isBranch(ctx, at)):
		l.noteCitationOfBranch(ctx, v, at, cited)
	case l.Kind == ghlink.File && !l.hasTag(ctx, strings.TrimPrefix(at.ref, "refs/tags/")):
		v.Uncompared = l.lackOfAnswer()
	case l.opts.Drift && v.Status == verdict.OK:
		l.noteDrift(ctx, v, at, l.lookUp(ctx, location{ref: "HEAD", path: at.path}), cited)
	case l.opts.Drift && v.Status == verdict.Unverified:
		v.Uncompared = verdict.LacksAnswer
	}
}

func (l *link) noteCitationOfBranch(ctx context.Context, v *verdict.Verdict, now location, cited ghlink.LineRange) {
	t := l.traceOn(now)
	then := t.locateThen(ctx, v, cited)
	if t.hasStopped() && v.Reason == verdict.MissingPath && now.commit != "" {
		then = l.traceOn(now).findUnchanged(ctx, cited)
	}
	if then.entry == nil {
		v.Uncompared = t.lack
		return
	}
	if l.opts.Drift {
		l.noteDrift(ctx, v, then, now, cited)
	}
	if l.opts.Pin || v.Status == verdict.Broken {
		v.Suggestion = l.urlAt(ctx, then.pinned())
	}
}

// locateThen returns the file as the link's author saw it. Unless the cited lines were in it, the search stops.
func (t *trace) locateThen(ctx context.Context, v *verdict.Verdict, cited ghlink.LineRange) location {
	now, day := t.branch, dayOf(t.written)
	t.require(now.commit != "")
	if t.written.IsZero() {
		t.stop(verdict.LacksDate)
	}
	if t.hasStopped() {
		return location{}
	}
	switch then := t.versionSeen(ctx); {
	case t.hasStopped():
		v.AddDetail("what the author saw could not be looked up")
	case then.commit == "":
		v.AddDetail(fmt.Sprintf("%s has no commit as old as the link, of %s", now.ref, day))
	case then.entry == nil || then.entry.Type != blobObject:
		v.AddDetail(fmt.Sprintf("%s was not on %s on %s", now.path, now.ref, day))
	case cited.Last > then.entry.LineCount && cited.Last > t.download(ctx, then).lineCount:
		v.AddDetail(fmt.Sprintf("the lines were not found in %s as it was on %s", now.path, day))
	default:
		v.AddDetail(fmt.Sprintf("on %s, %s was at %s", day, now.ref, shortRef(then.commit)))
		return then
	}
	t.stop(verdict.LacksOriginal)
	return location{}
}

// findUnchanged returns the last version of a missing file, if each version that was
// long enough had the same cited lines. Then it does not matter which one the author saw.
func (t *trace) findUnchanged(ctx context.Context, cited ghlink.LineRange) location {
	const maxVersions = 10
	_, versions := t.versionsOf(ctx, t.branch, time.Time{}, maxVersions+1)
	if len(versions) > maxVersions {
		return location{}
	}
	var last location
	for _, version := range slices.DeleteFunc(versions, func(v location) bool { return v.entry == nil }) {
		last = cmp.Or(last, version)
		isSame := false
		t.withTexts(ctx, last, version, func(latest, earlier []byte) {
			citation, latestHasLines := drift.Cite(latest, cited)
			_, earlierHasLines := drift.Cite(earlier, cited)
			isSame = latestHasLines && (!earlierHasLines || citation.In(earlier).Drift == verdict.Current)
		})
		if !isSame {
			return location{}
		}
	}
	return last
}

// dayOf returns YYYY-MM-DD, or nothing for the zero time.
func dayOf(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.UTC().Format(time.DateOnly)
}
