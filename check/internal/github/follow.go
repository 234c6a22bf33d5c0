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
	f, lack := l.follow(ctx, then, now, cited)
	switch {
	case lack == verdict.LacksNothing || f.Drift == verdict.Changed:
		v.Drift = f.Drift
		v.Excerpt = f.Excerpt
		v.DriftURL = l.urlOfFate(ctx, f)
		v.AddDetail(f.describeFile(then.path, branch))
		v.AddDetail(f.describeLines(branch, v.DriftURL))
	case f.Drift == "":
		v.Uncompared = lack
		v.AddDetail("the lines could not be compared with " + branch)
	default:
		v.Uncompared = lack
		v.DriftURL = l.urlOfFate(ctx, f)
		v.AddDetail(f.describeFile(then.path, branch))
		v.AddDetail("linkvet cannot tell whether the lines were moved or removed")
	}
}

// follow looks for cited lines in the file of the same name, then under that file's new names, and then
// in the files that they were moved to. If something stops it, it returns the best that it has found.
func (l *link) follow(ctx context.Context, then, now location, cited ghlink.LineRange) (best fate, lack verdict.Lack) {
	best.Drift = verdict.Removed
	if !l.isGone(ctx, now) {
		if best, lack = l.compare(ctx, then, now, cited); lack != verdict.LacksNothing || best.isFinal() {
			return best, lack
		}
	}
	if l.isVisitor() && !l.turn.wait(ctx) {
		return best, verdict.LacksToken
	}
	then, now = l.withCommit(ctx, then), l.withCommit(ctx, now)
	if then.commit == "" || now.commit == "" {
		return best, l.lackOfAnswer()
	}
	from, lines, movedTo := then, cited, ""
	for moves := 0; ; moves++ {
		file, lack := l.followRenames(ctx, from, now)
		if lack != verdict.LacksNothing {
			return best, lack
		}
		found, lack := l.compare(ctx, then, file.today, cited)
		resemblesCited := found.Likeness > 0
		if found.Drift == verdict.Removed && moves > 0 {
			found, lack = l.compareThrough(ctx, then, cited, from, lines, file.today)
		}
		if lack != verdict.LacksNothing {
			return best, lack
		}
		// Lines that are found nowhere are reported with their own file's latest name.
		isOwnFile := moves == 0 && best.Drift == verdict.Removed
		if found.Likeness > best.Likeness || isOwnFile {
			best = found
			best.wasMoved = movedTo != ""
			best.removedBy = file.deletion()
		}
		if best.isFinal() {
			return best, verdict.LacksNothing
		}
		if moves == maxMoves {
			return best, verdict.LacksRequests
		}
		next, lack := l.findMove(ctx, from, lines, now, file, found.Likeness)
		if next.Path == "" {
			best.removedBy = cmp.Or(next.at(""), best.removedBy)
			return best, lack
		}
		if next.IsEdit && resemblesCited {
			return best, lack
		}
		if !next.IsEdit {
			movedTo = next.Path
			best.lastMovedTo = movedTo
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
func (l *link) compare(ctx context.Context, then, now location, cited ghlink.LineRange) (fate, verdict.Lack) {
	if now.isFolder() {
		now = location{}
	}
	f := fate{file: now}
	lack := l.withTexts(ctx, then, now, func(before, after []byte) {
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
		return f, cmp.Or(lack, verdict.LacksText)
	}
	return f, lack
}

// compareThrough is compare for cited lines that nothing resembles today. It goes by the lines that they had become in a version between.
func (l *link) compareThrough(
	ctx context.Context, then location, cited ghlink.LineRange, between location, lines ghlink.LineRange, now location,
) (fate, verdict.Lack) {
	f, lack := l.compare(ctx, between, now, lines)
	if f.Likeness < minEditedLikeness {
		return fate{Result: drift.Result{Drift: verdict.Removed}, file: f.file, isRecognisable: true}, lack
	}
	lack = l.withTexts(ctx, then, now, func(before, after []byte) {
		citation, _ := drift.Cite(before, cited)
		f.Result = citation.ReplacedBy(after, f.Result)
	})
	return f, lack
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
	case f.Drift == verdict.Shifted:
		return "the lines are now at " + address
	case f.Drift == verdict.Changed:
		return "the lines have changed on " + branch
	case f.Drift == verdict.Removed && f.removedBy.commit != "" && f.lastMovedTo != "":
		return "the lines were moved to " + f.lastMovedTo + ", and later removed by " + f.removedBy.describeCommit()
	case f.Drift == verdict.Removed && f.removedBy.commit != "":
		return "the lines were removed by " + f.removedBy.describeCommit()
	case f.Drift == verdict.Removed && f.file.path == "":
		return "no other file has taken its place"
	case f.Drift == verdict.Removed && !f.isRecognisable:
		return "the lines are no longer in the file, and are too short to be looked for in others"
	case f.Drift == verdict.Removed:
		return "the lines are not in the file on " + branch + ", and history shows no move"
	}
	return ""
}
