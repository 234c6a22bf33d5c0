package document

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	// neighbours is how many names are tried on each side of a fragment, in each order.
	neighbours = 4
	// minNearRunes keeps #faq from being a near miss of #far.
	minNearRunes = 4
	// maxKeyRunes bounds the cost of comparing two names.
	maxKeyRunes = 100
	// A name may have one typing error in every runesPerError, up to maxErrors.
	runesPerError, maxErrors = 5, 3
)

// An AnchorIndex finds a page's anchor that is nearly a given fragment. A slip
// leaves a name's start or its end intact, so only the fragment's neighbours
// in two sorted orders are compared, however many anchors there are.
type AnchorIndex struct {
	byStart, byEnd []indexedAnchor
}

type indexedAnchor struct{ key, name string }

// NewAnchorIndex indexes a page's anchors.
func NewAnchorIndex(names iter.Seq[string]) *AnchorIndex {
	var index AnchorIndex
	for name := range names {
		key := keyOf(name)
		index.byStart = append(index.byStart, indexedAnchor{string(key), name})
		index.byEnd = append(index.byEnd, indexedAnchor{reversed(key), name})
	}
	slices.SortFunc(index.byStart, compareAnchors)
	slices.SortFunc(index.byEnd, compareAnchors)
	return &index
}

func compareAnchors(a, b indexedAnchor) int {
	return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.name, b.name))
}

// Nearest returns the anchor that the fragment nearly is, if there is one.
func (x *AnchorIndex) Nearest(fragment string) (string, bool) {
	key := keyOf(fragment)
	best, least := "", math.MaxInt
	for _, candidate := range slices.Concat(around(x.byStart, string(key)), around(x.byEnd, reversed(key))) {
		if distance, near := howNear(key, keyOf(candidate.name)); near && distance < least {
			best = candidate.name
			least = distance
		}
	}
	return best, best != ""
}

// Hint returns the words to put after the detail of a missing anchor, or "".
func (x *AnchorIndex) Hint(fragment string) string {
	if nearest, ok := x.Nearest(fragment); ok {
		return "; the nearest is #" + nearest
	}
	return ""
}

func around(sorted []indexedAnchor, key string) []indexedAnchor {
	i, _ := slices.BinarySearchFunc(sorted, indexedAnchor{key: key}, compareAnchors)
	return sorted[max(0, i-neighbours):min(len(sorted), i+neighbours)]
}

// keyOf drops letter case and punctuation, on which renderers disagree most.
func keyOf(name string) (key []rune) {
	for _, r := range name {
		if len(key) < maxKeyRunes && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			key = append(key, unicode.ToLower(r))
		}
	}
	return key
}

func reversed(key []rune) string {
	key = slices.Clone(key)
	slices.Reverse(key)
	return string(key)
}

// howNear takes two keys for near if one is a slip of the other, or at least half of it.
func howNear(a, b []rune) (distance int, near bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	added := len(b) - len(a)
	allowed := min(max(1, len(b)/runesPerError), maxErrors)
	switch {
	case len(a) < minNearRunes:
		return 0, len(a) > 0 && slices.Equal(a, b)
	case slices.Equal(a, b[:len(a)]) || slices.Equal(a, b[added:]):
		return added, added <= len(a)
	case added > allowed:
		return added, false
	}
	distance = editDistance(a, b)
	return distance, distance <= allowed
}

// editDistance counts insertions, deletions, replacements and swaps of two neighbours.
func editDistance(a, b []rune) int {
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			replaced := previous[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
