package github

import (
	"context"
	"fmt"
	"slices"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
)

// contextLines is how far above and below the cited lines their surroundings are compared.
const contextLines = 8

// noteDrift compares the cited lines with the default branch. It changes no status.
func (l link) noteDrift(ctx context.Context, v *verdict.Verdict, at location, cited lines.Range) {
	if l.repository(ctx, l.Repo).private {
		return
	}
	head := "HEAD"
	if node := l.revision(ctx, head); node != nil {
		head = node.OID
	}
	then, now := l.source(ctx, at.ref, at.path), l.source(ctx, head, at.path)
	switch {
	case then.Status == verdict.OK && now.Reason == verdict.NotFound:
		v.Drift = verdict.Removed
		v.AddDetail(at.path + " is no longer on the default branch")
		return
	case cited.Last > len(then.lines) || !now.complete || now.Status != verdict.OK || now.binary:
		v.AddDetail("the lines could not be compared with the default branch")
		return
	}
	var moved lines.Range
	switch v.Drift, moved = drift(then.lines, now.lines, cited); v.Drift {
	case verdict.Shifted:
		address := siteURL(siteHost, l.repository(ctx, l.Repo).name, "blob", head, at.path)
		if isMarkdown(at.path) {
			address += "?plain=1"
		}
		v.AddDetail(fmt.Sprintf("the lines are now at %s#%s", address, moved.Fragment()))
	case verdict.Changed:
		v.AddDetail("the lines have changed on the default branch")
	case verdict.Removed:
		v.AddDetail("the lines have been removed on the default branch")
	case verdict.Current:
	}
}

// drift finds the cited lines of then in now.
func drift(then, now []line, cited lines.Range) (verdict.Drift, lines.Range) {
	block := then[cited.First-1 : cited.Last]
	around := surroundings{above: then[:cited.First-1], below: then[cited.Last:]}
	if slices.Equal(then, now) {
		return verdict.Current, cited
	}

	candidates := occurrences(block, now)
	// A block that is telling and occurs once needs no witnesses. Any other must
	// be where the surroundings match at least as well as they do anywhere.
	best, bestFit := -1, 0
	if len(candidates) == 1 && slices.ContainsFunc(block, func(l line) bool { return l.telling }) && len(occurrences(block, then)) == 1 {
		best = candidates[0]
	} else {
		for _, start := range candidates {
			fit := around.fitAbove(now[:start]) + around.fitBelow(now[start+len(block):])
			if fit > bestFit || fit == bestFit && fit > 0 && distance(start, cited) < distance(best, cited) {
				best, bestFit = start, fit
			}
		}
		if best >= 0 && around.fitsBetter(now, bestFit, len(block)) {
			best = -1
		}
	}
	switch {
	case best == cited.First-1:
		return verdict.Current, cited
	case best >= 0:
		return verdict.Shifted, lines.Range{First: best + 1, Last: best + len(block)}
	case around.meetIn(now):
		return verdict.Removed, lines.Range{}
	}
	return verdict.Changed, lines.Range{}
}

func distance(start int, cited lines.Range) int { return max(start+1-cited.First, cited.First-1-start) }

func occurrences(block, file []line) (starts []int) {
	for start := 0; start+len(block) <= len(file); start++ {
		if slices.Equal(file[start:start+len(block)], block) {
			starts = append(starts, start)
		}
	}
	return starts
}

// surroundings are the lines above and below a block.
type surroundings struct{ above, below []line }

// fitAbove counts the telling lines in the unbroken match between the end of
// before and what was above the block. The start of the file counts as one.
func (s surroundings) fitAbove(before []line) int {
	return fit(len(s.above), len(before), func(i int) (line, line) { return s.above[len(s.above)-1-i], before[len(before)-1-i] })
}

func (s surroundings) fitBelow(after []line) int {
	return fit(len(s.below), len(after), func(i int) (line, line) { return s.below[i], after[i] })
}

func fit(had, has int, pair func(distance int) (line, line)) int {
	telling := 0
	for i := range contextLines {
		if i == had || i == has {
			if had == has {
				telling++
			}
			break
		}
		was, is := pair(i)
		if was != is {
			break
		}
		if was.telling {
			telling++
		}
	}
	return telling
}

// fitsBetter reports whether the surroundings now enclose something else, or
// nothing, with a better fit than the best place that has the block.
func (s surroundings) fitsBetter(now []line, bestFit, size int) bool {
	for start := range len(now) + 1 {
		for _, end := range []int{start, min(start+size, len(now))} {
			above, below := s.fitAbove(now[:start]), s.fitBelow(now[end:])
			if above > 0 && below > 0 && above+below > bestFit {
				return true
			}
		}
	}
	return false
}

// meetIn reports whether what was above the block now runs straight into what was below it.
func (s surroundings) meetIn(now []line) bool { return s.fitsBetter(now, 0, 0) }
