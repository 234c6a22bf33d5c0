package sanitize

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/lazyregexp"
)

// looksRandom is enough where the place suggests a secret. Elsewhere it takes [address.LooksGenerated].
func looksRandom(text string) bool {
	const withDigits, withoutDigits = 16, 32
	if strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter) {
		return len(text) >= withDigits
	}
	return len(text) >= withoutDigits
}

// run matches a word in any letter case, or a number.
var run = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+|\d+`)

// hasWords tells a name such as Base64Encoder from a key, which changes between letter cases and digits more often.
func hasWords(text string) bool {
	const shortestMean = 3
	return len(text) >= shortestMean*len(run().FindAllStringIndex(text, -1))
}

// isKey tells a generated word from an identifier, such as SHA256_BLOCK_SIZE or parseUint64Value.
func isKey(word string) bool {
	const shortestKey = 16
	if !address.LooksGenerated(word) {
		return false
	}
	parts := strings.Split(word, "_")
	if slices.ContainsFunc(parts, func(p string) bool { return p != strings.ToLower(p) && p != strings.ToUpper(p) }) {
		return !hasWords(word)
	}
	return slices.ContainsFunc(parts, func(p string) bool { return len(p) >= shortestKey })
}

var password = lazyregexp.New(`(?i)//[^/]*@|(?:pass\w*|pwd|secret)=[^&#]*`)

// Digest tells apart addresses that differ only in a masked key. It is empty unless the address has a key
// that is too random to be guessed. Nothing that a person may have chosen, such as a password, goes into it.
func Digest(url string) string {
	const shortestKey = 20
	keys := slices.DeleteFunc(hiddenParts(password().ReplaceAllString(url, "/")), func(part string) bool {
		return len(part) < shortestKey || !address.LooksGenerated(part) || hasWords(part)
	})
	if len(keys) == 0 {
		return ""
	}
	return fmt.Sprintf("%.3x", sha256.Sum256([]byte(strings.Join(keys, " "))))
}
