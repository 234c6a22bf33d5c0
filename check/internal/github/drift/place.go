package drift

import "slices"

// A place is where cited lines would be in today's file. It goes by two anchors:
// the nearest lines above and below them that both versions have exactly once.
// All its fields count lines of today's file from 0.
type place struct {
	// start and end enclose the lines between the anchors.
	start, end int
	// fromAbove and fromBelow are where the cited lines would start, if they had kept their distance from each anchor.
	fromAbove, fromBelow int
	// size is the number of cited lines, and slack how far they may have strayed.
	size, slack int
}

func (c Citation) placeIn(now []line, anchors map[lineKey]int) place {
	const leastSlack = 8
	size := len(c.block())
	p := place{end: len(now), size: size, slack: leastSlack + size/2}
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

// anchorsIn returns where in now the distinctive lines are that each version has once.
func (c Citation) anchorsIn(now []line) map[lineKey]int {
	anchors := map[lineKey]int{}
	inThen, inNow := tally(c.file), tally(now)
	for at, l := range now {
		if l.isDistinctive() && inThen[l.key] == 1 && inNow[l.key] == 1 {
			anchors[l.key] = at
		}
	}
	return anchors
}

func (p place) isBetweenAnchors(at int) bool { return p.start <= at && at < p.end }

// fits reports whether so many lines are few enough to have replaced the cited ones and nothing else.
func (p place) fits(lines int) bool { return lines <= 2*p.size+2 }

// holds reports whether a line is between the anchors, at about the old distance from one of them.
func (p place) holds(at int) bool {
	isNear := func(start int) bool { return start-p.slack <= at && at < start+p.size+p.slack }
	return p.isBetweenAnchors(at) && (isNear(p.fromAbove) || isNear(p.fromBelow))
}
