package report

import (
	"cmp"
	"slices"

	"github.com/linkvet/linkvet/check/verdict"
)

// A change is what has happened to a target in the latest run.
type change string

const (
	unchanged change = ""
	died      change = "died"
	revived   change = "revived"
	changed   change = "changed"
	added     change = "added"
	removed   change = "removed"
)

// changes are in the order in which they are listed.
var changes = []change{died, revived, changed, added, removed}

// maxUnreachableRuns is after how many trusted runs in a row an unreachable target is presumed dead.
const maxUnreachableRuns = 3

// An outcome is a target's most urgent verdict in one run. It has no links if the run lacks the target.
type outcome struct {
	status verdict.Status
	reason verdict.Reason
	drift  verdict.Drift
	// isPresumedDead marks the run in which the target has been unreachable for too long.
	isPresumedDead bool

	links int
	// places has the first few, and placed counts the links that are at those.
	places []string
	placed int
	// masked has the status of each link, if the target has a masked secret and so may stand for several.
	masked []verdict.Status
}

func isDead(status verdict.Status) bool { return status == verdict.Broken || status == verdict.Suspect }

func isSure(status verdict.Status) bool {
	return status != "" && status != verdict.Unverified && status != verdict.Skipped
}

func (o *outcome) isDead() bool { return isDead(o.status) || o.isPresumedDead }
func (o *outcome) isSure() bool { return isSure(o.status) || o.isPresumedDead }

// A difference holds the latest run against what the earlier ones say of a target.
type difference struct {
	target string
	// old is the last sure outcome, or else the last of any kind. previous is that of the run before the latest.
	old, previous, now outcome
}

// differenceOf goes through the runs from the oldest. A sure verdict is proof in any run,
// but a run that cannot be trusted shows neither that a target is unreachable nor that it is no longer cited.
func (h *History) differenceOf(t *timeline) difference {
	d := difference{target: t.target}
	unreachableRuns := 0
	for run, o := range t.runs {
		isTrusted := len(h.problems[run]) == 0
		wasTried := isTrusted && o.status == verdict.Unverified
		switch {
		case wasTried && o.reason.IsUnreachable():
			unreachableRuns++
			o.isPresumedDead = unreachableRuns == maxUnreachableRuns && !d.old.isDead()
		case wasTried || o.isSure():
			unreachableRuns = 0
		}
		switch {
		case run == len(t.runs)-1:
			d.now = o
		case o.links > 0:
			d.previous = o
			d.remember(o)
		case isTrusted:
			d.previous = o
		}
	}
	return d
}

// remember keeps what is known of a target, or of its drift or its masked links, through a run that could not tell.
func (d *difference) remember(o outcome) {
	if d.old.isSure() && !o.isSure() {
		return
	}
	o.drift = cmp.Or(o.drift, d.old.drift)
	for i, status := range o.masked {
		if !isSure(status) && len(o.masked) == len(d.old.masked) {
			o.masked[i] = d.old.masked[i]
		}
	}
	d.old = o
}

// differencesOf tells of a page that has failed as a whole, or has come back, once for all of its anchors.
func (h *History) differencesOf(page *pageTimeline) (all []difference) {
	whole := h.differenceOf(&page.timeline)
	wasDead := isPageFailure(whole.old.reason) && whole.old.isDead()
	isOneTarget := wasDead || isPageFailure(whole.now.reason)
	if isOneTarget {
		all = append(all, whole)
	}
	for i, address := range page.addresses {
		now := &address.runs[len(address.runs)-1]
		anchorIsDead := address.target != page.target && now.isDead() && !isPageFailure(now.reason)
		if !isOneTarget || anchorIsDead {
			all = append(all, h.differenceOf(&page.addresses[i]))
		}
	}
	return all
}

func (d *difference) change() change {
	old := &d.old
	now := &d.now
	switch {
	case now.links == 0 && d.previous.links > 0:
		return removed
	case now.links == 0:
		return unchanged
	case old.links == 0:
		return added
	case now.isDead() && !old.isDead(), d.gains(isDead):
		return died
	case old.isDead() && now.isSure() && !now.isDead():
		return revived
	case d.previous.links == 0:
		return added
	case d.hasNewFinding():
		return changed
	case !now.isSure() && now.status == d.previous.status: // That has been told.
		return unchanged
	case !now.isSure(), old.status != now.status, differ(old.reason, now.reason), differ(old.drift, now.drift):
		return changed
	}
	return unchanged
}

// hasNewFinding reports whether one of a masked target's links has become a finding of another status.
func (d *difference) hasNewFinding() bool {
	findings := []verdict.Status{verdict.Broken, verdict.Suspect, verdict.Archived, verdict.Moved}
	return slices.ContainsFunc(findings, func(status verdict.Status) bool {
		return d.gains(func(s verdict.Status) bool { return s == status })
	})
}

// differ allows for a report that lacks the column.
func differ[T ~string](a, b T) bool { return a != b && a != "" && b != "" }

// fails reports whether the target newly matches what r fails on. One that is presumed dead counts as broken.
func (d *difference) fails(r *Report) bool {
	statusFails := func(status verdict.Status) bool { return r.FailsOn(Failure(status)) }
	fails := func(o *outcome) bool {
		failsAsBroken := o.isPresumedDead && statusFails(verdict.Broken)
		return failsAsBroken || statusFails(o.status) || r.FailsOn(Failure(o.drift))
	}
	isNewlyFailing := fails(&d.now) && !fails(&d.old)
	return isNewlyFailing || d.gains(statusFails)
}

// gains reports whether another of a masked target's links matches than before. Unless the
// two runs have equally many, the links cannot be paired and are only counted.
func (d *difference) gains(matches func(verdict.Status) bool) bool {
	before := d.old.masked
	after := d.now.masked
	if len(before) != len(after) {
		count := func(statuses []verdict.Status) int {
			return len(slices.DeleteFunc(slices.Clone(statuses), func(s verdict.Status) bool { return !matches(s) }))
		}
		return count(after) > count(before)
	}
	for i := range after {
		if matches(after[i]) && !matches(before[i]) {
			return true
		}
	}
	return false
}
