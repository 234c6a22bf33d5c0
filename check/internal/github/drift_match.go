package github

import (
	"slices"

	"github.com/linkvet/linkvet/check/internal/lines"
	"github.com/linkvet/linkvet/check/verdict"
)

// contextLines is how far above and below the cited lines their surroundings are compared.
const contextLines = 8

// drift finds the cited lines of then in now.
func drift(then, now []line, cited lines.Range) (verdict.Drift, lines.Range) {
	if slices.Equal(then, now) {
		return verdict.Current, cited
	}

	switch start := place(then, now, cited); {
	case start == cited.First-1:
		return verdict.Current, cited
	case start >= 0:
		return verdict.Shifted, lines.Range{First: start + 1, Last: start + cited.Last - cited.First + 1}
	case isRemoved(then, now, cited):
		return verdict.Removed, lines.Range{}
	}
	return verdict.Changed, lines.Range{}
}

// place returns the index in now at which the cited lines of then start, or -1.
func place(then, now []line, cited lines.Range) int {
	block := then[cited.First-1 : cited.Last]
	around := surroundings{above: then[:cited.First-1], below: then[cited.Last:]}
	candidates, twins := occurrences(block, now), occurrences(block, then)
	// A block that is telling and occurs once needs no witnesses. Any other must
	// be where the surroundings match at least as well as they do anywhere.
	if len(candidates) == 1 && len(twins) == 1 && slices.ContainsFunc(block, func(l line) bool { return l.telling }) {
		return candidates[0]
	}
	if inNow := tally(now); !slices.ContainsFunc(then, func(l line) bool { return l.telling && inNow[l] > 0 }) {
		return -1 // The files have nothing in common but their ends.
	}
	best, bestFit := -1, 0
	for _, start := range candidates {
		above := around.fitAbove(now[:start])
		fit := above + around.fitBelow(now[start+len(block):])
		// What a brace closes is above it, so that decides between twins.
		isTwin := func(twin int) bool { return surroundings{above: then[:twin]}.fitAbove(now[:start]) > above }
		if (fit > bestFit || fit == bestFit && fit > 0 && distance(start, cited) < distance(best, cited)) && !slices.ContainsFunc(twins, isTwin) {
			best, bestFit = start, fit
		}
	}
	if best >= 0 && around.fitsBetter(now, bestFit, len(block)) {
		return -1
	}
	return best
}

// isRemoved reports whether nothing has taken the cited lines' place: between
// the nearest landmarks, now holds only what stood around them.
func isRemoved(then, now []line, cited lines.Range) bool {
	landmarks := landmarksOf(then, now)
	thenStart, nowStart := cited.First-1, 0
	for ; thenStart > 0; thenStart-- {
		if at, ok := landmarks[then[thenStart-1]]; ok {
			nowStart = at + 1
			break
		}
	}
	thenEnd, nowEnd := cited.Last, len(now)
	for ; thenEnd < len(then); thenEnd++ {
		if at, ok := landmarks[then[thenEnd]]; ok && at >= nowStart {
			nowEnd = at
			break
		}
	}
	spare := tally(slices.Concat(then[thenStart:cited.First-1], then[cited.Last:thenEnd]))
	for l, count := range tally(now[nowStart:nowEnd]) {
		if count > spare[l] && l != blankLine {
			return false
		}
	}
	return true
}

// landmarksOf returns where in now the telling lines are that each file has once.
func landmarksOf(then, now []line) map[line]int {
	landmarks, inThen, inNow := map[line]int{}, tally(then), tally(now)
	for at, l := range now {
		if l.telling && inThen[l] == 1 && inNow[l] == 1 {
			landmarks[l] = at
		}
	}
	return landmarks
}

func tally(all []line) map[line]int {
	counts := map[line]int{}
	for _, l := range all {
		counts[l]++
	}
	return counts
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
