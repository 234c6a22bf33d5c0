// Package sanitize hides the passwords, tokens and signatures that addresses
// carry, so that they reach no report, log, baseline or cache.
//
// It reads addresses as people write them, not as a parser would. To a parser,
// https://user:ab/cd@example.org/ names the host "user" and holds no password.
package sanitize

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/linkvet/linkvet/internal/address"
	"github.com/linkvet/linkvet/internal/ascii"
)

// Placeholder stands where a secret was.
const Placeholder = "***"

// Mask returns text with a [Placeholder] for each secret in the addresses within
// it, and for each token that its shape gives away. Text without one is returned
// as it is, and masking twice changes nothing more.
func Mask(text string) string {
	// A reference, a date or an id is no part of an address, and too short for a token.
	if len(text) < shortestToken && !strings.ContainsAny(text, "/=%") {
		return text
	}
	// Hiding one secret can bring the two ends of another together.
	for {
		masked := maskOnce(text)
		if masked == text {
			return text
		}
		text = masked
	}
}

// maxEncodings is how often an address may have been percent-encoded within others.
const maxEncodings = 3

// maskOnce also looks at addresses that are percent-encoded within a parameter, as a redirect to a login page leaves them.
func maskOnce(text string) string {
	for _, find := range finders {
		text = hide(text, find(text))
	}
	for encodings := 1; encodings <= maxEncodings && strings.Contains(text, "%"); encodings++ {
		for _, find := range finders {
			text = hide(text, findEncoded(text, encodings, find))
		}
	}
	return text
}

func findEncoded(text string, encodings int, find func(string) []span) (found []span) {
	escape := "%" + strings.Repeat("25", encodings-1)
	if !strings.Contains(text, escape) {
		return nil
	}
	for start, part := range fields(text, addressEnds+"&#") {
		if strings.Contains(part, escape) {
			decoded, offsets := decode(part, encodings)
			for _, s := range find(decoded) {
				found = append(found, span{start + offsets[s.start], start + offsets[s.end]})
			}
		}
	}
	return found
}

// decode undoes the escapes that were made up to so many times, such as %252F for twice. It also returns where in
// text each byte and the end were. What would end an address stays escaped.
func decode(text string, encodings int) (_ string, offsets []int) {
	var decoded []byte
	for at := 0; at < len(text); {
		c := text[at]
		length := 1
		for range encodings {
			if c != '%' || at+length+2 > len(text) {
				break
			}
			value, err := strconv.ParseUint(text[at+length:at+length+2], 16, 8)
			if err != nil || ascii.IsOneOf(byte(value), addressEnds) {
				break
			}
			c = byte(value)
			length += 2
		}
		decoded = append(decoded, c)
		offsets = append(offsets, at)
		at += length
	}
	return string(decoded), append(offsets, len(text))
}

// finders each return the secrets of one kind, from left to right.
var finders = []func(text string) []span{
	findCredentials, findParameters, findWebhookKeys, findActionKeys, findTokens,
}

// fields yields the parts of text between any of the characters, each with its offset.
func fields(text, separators string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		isSeparator := ascii.SetOf(separators)
		start := 0
		for end := range len(text) + 1 {
			if end < len(text) && !isSeparator.Has(text[end]) {
				continue
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// A span is where a secret is in a text.
type span struct{ start, end int }

// hide replaces the spans, which are in order. It copies the text only if it has to.
func hide(text string, spans []span) string {
	var out strings.Builder
	copied := 0
	for _, s := range spans {
		if s.start < s.end && text[s.start:s.end] != Placeholder {
			out.WriteString(text[copied:s.start])
			out.WriteString(Placeholder)
			copied = s.end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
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

// MaskQuotes hides the secrets of url wherever text quotes them, whole or in
// part. An error message or a page's title can do so outside any address.
func MaskQuotes(text, url string) string {
	const shortestQuote = 5
	var replacements []string
	for _, part := range hiddenParts(url) {
		if len(part) >= shortestQuote {
			replacements = append(replacements, part, Placeholder, address.Unescape(part), Placeholder)
		}
	}
	return strings.NewReplacer(replacements...).Replace(text)
}

// hiddenParts returns the segments and values of an address that [Mask] does not leave whole.
func hiddenParts(url string) []string {
	isDelimiter := func(r rune) bool { return strings.ContainsRune(`/\?#@:&=;`, r) }
	public := map[string]bool{}
	for part := range strings.FieldsFuncSeq(Mask(url), isDelimiter) {
		public[part] = true
	}
	return slices.DeleteFunc(strings.FieldsFunc(url, isDelimiter), func(part string) bool { return public[part] })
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
