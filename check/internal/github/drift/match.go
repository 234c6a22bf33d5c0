package drift

import (
	"slices"
)

// contextLines is how far above and below the cited lines their surroundings are compared.
const contextLines = 8

// find returns the index in now at which the cited lines start, or -1.
func (c Citation) find(now []line) int {
	block := c.block()
	candidates, copies := occurrences(block, now), occurrences(block, c.file)
	// A distinctive block that occurs once needs no context. Any other must
	// be where the surroundings match at least as well as they do anywhere.
	if len(candidates) == 1 && len(copies) == 1 && slices.ContainsFunc(block, line.isDistinctive) {
		return candidates[0]
	}
	inNow := tally(now)
	if !slices.ContainsFunc(c.file, func(l line) bool { return l.isDistinctive() && inNow[l.key] > 0 }) {
		return -1 // The files have nothing in common but their ends.
	}
	around := surroundings{above: c.above(), below: c.below()}
	best, bestFit := -1, 0
	for _, start := range candidates {
		above := around.fitAbove(now[:start])
		fit := above + around.fitBelow(now[start+len(block):])
		isNearer := fit > 0 && fit == bestFit && c.distanceTo(start) < c.distanceTo(best)
		// What a brace closes is above it, so that decides between copies of it.
		fitsCopy := func(other int) bool { return surroundings{above: c.file[:other]}.fitAbove(now[:start]) > above }
		if (fit > bestFit || isNearer) && !slices.ContainsFunc(copies, fitsCopy) {
			best = start
			bestFit = fit
		}
	}
	if best >= 0 && around.fitsBetter(now, bestFit, len(block)) {
		return -1
	}
	return best
}

func (c Citation) distanceTo(start int) int { return max(start-len(c.above()), len(c.above())-start) }

func occurrences(block, file []line) (starts []int) {
	for start := 0; start+len(block) <= len(file); start++ {
		if slices.EqualFunc(file[start:start+len(block)], block, isSame) {
			starts = append(starts, start)
		}
	}
	return starts
}

// surroundings are the lines above and below a block.
type surroundings struct{ above, below []line }

// fitAbove counts the distinctive lines in the unbroken match between the end of
// before and what was above the block. The start of the file counts as one.
func (s surroundings) fitAbove(before []line) int {
	return fit(len(s.above), len(before), func(i int) (line, line) {
		return s.above[len(s.above)-1-i], before[len(before)-1-i]
	})
}

func (s surroundings) fitBelow(after []line) int {
	return fit(len(s.below), len(after), func(i int) (line, line) { return s.below[i], after[i] })
}

func fit(had, has int, pair func(distance int) (line, line)) int {
	distinctive := 0
	for i := range contextLines {
		if i == had || i == has {
			if had == has {
				distinctive++
			}
			break
		}
		was, is := pair(i)
		if !isSame(was, is) {
			break
		}
		if was.isDistinctive() {
			distinctive++
		}
	}
	return distinctive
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
