package origin

import (
	"slices"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
	"github.com/linkvet/linkvet/internal/sanitize"
)

const (
	// reachBytes keeps a phrase well within the 256 characters of a search.
	reachBytes = 90
	// ContextBytes is how much [Phrases] needs on each side. A secret's name may stand outside the phrase.
	ContextBytes = 2 * reachBytes
	// Fewer words are said in too many threads to be worth a search.
	fewestWords = 4
)

// phraseEnd matches what a scraper has put in or cut off, and what is not to be sent anywhere:
// code, addresses and names.
var phraseEnd = lazyregexp.New("[.!?]\\s|\\.\\.\\.|[…|`\"<>\\[\\]\r\n]|\\S*(?:://|@)\\S*")

// Phrases returns the words around a reference by which a search may find its thread, the
// best first. The second leaves the reference out, since a page shows that in its own way.
func Phrases(before, reference, after string) (phrases []string) {
	if around := before + reference + after; sanitize.MaskProse(around) != around {
		return nil
	}
	before = before[max(0, len(before)-reachBytes):]
	after = after[:min(len(after), reachBytes)]
	if len(before) == reachBytes {
		_, before, _ = strings.Cut(before, " ")
	}
	if len(after) == reachBytes {
		after = after[:max(0, strings.LastIndexByte(after, ' '))]
	}
	earlier := phraseEnd().Split(before, -1)
	later := phraseEnd().Split(after, 2)
	before = earlier[len(earlier)-1]
	after = later[0]
	longer := before
	if len(after) > len(before) {
		longer = after
	}
	for _, phrase := range []string{before + reference + after, longer} {
		words := strings.Fields(strings.Trim(strings.ToValidUTF8(phrase, " "), " \t.,:;!?()*_-"))
		if len(words) >= fewestWords && !slices.ContainsFunc(words, isKey) {
			phrases = append(phrases, strings.Join(words, " "))
		}
	}
	return phrases
}

// isKey is true of what a program made up. That includes a full SHA, which cannot be told from a key.
func isKey(word string) bool { return address.LooksGenerated(strings.Trim(word, ".,:;!?()'")) }
