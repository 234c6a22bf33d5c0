package github

import (
	"cmp"
	"context"
	"strings"

	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

// noteReplacement suggests an address for a link to a path that its branch has lost. It changes no status.
func (l *link) noteReplacement(ctx context.Context, v *verdict.Verdict, missing location) {
	if v.Suggestion != "" || missing.path == "" || missing.entry != nil || l.repository(ctx).private {
		return
	}
	t := l.traceOn(missing)
	t.require(missing.commit != "")
	if last := t.lastRemoval(ctx, missing.path); last.before.entry != nil {
		v.Suggestion = l.traceOn(missing).urlOfLastVersion(ctx, last)
		if last.after.commit != "" {
			v.AddDetail("it was there until " + last.after.describeCommit())
		}
		if _, citesLines := l.CitedLines(); citesLines && v.Suggestion != "" {
			v.AddDetail("its last version may have other lines than the author saw")
		}
		if l.opts.followRenames() {
			t.noteNewName(ctx, v, last.before)
		}
	} else if !t.hasStopped() && v.Uncompared == verdict.LacksDate {
		v.Uncompared = verdict.LacksOriginal // It was never there, so a date would not help.
	}
	// This keeps fix from writing a replacement that a whole search might have bettered.
	if l.opts.Repair {
		v.Uncompared = cmp.Or(v.Uncompared, t.lack)
	}
}

// urlOfLastVersion returns the link at the last commit that had its path, without lines that were not there.
func (t *trace) urlOfLastVersion(ctx context.Context, r removal) string {
	version := r.before
	if r.after.commit != "" {
		if parent := t.parentOf(ctx, r.after); parent.entry != nil {
			version = parent
		}
	}
	if version.isFolder() && !isBrowsed(t.View) {
		return ""
	}
	address := t.urlAt(ctx, version.pinned())
	if cited, citesLines := t.CitedLines(); citesLines && t.checkLines(ctx, version, cited).Status == verdict.Broken {
		address, _, _ = strings.Cut(address, "#")
	}
	return address
}

// noteNewName suggests the new name of a whole file or folder. For a deleted one, it suggests what the author saw.
func (t *trace) noteNewName(ctx context.Context, v *verdict.Verdict, version location) {
	_, citesLines := t.CitedLines()
	if !citesLines && t.opts.Repair && !t.written.IsZero() {
		if seen := t.traceOn(t.branch).versionSeen(ctx); seen.entry != nil && v.Suggestion != "" {
			version = seen
			v.Suggestion = t.urlAt(ctx, seen.pinned())
		}
	}
	renamed := t.followRenames(ctx, version).today
	if t.hasStopped() {
		v.AddDetail("linkvet cannot tell whether it was renamed")
	}
	if renamed.entry == nil || v.Suggestion == "" {
		return
	}
	renamed.ref = t.branch.ref
	v.AddDetail("it is now " + renamed.path)
	v.DriftURL, _, _ = strings.Cut(t.urlAt(ctx, renamed), "#")
	// Line numbers that were not compared say nothing of today's file.
	if !citesLines && !t.hasLostHeading(ctx, renamed) {
		v.Suggestion = t.urlAt(ctx, renamed)
	}
}

// hasLostHeading reports whether the link's fragment is missing from its file under a new name.
func (l *link) hasLostHeading(ctx context.Context, renamed location) bool {
	name := l.headingName()
	if name == "" || !isBrowsed(l.View) {
		return false
	}
	moved := *l
	moved.Address, _ = ghlink.Parse(l.urlAt(ctx, renamed))
	return moved.checkHeading(ctx, renamed, name).Reason == verdict.MissingAnchor
}
