package drift

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
)

type word struct {
	text   string
	weight float64
}

// A wordSet holds the words of a line, sorted.
type wordSet []word

// A vocabulary weighs each word by how rare it is in a file (its inverse document frequency).
type vocabulary struct {
	lines     int
	frequency map[string]int
	sets      map[lineKey]wordSet
}

func newVocabulary(file []line) *vocabulary {
	v := &vocabulary{lines: len(file), frequency: map[string]int{}, sets: map[lineKey]wordSet{}}
	for _, l := range file {
		for text := range splitWords(string(l.text)) {
			v.frequency[text]++
		}
	}
	return v
}

func (v *vocabulary) of(l line) wordSet {
	const signWeight = 0.3
	set, known := v.sets[l.key]
	if known {
		return set
	}
	for text := range splitWords(string(l.text)) {
		weight := math.Log(1 + float64(v.lines)/float64(1+v.frequency[text]))
		if !strings.ContainsFunc(text, isLetterOrDigit) {
			weight *= signWeight
		}
		set = append(set, word{text, weight})
	}
	v.sets[l.key] = set.union(nil)
	return v.sets[l.key]
}

// splitWords yields, in lower case, each part of a name such as parseURL or parse_url, each number and each sign.
func splitWords(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for at, r := range text + " " {
			startsPart := unicode.IsLower(previous) && unicode.IsUpper(r)
			isInWord := unicode.IsLetter(previous) && unicode.IsLetter(r) && !startsPart
			isInNumber := unicode.IsDigit(previous) && unicode.IsDigit(r)
			if !isInWord && !isInNumber {
				isSeparator := unicode.IsSpace(previous) || previous == '_'
				if !isSeparator && !yield(strings.ToLower(text[start:at])) {
					return
				}
				start = at
			}
			previous = r
		}
	}
}

func (s wordSet) union(other wordSet) wordSet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b word) int { return cmp.Compare(a.text, b.text) })
	return slices.Compact(all)
}

// similarity is the weighted Dice coefficient: 0 for no word in common, and 1 for the same words.
func (s wordSet) similarity(other wordSet) float64 {
	var common, total float64
	for _, w := range other {
		total += w.weight
	}
	for _, w := range s {
		total += w.weight
		for len(other) > 0 && other[0].text < w.text {
			other = other[1:]
		}
		if len(other) > 0 && other[0].text == w.text {
			common += w.weight
		}
	}
	if common == 0 {
		return 0
	}
	return 2 * common / total
}
