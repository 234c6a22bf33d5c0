package drift

import (
	"cmp"
	"slices"

	"github.com/linkvet/linkvet/internal/ghlink"
)

// The thresholds of resemblance. They are higher for lines that are not where the cited ones stood.
const (
	// A line is paired with one that has this similarity.
	minSimilarityInGap     = 0.3 // between anchors that leave room for little else
	minSimilarityInPlace   = 0.5
	minSimilarityElsewhere = 0.75
	// The pairs must add up to this share of the cited lines.
	minLikenessInPlace   = 0.25
	minLikenessElsewhere = 0.4
)

// These keep the work linear in the length of a file.
const (
	maxPairsPerLine = 8
	chainLookBack   = 64
	// Past maxSimilarities, a cited line is paired only with its copies.
	maxSimilarities = 500_000
)

// A pair is a cited line and the lines of today's file that resemble it. They are several if it was wrapped.
type pair struct {
	cited       int // an index in the cited lines
	first, last int // indexes in today's file
	// gain is their similarity, times the cited line's weight.
	gain    float64
	inPlace bool
}

// score prefers the place where the cited lines stood.
func (p pair) score() float64 {
	if p.inPlace {
		return 2 * p.gain
	}
	return p.gain
}

// An alignment pairs cited lines with those of today's file.
type alignment struct {
	Citation
	now   []line
	place place
	// surplus says how many more copies of a line there are today than stood around the cited lines.
	surplus map[lineKey]int
	words   *vocabulary
}

// resemblance returns the lines of now that have replaced the cited ones, and their likeness. That is 0 if none have.
func (c Citation) resemblance(now []line) (ghlink.LineRange, float64) {
	a := alignment{Citation: c, now: now, place: c.placeIn(now), surplus: tally(now), words: c.vocabulary()}
	for _, neighbour := range slices.Concat(c.above(), c.below()) {
		a.surplus[neighbour.key]--
	}
	chain := bestChain(a.pairs())
	var gain, weight float64
	for _, p := range chain {
		gain += p.gain
	}
	for _, l := range c.block() {
		weight += a.weightOf(l)
	}
	hasNewLine := slices.ContainsFunc(chain, func(p pair) bool { return a.isNew(p.first) })
	if !hasNewLine || gain < a.minLikenessOf(chain)*weight {
		return a.substitute()
	}
	return a.extent(chain), gain / weight
}

// substitute returns the few new lines that stand exactly between the old neighbours of the cited ones, if there are such.
func (a *alignment) substitute() (ghlink.LineRange, float64) {
	const likeness = 0.1 // They have only their place in common.
	start, end := a.place.fromAbove, a.place.fromBelow+a.place.size
	if start >= end || !a.place.isBetweenAnchors(start) || !a.place.isBetweenAnchors(end-1) || !a.place.fits(end-start) {
		return ghlink.LineRange{}, 0
	}
	keepsAbove := slices.EqualFunc(lastOf(a.above(), 1), lastOf(a.now[:start], 1), isSame)
	keepsBelow := slices.EqualFunc(firstOf(a.below(), 1), firstOf(a.now[end:], 1), isSame)
	if !keepsAbove || !keepsBelow || !a.isNew(start) {
		return ghlink.LineRange{}, 0
	}
	return ghlink.LineRange{First: start + 1, Last: end}, likeness
}

func (a *alignment) minLikenessOf(chain []pair) float64 {
	const longLineLetters = 16
	// One line that is unique to both versions proves that some of the cited ones are left.
	isProof := func(p pair) bool {
		cited := a.block()[p.cited]
		at, isAnchor := a.place.anchors[cited.key]
		return isAnchor && at == p.first && (p.inPlace || cited.letters >= longLineLetters)
	}
	switch {
	case slices.ContainsFunc(chain, isProof):
		return 0
	case slices.ContainsFunc(chain, func(p pair) bool { return p.inPlace }):
		return minLikenessInPlace
	}
	return minLikenessElsewhere
}

// weightOf is how much a cited line counts, from 0 for a blank one to 1.
func (a *alignment) weightOf(l line) float64 {
	switch {
	case l.isDistinctive():
		return 1
	case len(l.text) > 0:
		return 0.2
	}
	return 0
}

// isNew reports whether a line of today's file is more than an old neighbour of the cited lines.
func (a *alignment) isNew(at int) bool {
	return len(a.now[at].text) > 0 && a.surplus[a.now[at].key] > 0
}

