package github

import (
	"cmp"
	"context"

	"github.com/linkvet/linkvet/check/internal/github/drift"
	"github.com/linkvet/linkvet/check/verdict"
	"github.com/linkvet/linkvet/internal/ghlink"
)

const (
	// maxMoves is how often lines are followed into another file, or through a rewrite.
	maxMoves = 3
	// Lines that have minKeptLikeness in a file are not looked for in another.
	minKeptLikeness = 0.7
)

// A fate is what has become of cited lines.
type fate struct {
	drift.Result
	// file is where they are today, or would be. It has no path if it was deleted.
	file location
	// wasMoved means that they have left their file, and not only gone with it to a new name.
	wasMoved bool
	// removedBy is the commit that took them away, if that is known.
	removedBy location
	// lastMovedTo is the path that they were last seen to be moved to.
	lastMovedTo string
	// isRecognisable is false for lines, such as a lone brace, that no other file could be said to have.
	isRecognisable bool
}

// isFinal reports whether there is no reason to look for the lines in another file.
func (f fate) isFinal() bool { return f.Likeness >= minKeptLikeness || !f.isRecognisable }

// noteDrift says how the lines that were cited in one version of a file have fared on a branch.
func (l *link) noteDrift(ctx context.Context, v *verdict.Verdict, then, now location, cited ghlink.LineRange) {
	if then.hasContentOf(now) && cited.Last <= then.entry.LineCount {
		v.Drift = verdict.Current
		return
	}
	branch := now.ref
	if branch == "HEAD" {
		branch = "the default branch"
	}
	t := l.traceOn(now)
	f := t.follow(ctx, then, cited)
	if f.Drift == "" {
		v.Uncompared = t.lack
		v.AddDetail("the lines could not be compared with " + branch)
		return
	}
	v.DriftURL = l.urlOfFate(ctx, f)
	v.AddDetail(f.describeFile(then.path, branch))
	if t.hasStopped() && f.Drift != verdict.Changed {
		v.Uncompared = t.lack
		v.AddDetail("linkvet cannot tell whether the lines were moved or removed")
		return
	}
	v.Drift = f.Drift
	v.Excerpt = f.Excerpt
	v.AddDetail(f.describeLines(branch, v.DriftURL))
}

// follow looks for cited lines in the file of the same name, then under that file's new names, and then
// in the files that they were moved to. If something stops it, it returns the best that it has found.
func (t *trace) follow(ctx context.Context, then location, cited ghlink.LineRange) (best fate) {
	best.Drift = verdict.Removed
	if !t.isGone(ctx, t.branch) {
		if best = t.compare(ctx, then, t.branch, cited); t.hasStopped() || best.isFinal() {
			return best
		}
	}
	if t.isVisitor() && !t.turn.wait(ctx) {
		t.stop(verdict.LacksToken)
	}
	then = t.withCommit(ctx, then)
	t.branch = t.withCommit(ctx, t.branch)
	from, lines, movedTo := then, cited, ""
	for moves := 0; ; moves++ {
		file := t.followRenames(ctx, from)
		found := t.compare(ctx, then, file.today, cited)
		resemblesCited := found.Likeness > 0
		if found.Drift == verdict.Removed && moves > 0 {
			found = t.compareThrough(ctx, then, cited, from, lines, file.today)
		}
		if t.hasStopped() {
			return best
		}
		// Lines that are found nowhere are reported with their own file's latest name.
		isOwnFile := moves == 0 && best.Drift == verdict.Removed
		if found.Likeness > best.Likeness || isOwnFile {
			best = found
			best.wasMoved = movedTo != ""
			best.removedBy = file.deletion
		}
		if best.isFinal() {
			return best
		}
		if moves == maxMoves {
			t.stop(verdict.LacksRequests)
			return best
		}
		next := t.findMove(ctx, from, lines, file, found.Likeness)
		switch {
		case next.Path == "":
			best.removedBy = cmp.Or(next.at(""), best.removedBy)
			return best
		case !next.IsEdit:
			movedTo = next.Path
			best.lastMovedTo = movedTo
		case resemblesCited:
			return best
		}
		from = next.at(next.Path)
		lines = next.Lines
	}
}

// isGone reports whether a branch is known to have no file at a path.
func (l *link) isGone(ctx context.Context, now location) bool {
	if now.entry != nil {
		return now.isFolder()
	}
	return now.answered || l.download(ctx, now).Reason == verdict.NotFound
}

// compare looks for the lines that were cited in one version of a file in another version.
func (t *trace) compare(ctx context.Context, then, now location, cited ghlink.LineRange) fate {
	if now.isFolder() {
		now = location{}
	}
	f := fate{file: now}
	t.withTexts(ctx, then, now, func(before, after []byte) {
		citation, hasLines := drift.Cite(before, cited)
		switch {
		case !hasLines:
			return
		case now.path == then.path:
			f.Result = citation.In(after)
		default:
			f.Result = citation.InOther(after)
		}
		f.isRecognisable = citation.IsRecognisable()
	})
	if f.Drift == "" {
		t.stop(verdict.LacksText)
	}
	return f
}

// compareThrough is compare for cited lines that nothing resembles today. It goes by the lines that they had become in a version between.
func (t *trace) compareThrough(
	ctx context.Context, then location, cited ghlink.LineRange, between location, lines ghlink.LineRange, now location,
) fate {
	f := t.compare(ctx, between, now, lines)
	if f.Likeness < minEditedLikeness {
		return fate{} // It is no better than what was found before.
	}
	t.withTexts(ctx, then, now, func(before, after []byte) {
		citation, _ := drift.Cite(before, cited)
		f.Result = citation.ReplacedBy(after, f.Result)
	})
	return f
}

// urlOfFate returns the address of drifted lines at today's commit, or of their file if they were removed from it.
func (l *link) urlOfFate(ctx context.Context, f fate) string {
	if f.Drift == verdict.Current || f.file.path == "" {
		return ""
	}
	address := urlOn(siteHost, l.repository(ctx).name, string(ghlink.ViewBlob), f.file.revision(), f.file.path)
	if f.Drift == verdict.Removed {
		return address
	}
	// A rendered document has no line numbers.
	if isMarkdown(f.file.path) || otherMarkup().MatchString(f.file.path) {
		address += "?plain=1"
	}
	return address + "#" + f.Now.Fragment()
}

// describeFile says what has become of the cited file, unless it is still there.
func (f fate) describeFile(cited, branch string) string {
	switch {
	case f.file.path == cited:
		return ""
	case f.file.path == "":
		return cited + " is no longer on " + branch
	case f.wasMoved:
		return "the code was moved to " + f.file.path
	}
	return "the file is now " + f.file.path
}

func (f fate) describeLines(branch, address string) string {
	switch {
	case f.Drift == verdict.Current:
		return ""
	case f.Drift == verdict.Shifted:
		return "the lines are now at " + address
	case f.Drift == verdict.Changed:
		return "the lines have changed on " + branch
	case f.removedBy.commit != "" && f.lastMovedTo != "":
		return "the lines were moved to " + f.lastMovedTo + ", and later removed by " + f.removedBy.describeCommit()
	case f.removedBy.commit != "":
		return "the lines were removed by " + f.removedBy.describeCommit()
	case f.file.path == "":
		return "no other file has taken its place"
	case !f.isRecognisable:
		return "the lines are no longer in the file, and are too short to be looked for in others"
	}
	return "the lines are not in the file on " + branch + ", and history shows no move"
}
