// Package secret hides the passwords, tokens and signatures that addresses
// carry, so that they reach no report, log, baseline or cache.
//
// It reads addresses as people write them, not as a parser would. To a parser,
// https://user:ab/cd@example.org/ names the host "user" and holds no password.
package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/linkvet/linkvet/internal/address"
)

// Placeholder stands where a secret was.
const Placeholder = "***"

// Mask returns text with a [Placeholder] for each secret in the addresses within
// it, and for each token that its shape gives away. Text without one is returned
// as it is, and masking twice changes nothing more.
func Mask(text string) string {
	// Hiding one secret can bring the two ends of another together.
	for {
		masked := maskOnce(text)
		if masked == text {
			return text
		}
		text = masked
	}
}

func maskOnce(text string) string {
	if strings.Contains(text, "@") {
		text = maskCredentials(text)
	}
	if strings.Contains(text, "=") || strings.Contains(text, "%3") {
		text = maskParameters(text)
	}
	return maskTokens(maskActions(maskWebhooks(text)))
}

// An editor replaces parts of a text from left to right, and copies it only if it has to.
type editor struct {
	text   string
	out    strings.Builder
	copied int
}

func (e *editor) hide(start, end int) {
	if start < end && e.text[start:end] != Placeholder {
		e.out.WriteString(e.text[e.copied:start])
		e.out.WriteString(Placeholder)
		e.copied = end
	}
}

func (e *editor) result() string {
	if e.copied == 0 {
		return e.text
	}
	return e.out.String() + e.text[e.copied:]
}

// untilAny returns text up to the first of the characters, or all of it.
func untilAny(text, characters string) string {
	if end := strings.IndexAny(text, characters); end >= 0 {
		return text[:end]
	}
	return text
}

const (
	// addressEnds are the characters that no address in running text goes past.
	addressEnds = " \t\r\n\"<>`"
	// punctuation at the end of an address belongs to the sentence around it.
	punctuation = `.,;:!')]\`
)

// looksRandom is enough where the place suggests a secret. Elsewhere it takes [address.LooksGenerated].
func looksRandom(text string) bool {
	const withDigits, withoutDigits = 16, 32
	if strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsFunc(text, unicode.IsLetter) {
		return len(text) >= withDigits
	}
	return len(text) >= withoutDigits
}

// webhooks are addresses whose path is the secret.
var webhooks = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}

func maskWebhooks(text string) string {
	for _, prefix := range webhooks {
		if !strings.Contains(text, prefix) {
			continue
		}
		e := editor{text: text}
		for at := 0; ; {
			found := strings.Index(text[at:], prefix)
			if found < 0 {
				break
			}
			at += found + len(prefix)
			path := strings.TrimRight(untilAny(text[at:], addressEnds+"?#"), punctuation)
			if looksRandom(path) {
				e.hide(at, at+len(path))
			}
			at += len(path)
		}
		text = e.result()
	}
	return text
}

// MaskQuotes hides the secrets of url wherever text quotes them, whole or in
// part. An error message or a page's title can do so outside any address.
func MaskQuotes(text, url string) string {
	const shortestQuote = 5
	masked := Mask(url)
	if masked == url {
		return text
	}
	isDelimiter := func(r rune) bool { return strings.ContainsRune(`/\?#@:&=;`, r) }
	public := strings.FieldsFunc(masked, isDelimiter)
	for part := range strings.FieldsFuncSeq(url, isDelimiter) {
		if len(part) >= shortestQuote && !slices.Contains(public, part) {
			text = strings.ReplaceAll(text, part, Placeholder)
			text = strings.ReplaceAll(text, address.Unescape(part), Placeholder)
		}
	}
	return text
}

// Covers reports whether masked is text with placeholders for some of its parts.
func Covers(masked, text string) bool {
	shown := strings.Split(masked, Placeholder)
	text, ok := strings.CutPrefix(text, shown[0])
	for i := 1; ok && i < len(shown)-1; i++ {
		_, text, ok = strings.Cut(text, shown[i])
	}
	return ok && len(shown) > 1 && strings.HasSuffix(text, shown[len(shown)-1])
}
