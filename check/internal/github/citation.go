package github

import (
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
	then, lack := l.locateThen(ctx, v, now, cited)
	if lack != verdict.LacksNothing && v.Reason == verdict.MissingPath && now.commit != "" {
		if only, isUnchanged := l.findUnchanged(ctx, now, cited); isUnchanged {
			then = only
			lack = verdict.LacksNothing
		}
	}
	if lack != verdict.LacksNothing {
		v.Uncompared = lack
		return
	}
	if l.opts.Drift {
		l.noteDrift(ctx, v, then, now, cited)
	}
	if l.opts.Pin || v.Status == verdict.Broken {
		v.Suggestion = l.urlAt(ctx, then.pinned())
	}
}

// locateThen returns the file as the link's author saw it, if the cited lines were in it.
func (l *link) locateThen(
	ctx context.Context, v *verdict.Verdict, now location, cited ghlink.LineRange,
) (location, verdict.Lack) {
	if now.commit == "" {
		return location{}, l.lackOfAnswer()
	}
	if l.written.IsZero() {
		return location{}, verdict.LacksDate
	}
	day := dayOf(l.written)
	then := l.versionSeen(ctx, now)
	switch {
	case !then.answered:
		v.AddDetail("what the author saw could not be looked up")
		return then, l.lackOfAnswer()
	case then.commit == "":
		v.AddDetail(fmt.Sprintf("%s has no commit as old as the link, of %s", now.ref, day))
	case then.entry == nil || then.entry.Type != blobObject:
		v.AddDetail(fmt.Sprintf("%s was not on %s on %s", now.path, now.ref, day))
	case cited.Last > then.entry.LineCount && cited.Last > l.download(ctx, then).lineCount:
		v.AddDetail(fmt.Sprintf("the lines were not found in %s as it was on %s", now.path, day))
	default:
		v.AddDetail(fmt.Sprintf("on %s, %s was at %s", day, now.ref, shortRef(then.commit)))
		return then, verdict.LacksNothing
	}
	return then, verdict.LacksOriginal
}

// versionSeen returns a path of a branch as it was on the link's date.
func (l *link) versionSeen(ctx context.Context, now location) location {
	seen := l.commitAt(ctx, now, l.written)
	if seen.commit == "" {
		return seen
	}
	seen.path = now.path
	return l.lookUp(ctx, seen)
}

// findUnchanged returns the last version of a missing file, if each version that was
// long enough had the same cited lines. Then it does not matter which one the author saw.
func (l *link) findUnchanged(ctx context.Context, missing location, cited ghlink.LineRange) (location, bool) {
	const maxVersions = 10
	_, versions, _ := l.versionsOf(ctx, missing, time.Time{}, maxVersions+1)
	if len(versions) > maxVersions {
		return location{}, false
	}
	versions = slices.DeleteFunc(versions, func(v location) bool { return v.entry == nil })
	for _, version := range versions {
		isSame := false
		l.withTexts(ctx, versions[0], version, func(last, earlier []byte) {
			citation, lastHasLines := drift.Cite(last, cited)
			_, earlierHasLines := drift.Cite(earlier, cited)
			isSame = lastHasLines && (!earlierHasLines || citation.In(earlier).Drift == verdict.Current)
		})
		if !isSame {
			return location{}, false
		}
	}
	if len(versions) == 0 {
		return location{}, false
	}
	return versions[0], true
}

// dayOf returns YYYY-MM-DD, or nothing for the zero time.
func dayOf(date time.Time) string {
	if date.IsZero() {
		return ""
	}
	return date.UTC().Format(time.DateOnly)
}
