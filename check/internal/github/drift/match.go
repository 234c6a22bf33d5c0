package drift

import "slices"

// contextLines is how far above or below the cited lines their surroundings are compared.
const contextLines = 8

// find returns the index in now at which the cited lines start, or -1. Lines that could be
// anywhere are told from their copies by as few of their neighbours as it takes, or else by their place.
func (c Citation) find(now []line) int {
	candidates, copies := occurrences(c.block(), now), occurrences(c.block(), c.file)
	if len(candidates) == 0 {
		return -1
	}
	// What a brace closes is above it, so that side comes first, and can show that a candidate is an old copy.
	isOldCopy := func(at int) bool {
		above := now[max(0, at-1):at]
		alike := c.between(above, nil, copies, c.file)
		return slices.ContainsFunc(above, line.isDistinctive) && len(alike) > 0 && !slices.Contains(alike, len(c.above()))
	}
	for _, side := range []struct{ above, below int }{{above: 1}, {below: 1}} {
		for reach := range contextLines + 1 {
			above, below := lastOf(c.above(), reach*side.above), firstOf(c.below(), reach*side.below)
			found := c.between(above, below, candidates, now)
			isUnique := len(found) == 1 && len(c.between(above, below, copies, c.file)) == 1
			if isUnique && slices.ContainsFunc(slices.Concat(above, c.block(), below), line.isDistinctive) && !isOldCopy(found[0]) {
				return found[0]
			}
		}
	}
	// The anchors may be far away, so a neighbour must have stayed too.
	candidates = append(c.between(lastOf(c.above(), 1), nil, candidates, now), c.between(nil, firstOf(c.below(), 1), candidates, now)...)
	p := c.placeIn(now)
	for _, at := range []int{p.fromAbove, p.fromBelow} {
		if p.isBetweenAnchors(at) && slices.Contains(candidates, at) && !isOldCopy(at) {
			return at
		}
	}
	return -1
}

// between returns those of the block's starts in a file at which it has the given neighbours.
func (c Citation) between(above, below []line, starts []int, file []line) []int {
	return slices.DeleteFunc(slices.Clone(starts), func(start int) bool {
		return !slices.EqualFunc(lastOf(file[:start], len(above)), above, isSame) ||
			!slices.EqualFunc(firstOf(file[start+len(c.block()):], len(below)), below, isSame)
	})
}

func firstOf(lines []line, count int) []line { return lines[:min(len(lines), count)] }
func lastOf(lines []line, count int) []line  { return lines[max(0, len(lines)-count):] }

func occurrences(block, file []line) (starts []int) {
	for start := 0; start+len(block) <= len(file); start++ {
		if slices.EqualFunc(file[start:start+len(block)], block, isSame) {
			starts = append(starts, start)
		}
	}
	return starts
}

// A place is where cited lines would be in today's file. It goes by two anchors:
// the nearest lines above and below them that both versions have exactly once.
// All its fields count lines of today's file from 0.
type place struct {
	// anchors has all the distinctive lines that each version has once.
	anchors map[lineKey]int
	// start and end enclose the lines between the anchors.
	start, end int
	// fromAbove and fromBelow are where the cited lines would start, if they had kept their distance from each anchor.
	fromAbove, fromBelow int
	// size is the number of cited lines, and slack how far they may have strayed.
	size, slack int
}

func (c Citation) placeIn(now []line) place {
	const leastSlack = 8
	anchors := map[lineKey]int{}
	inThen, inNow := tally(c.file), tally(now)
	for at, l := range now {
		if l.isDistinctive() && inThen[l.key] == 1 && inNow[l.key] == 1 {
			anchors[l.key] = at
		}
	}
	size := len(c.block())
	p := place{anchors: anchors, end: len(now), size: size, slack: leastSlack + size/2}
	above, below := c.above(), c.below()
	p.fromAbove = len(above)
	for i, l := range slices.Backward(above) {
		if at, isAnchor := anchors[l.key]; isAnchor {
			p.start = at + 1
			p.fromAbove = at + len(above) - i
			break
		}
	}
	p.fromBelow = len(now) - len(below) - size
	for i, l := range below {
		if at, isAnchor := anchors[l.key]; isAnchor && at >= p.start {
			p.end = at
			p.fromBelow = at - i - size
			break
		}
	}
	if len(anchors) == 0 {
		p.end = 0 // The files have nothing in common, so no line is in place.
	}
	return p
}

func (p place) isBetweenAnchors(at int) bool { return p.start <= at && at < p.end }

// fits reports whether so many lines are few enough to have replaced the cited ones and nothing else.
func (p place) fits(lines int) bool { return lines <= 2*p.size+2 }

// holds reports whether a line is between the anchors, at about the old distance from one of them.
func (p place) holds(at int) bool {
	isNear := func(start int) bool { return start-p.slack <= at && at < start+p.size+p.slack }
	return p.isBetweenAnchors(at) && (isNear(p.fromAbove) || isNear(p.fromBelow))
}
