package address

import (
	"strings"

	"github.com/linkvet/linkvet/internal/ascii"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

var keyAlphabet = lazyregexp.New(`^[\w.~+/=-]+$`)

// HasKeyAlphabet reports whether text has only what hexadecimal, base64 and their like are written in.
func HasKeyAlphabet(text string) bool { return keyAlphabet().MatchString(text) }

// LooksGenerated tells a key, which a program made up, from the words and numbers of a name.
func LooksGenerated(text string) bool {
	const shortestKey, shortestPart = 16, 8
	if len(text) < shortestKey {
		return false
	}
	for part := range strings.FieldsFuncSeq(text, isJoiner) {
		if len(part) >= shortestPart && !isWordOrNumber(part) {
			return HasKeyAlphabet(text)
		}
	}
	return false
}

// isWordOrNumber is true of such parts of a name as "python3" and "2020".
func isWordOrNumber(part string) bool {
	const longestWord, longestSuffix = 31, 4
	word := strings.TrimRight(part, "0123456789")
	isShort := len(word) <= longestWord && len(part)-len(word) <= longestSuffix
	isWord := isShort && ascii.Every(word, ascii.IsLetter)
	return word == "" || isWord
}

func isJoiner(r rune) bool { return strings.ContainsRune("-_.~+/=", r) }

var trackingName = lazyregexp.New(
	`(?i)^(?:(?:utm|mtm|pk|mc|hsa)_\w+|\w*clid|_ga|_gl|_hs\w+|mkt_tok|igshid|ref_src|redirect(?:ed)?_?from)$`)

// IsTracking reports whether a parameter only tells a site where its visitor came from.
func IsTracking(name string) bool { return trackingName().MatchString(name) }
