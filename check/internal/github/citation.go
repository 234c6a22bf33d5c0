package github

import (
	"context"
	"fmt"
	"time"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// maxComparisons bounds the files that are in memory at once to be compared.
const maxComparisons = 8

// Citations say what else to do for links that cite lines.
type Citations struct {
	// Drift compares the lines with today's code.
	Drift bool
	// Pin suggests, for lines on a branch, the commit that the link's author saw.
	Pin bool
}

// ApplyTo reports whether they add to the verdict on an address. Such a verdict holds for no other run.
func (c Citations) ApplyTo(address ghlink.Address) bool {
	if !c.Drift && (!c.Pin || address.Kind != ghlink.File) {
		return false
	}
	_, citesLines := citedLines(address)
	return citesLines
}

// DependOnDate reports whether the verdict on an address depends on when it was written.
func (c Citations) DependOnDate(address ghlink.Address) bool {
	return address.Kind == ghlink.File && c.ApplyTo(address)
}

// noteHistory adds drift and a pinned address to the verdict on cited lines. It changes no status.
func (l *link) noteHistory(ctx context.Context, v *verdict.Verdict, at location, cited ghlink.LineRange) {
	if repo := l.repository(ctx); repo.private || repo.problem != nil {
		return
	}
	if l.Kind == ghlink.Permalink {
		if l.opts.Drift && v.Status == verdict.OK {
			l.noteDrift(ctx, v, at, l.lookUp(ctx, location{ref: "HEAD", path: at.path}), cited)
		}
		return
	}
	if l.written == nil || !l.opts.DependOnDate(l.Address) {
		return
	}
	then, found := l.locateThen(ctx, v, at, cited)
	if found && l.opts.Drift {
		l.noteDrift(ctx, v, then, at, cited)
	}
	if found && l.opts.Pin {
		v.Suggestion = l.urlAt(ctx, then)
	}
}

// locateThen returns the file as the link's author saw it, if the cited lines were in it.
func (l *link) locateThen(
	ctx context.Context, v *verdict.Verdict, now location, cited ghlink.LineRange,
) (then location, found bool) {
	const unknown = "what the author saw could not be looked up"
	switch {
	case l.opts.Token == "":
		v.Uncompared = verdict.LacksToken
		return then, false
	case !now.answered:
		v.Uncompared = verdict.LacksAnswer
		v.AddDetail(unknown)
		return then, false
	case now.commit == "" || !l.isBranch(ctx, now):
		return then, false
	case l.written.IsZero():
		v.Uncompared = verdict.LacksDate
		return then, false
	}
	day := l.written.UTC().Format(time.DateOnly)
	commit, answered := l.commitAt(ctx, now, *l.written)
	if commit != "" {
		then = l.lookUp(ctx, location{ref: commit, path: now.path})
		answered = then.answered
	}
	switch {
	case !answered:
		v.Uncompared = verdict.LacksAnswer
		v.AddDetail(unknown)
	case commit == "":
		v.AddDetail(fmt.Sprintf("%s has no commit as old as the link, of %s", now.ref, day))
	case then.entry == nil || then.entry.Type != blobObject:
		v.AddDetail(fmt.Sprintf("%s was not on %s on %s", now.path, now.ref, day))
	case cited.Last > then.entry.LineCount && cited.Last > l.source(ctx, then).lineCount:
		v.AddDetail(fmt.Sprintf("the lines were not found in %s as it was on %s", now.path, day))
	default:
		v.AddDetail(fmt.Sprintf("on %s, %s was at %s", day, now.ref, shortRef(commit)))
		return then, true
	}
	return then, false
}

// noteDrift says how the lines that were cited in one version of a file have fared in today's.
func (l *link) noteDrift(ctx context.Context, v *verdict.Verdict, then, now location, cited ghlink.LineRange) {
	if then.entry != nil && now.entry != nil && then.entry.OID == now.entry.OID && cited.Last <= then.entry.LineCount {
		v.Drift = verdict.Current
		return
	}
	if l.comparisons.Acquire(ctx, 1) != nil {
		return
	}
	defer l.comparisons.Release(1)
	branch := now.ref
	if branch == "HEAD" {
		branch = "the default branch"
	}
	before, after := l.source(ctx, then), l.source(ctx, now)
	isGone := after.Reason == verdict.NotFound && (now.entry == nil || now.isFolder())
	if cited.Last > before.lineCount || !isGone && (after.Status != verdict.OK || !after.complete || after.binary) {
		if before.Status == verdict.Unverified || after.Status == verdict.Unverified {
			v.Uncompared = verdict.LacksAnswer
		}
		v.AddDetail("the lines could not be compared with " + branch)
		return
	}
	result := drift.Compare(before.text, after.text, cited)
	v.Drift, v.Excerpt = result.Drift, result.Excerpt
	if !isGone && v.Drift != verdict.Current {
		v.DriftURL = urlOn(siteHost, l.repository(ctx).name, string(ghlink.ViewBlob), now.revision(), now.path)
		if result.Now != (ghlink.LineRange{}) && isMarkdown(now.path) {
			v.DriftURL += "?plain=1"
		}
		if result.Now != (ghlink.LineRange{}) {
			v.DriftURL += "#" + result.Now.Fragment()
		}
	}
	switch {
	case isGone:
		v.AddDetail(now.path + " is no longer on " + branch)
	case v.Drift == verdict.Shifted:
		v.AddDetail("the lines are now at " + v.DriftURL)
	case v.Drift == verdict.Changed:
		v.AddDetail("the lines have changed on " + branch)
	case v.Drift == verdict.Removed:
		v.AddDetail("the lines have been removed on " + branch)
	}
}
