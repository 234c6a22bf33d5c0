package document

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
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

// Hint returns the words to put after the detail of a missing anchor, or "" if no anchor is near it.
func (x *AnchorIndex) Hint(fragment string) (hint string) {
	key, least := keyOf(fragment), math.MaxInt
	for _, candidate := range slices.Concat(around(x.byStart, string(key)), around(x.byEnd, reversed(key))) {
		if distance, near := howNear(key, keyOf(candidate.name)); near && distance < least {
			hint = "; the nearest is #" + candidate.name
			least = distance
		}
	}
	return hint
}

func around(sorted []indexedAnchor, key string) []indexedAnchor {
	i, _ := slices.BinarySearchFunc(sorted, indexedAnchor{key: key}, compareAnchors)
	return sorted[max(0, i-neighbours):min(len(sorted), i+neighbours)]
}

// keyOf drops letter case and punctuation, on which renderers disagree most.
func keyOf(name string) []rune {
	key := []rune(Letters(name))
	return key[:min(len(key), maxKeyRunes)]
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
	}
	distance = editDistance(a, b, allowed)
	return distance, distance <= allowed
}

// editDistance counts insertions, deletions, replacements and swaps of two neighbours. It stops past the limit.
func editDistance(a, b []rune, limit int) int {
	switch {
	case len(a) == 0 || len(b) == 0 || limit < 0:
		return len(a) + len(b)
	case a[0] == b[0]:
		return editDistance(a[1:], b[1:], limit)
	}
	rest := min(editDistance(a[1:], b, limit-1), editDistance(a, b[1:], limit-1), editDistance(a[1:], b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, editDistance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}