// pairs returns the best few for each cited line, in the order of today's file.
func (a *alignment) pairs() (all []pair) {
	var fresh []int
	copies := map[lineKey][]int{}
	for at, l := range a.now {
		if a.isNew(at) {
			fresh = append(fresh, at)
		}
		if a.isNew(at) || a.place.isBetweenAnchors(at) {
			copies[l.key] = append(copies[l.key], at)
		}
	}
	if len(fresh)*len(a.block()) > maxSimilarities {
		fresh = nil
	}
	for i, cited := range a.block() {
		if len(cited.text) == 0 {
			continue
		}
		found := a.similarTo(i, fresh)
		for _, at := range a.nearest(copies[cited.key], i) {
			found = append(found, pair{cited: i, first: at, last: at, gain: a.weightOf(cited), inPlace: a.place.holds(at)})
		}
		// A line such as "}" says nothing anywhere else.
		found = slices.DeleteFunc(found, func(p pair) bool { return !cited.isDistinctive() && !p.inPlace })
		slices.SortStableFunc(found, func(p, q pair) int { return cmp.Compare(q.score(), p.score()) })
		all = append(all, found[:min(len(found), maxPairsPerLine)]...)
	}
	slices.SortStableFunc(all, func(p, q pair) int { return cmp.Compare(p.first, q.first) })
	return all
}

// nearest returns those of some sorted indexes that are around where the i-th cited line is expected.
func (a *alignment) nearest(indexes []int, i int) []int {
	middle, _ := slices.BinarySearch(indexes, a.place.fromAbove+i)
	return indexes[max(0, middle-maxPairsPerLine):min(len(indexes), middle+maxPairsPerLine)]
}

// similarTo pairs the i-th cited line with those of the candidates that are like it, but no copies.
func (a *alignment) similarTo(i int, candidates []int) (found []pair) {
	cited := a.block()[i]
	for _, at := range candidates {
		if a.now[at].key == cited.key {
			continue
		}
		p := pair{cited: i, first: at, inPlace: a.place.holds(at)}
		var similarity float64
		similarity, p.last = a.similarityFrom(at, cited)
		if similarity >= a.minSimilarityAt(at) {
			p.gain = similarity * a.weightOf(cited)
			found = append(found, p)
		}
	}
	return found
}

func (a *alignment) minSimilarityAt(at int) float64 {
	switch {
	case !a.place.holds(at):
		return minSimilarityElsewhere
	case a.place.fits(a.place.end - a.place.start):
		return minSimilarityInGap
	}
	return minSimilarityInPlace
}

// similarityFrom allows that the cited line has been wrapped: it takes in the
// lines after the first while they fit in its length and add to the similarity.
func (a *alignment) similarityFrom(first int, cited line) (best float64, last int) {
	const minToWrap = 0.15
	words, joined := a.words.of(cited), a.words.of(a.now[first])
	best = words.similarity(joined)
	room := cited.letters*5/4 - a.now[first].letters
	for last = first; best >= minToWrap && last+1 < len(a.now) && a.isNew(last+1); last++ {
		next := a.now[last+1]
		if room -= next.letters; room < 0 {
			break
		}
		joined = joined.union(a.words.of(next))
		longer := words.similarity(joined)
		if longer <= best {
			break
		}
		best = longer
	}
	return best, last
}

// bestChain returns the pairs with the highest total score that are in the same
// order in both files. Lines that were inserted between them count against it.
func bestChain(pairs []pair) (chain []pair) {
	const insertionCost = 0.2
	totals := make([]float64, len(pairs))
	previous := make([]int, len(pairs))
	end := -1
	for i, p := range pairs {
		totals[i] = p.score()
		previous[i] = -1
		for j := max(0, i-chainLookBack); j < i; j++ {
			before := pairs[j]
			inserted := max(0, (p.first-before.last)-(p.cited-before.cited))
			total := totals[j] + p.score() - insertionCost*float64(inserted)
			if before.cited < p.cited && before.last < p.first && total > totals[i] {
				totals[i] = total
				previous[i] = j
			}
		}
		if end < 0 || totals[i] > totals[end] {
			end = i
		}
	}
	for i := end; i >= 0; i = previous[i] {
		chain = append(chain, pairs[i])
	}
	slices.Reverse(chain)
	return chain
}

// extent returns the lines that a chain spans. Where it lacks the first or last
// cited lines, it takes in as many new lines that stand in their place.
func (a *alignment) extent(chain []pair) ghlink.LineRange {
	head, tail := chain[0], chain[len(chain)-1]
	first, last := head.first, tail.last
	for lacking := head.cited; lacking > 0 && first > 0 && a.isNew(first-1); lacking-- {
		first--
	}
	for lacking := len(a.block()) - 1 - tail.cited; lacking > 0 && last+1 < len(a.now) && a.isNew(last+1); lacking-- {
		last++
	}
	return ghlink.LineRange{First: first + 1, Last: last + 1}
}
