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
	if missing.commit == "" {
		l.noteStoppedRepair(v, l.lackOfAnswer())
		return
	}
	last, lack := l.lastRemoval(ctx, missing)
	if last.before.entry == nil {
		if wasNeverThere := lack == verdict.LacksNothing; wasNeverThere && v.Uncompared == verdict.LacksDate {
			v.Uncompared = verdict.LacksOriginal // A date would not help.
		}
		l.noteStoppedRepair(v, lack)
		return
	}
	v.Suggestion = l.urlOfLastVersion(ctx, last)
	if last.after.commit != "" {
		v.AddDetail("it was there until " + last.after.describeCommit())
	}
	if _, citesLines := l.CitedLines(); citesLines && v.Suggestion != "" {
		v.AddDetail("its last version may have other lines than the author saw")
	}
	if l.opts.followRenames() {
		l.noteNewName(ctx, v, missing, last.before)
	}
}

// noteStoppedRepair keeps fix from writing a replacement that a whole search might have bettered.
func (l *link) noteStoppedRepair(v *verdict.Verdict, lack verdict.Lack) {
	if l.opts.Repair {
		v.Uncompared = cmp.Or(v.Uncompared, lack)
	}
}

// urlOfLastVersion returns the link at the last commit that had its path, without lines that were not there.
func (l *link) urlOfLastVersion(ctx context.Context, r removal) string {
	version := r.before
	if r.after.commit != "" {
		if parent := l.parentOf(ctx, r.after); parent.entry != nil {
			version = parent
		}
	}
	if version.isFolder() && !isBrowsed(l.View) {
		return ""
	}
	address := l.urlAt(ctx, version.pinned())
	if cited, citesLines := l.CitedLines(); citesLines && l.checkLines(ctx, version, cited).Status == verdict.Broken {
		address, _, _ = strings.Cut(address, "#")
	}
	return address
}

// noteNewName suggests the new name of a whole file or folder. For a deleted one, it suggests what the author saw.
func (l *link) noteNewName(ctx context.Context, v *verdict.Verdict, missing, version location) {
	_, citesLines := l.CitedLines()
	if !citesLines && l.opts.Repair && !l.written.IsZero() {
		if seen := l.versionSeen(ctx, missing); seen.entry != nil && v.Suggestion != "" {
			version = seen
			v.Suggestion = l.urlAt(ctx, seen.pinned())
		}
	}
	file, lack := l.followRenames(ctx, version, missing)
	if lack != verdict.LacksNothing {
		v.AddDetail("linkvet cannot tell whether it was renamed")
		l.noteStoppedRepair(v, lack)
	}
	if file.today.entry == nil || v.Suggestion == "" {
		return
	}
	renamed := file.today
	renamed.ref = missing.ref
	v.AddDetail("it is now " + renamed.path)
	v.DriftURL, _, _ = strings.Cut(l.urlAt(ctx, renamed), "#")
	// Line numbers that were not compared say nothing of today's file.
	if !citesLines && !l.hasLostHeading(ctx, renamed) {
		v.Suggestion = l.urlAt(ctx, renamed)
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
