package drift

import (
	"slices"

	"github.com/linkvet/linkvet/internal/ghlink"
)

// contextLines is how far above and below the cited lines their surroundings are compared.
const contextLines = 8

// find returns the index in now at which the cited lines of then start, or -1.
func find(then, now []line, cited ghlink.LineRange) int {
	block := then[cited.First-1 : cited.Last]
	around := surroundings{above: then[:cited.First-1], below: then[cited.Last:]}
	candidates, copies := occurrences(block, now), occurrences(block, then)
	// A distinctive block that occurs once needs no context. Any other must
	// be where the surroundings match at least as well as they do anywhere.
	if len(candidates) == 1 && len(copies) == 1 && slices.ContainsFunc(block, func(l line) bool { return l.distinctive }) {
		return candidates[0]
	}
	if inNow := tally(now); !slices.ContainsFunc(then, func(l line) bool { return l.distinctive && inNow[l] > 0 }) {
		return -1 // The files have nothing in common but their ends.
	}
	best, bestFit := -1, 0
	for _, start := range candidates {
		above := around.fitAbove(now[:start])
		fit := above + around.fitBelow(now[start+len(block):])
		// What a brace closes is above it, so that decides between copies of it.
		fitsCopy := func(other int) bool { return surroundings{above: then[:other]}.fitAbove(now[:start]) > above }
		if (fit > bestFit || fit == bestFit && fit > 0 && distance(start, cited) < distance(best, cited)) &&
			!slices.ContainsFunc(copies, fitsCopy) {
			best, bestFit = start, fit
		}
	}
	if best >= 0 && around.fitsBetter(now, bestFit, len(block)) {
		return -1
	}
	return best
}

// A region is where the cited lines stood: the stretch of each file between the
// nearest lines, above and below them, that are unique to both.
type region struct{ thenStart, thenEnd, nowStart, nowEnd int }

func regionOf(then, now []line, cited ghlink.LineRange) region {
	unique := uniqueLines(then, now)
	r := region{thenStart: cited.First - 1, thenEnd: cited.Last, nowEnd: len(now)}
	for ; r.thenStart > 0; r.thenStart-- {
		if at, ok := unique[then[r.thenStart-1]]; ok {
			r.nowStart = at + 1
			break
		}
	}
	for ; r.thenEnd < len(then); r.thenEnd++ {
		if at, ok := unique[then[r.thenEnd]]; ok && at >= r.nowStart {
			r.nowEnd = at
			break
		}
	}
	return r
}

// replacement returns the lines of now that have taken the place of the cited
// ones. There are none if the region holds only what stood around those.
func (r region) replacement(then, now []line, cited ghlink.LineRange) (ghlink.LineRange, bool) {
	above, below := then[r.thenStart:cited.First-1], then[cited.Last:r.thenEnd]
	neighbours, hasNew := tally(slices.Concat(above, below)), false
	for l, count := range tally(now[r.nowStart:r.nowEnd]) {
		hasNew = hasNew || count > neighbours[l] && l != blankLine
	}
	start, end := r.nowStart, r.nowEnd
	for ; len(above) > 0 && start < end-1 && now[start] == above[0]; above = above[1:] {
		start++
	}
	for ; len(below) > 0 && start < end-1 && now[end-1] == below[len(below)-1]; below = below[:len(below)-1] {
		end--
	}
	return ghlink.LineRange{First: start + 1, Last: end}, hasNew
}

// uniqueLines returns where in now the distinctive lines are that each file has once.
func uniqueLines(then, now []line) map[line]int {
	unique, inThen, inNow := map[line]int{}, tally(then), tally(now)
	for at, l := range now {
		if l.distinctive && inThen[l] == 1 && inNow[l] == 1 {
			unique[l] = at
		}
	}
	return unique
}

func tally(all []line) map[line]int {
	counts := map[line]int{}
	for _, l := range all {
		counts[l]++
	}
	return counts
}

func distance(start int, cited ghlink.LineRange) int {
	return max(start+1-cited.First, cited.First-1-start)
}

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
		if was != is {
			break
		}
		if was.distinctive {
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
